import { existsSync, readdirSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { describe } from "vitest"
import { skipOutsideCi } from "./Skip.ts"

const tools = resolve(process.env.PLANSAFE_TOOLS || fileURLToPath(new URL("../../.tools", import.meta.url)))

/** Each program's folder, as scripts/install-tools.sh names it, and its place in there. A provider's is a mirror. */
const programs = {
  "terraform-1.15": ["terraform-1.15", "bin/terraform"],
  "terraform-1.5": ["terraform-1.5", "bin/terraform"],
  "terraform-0.13": ["terraform-0.13", "bin/terraform"],
  "tofu-1.11": ["tofu-1.11", "bin/tofu"],
  "node-22": ["node-22", "bin/node"],
  "node-24": ["node-24", "bin/node"],
  actionlint: ["actionlint", "bin/actionlint"],
  gitea: ["gitea", "bin/gitea"],
  jq: ["jq", "bin/jq"],
  mysql: ["mysql", "bin/mysqld"],
  kubernetes: ["kubernetes", "bin/kube-apiserver"],
  etcd: ["kubernetes", "bin/etcd"],
  postgresql: ["postgresql", "bin/postgres"],
  vault: ["vault", "bin/vault"],
  "provider-postgresql": ["provider-postgresql", "plugins"],
  "provider-vault": ["provider-vault", "plugins"],
  "provider-helm": ["provider-helm", "plugins"],
  "provider-aws": ["provider-aws", "plugins"],
  "provider-azuread": ["provider-azuread", "plugins"],
  "provider-random": ["provider-random", "plugins"],
  "provider-kubernetes": ["provider-kubernetes", "plugins"]
} as const

export type Program = keyof typeof programs

export const pathOf = (program: Program): string => join(tools, ...programs[program])

/** A `describe` whose body gets the programs' paths. Without one of them it is skipped aloud, or fails in CI. */
export const needs = <const Names extends ReadonlyArray<Program>>(
  names: Names,
  title: string,
  body: (...paths: { [K in keyof Names]: string }) => void
): void => {
  describe(title, () => {
    const missing = new Set(names.filter((name) => !existsSync(pathOf(name))).map((name) => programs[name][0]))
    if (missing.size === 0) return body(...(names.map(pathOf) as { [K in keyof Names]: string }))
    const advice = `needs ${[...missing].join(" and ")}: run \`npm run tools -- ${[...missing].join(" ")}\``
    skipOutsideCi(title, advice)
  })
}

/** Whether this is `npm run test:all`, which also runs what takes too long for every commit. */
export const everything: boolean = Boolean(process.env.PLANSAFE_ALL)

/** For a main scenario: one `describe` for each supported CLI. `cli` is the executable's path. */
export const eachCli = (title: string, body: (cli: string) => void): void => {
  needs(["terraform-1.15"], `${title} (Terraform 1.15)`, body)
  needs(["tofu-1.11"], `${title} (OpenTofu 1.11)`, body)
}

/** For a table of cases: `eachCli` in `test:all`, and otherwise Terraform alone. */
export const oneCli: typeof eachCli = everything
  ? eachCli
  : (title, body) => needs(["terraform-1.15"], `${title} (Terraform 1.15)`, body)

/** The executable in the mirror of a released provider. */
export const inMirror = (mirror: string): string => {
  const files = readdirSync(mirror, { recursive: true, encoding: "utf8" })
  return join(mirror, files.find((path) => basename(path).startsWith("terraform-provider-")) ?? "")
}
