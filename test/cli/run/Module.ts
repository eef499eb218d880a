/** A root module with released providers, in which a CLI runs bare or under `plansafe run`, in a network namespace. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import { createRequire } from "node:module"
import { basename, dirname, join } from "node:path"
import { text } from "node:stream/consumers"
import { pathToFileURL } from "node:url"
import { expect, onTestFinished } from "vitest"
import { root, scratch } from "../../support/Build.ts"
import * as Namespace from "../../support/Namespace.ts"
import { inMirror, type Program, pathOf } from "../../support/Programs.ts"
import { project } from "../Project.ts"

export type Env = Readonly<Record<string, string | undefined>>

const tsx = ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href]

let shared: { mirror: string; XDG_CACHE_HOME: string } | undefined

/** `providers` gives the program to install at each NAMESPACE/TYPE. `forwarded` are the servers that can be reached. */
export const make = async (
  cli: string,
  providers: Readonly<Record<string, Program>>,
  files: Readonly<Record<string, string>>,
  ...forwarded: ReadonlyArray<string>
) => {
  // With one mirror and one cache, a wrapper is built once for all of a worker's tests.
  shared ??= { mirror: scratch(), XDG_CACHE_HOME: scratch() }
  const { mirror, XDG_CACHE_HOME } = shared
  const host = basename(cli) === "tofu" ? "registry.opentofu.org" : "registry.terraform.io"
  for (const [address, program] of Object.entries(providers)) {
    const released = inMirror(pathOf(program))
    const folder = join(mirror, host, address, ...dirname(released).split("/").slice(-2))
    if (Fs.mkdirSync(folder, { recursive: true }))
      Fs.symlinkSync(released, join(folder, `terraform-provider-${basename(address)}`))
  }
  const required = Object.fromEntries(Object.keys(providers).map((source) => [basename(source), { source }]))
  const directory = project({
    "required.tf.json": JSON.stringify({ terraform: { required_providers: required } }),
    ...files
  })
  const HOME = project({ ".terraformrc": `provider_installation {\n  filesystem_mirror { path = "${mirror}" }\n}\n` })
  const inside = await Namespace.make(...forwarded)
  onTestFinished(() => inside[Symbol.asyncDispose]())
  const usual = { PATH: process.env.PATH, HOME, XDG_CACHE_HOME, CHECKPOINT_DISABLE: "1", TF_CLI_ARGS: "-no-color" }

  const start = (program: string, args: ReadonlyArray<string>, env: Env = {}) => {
    const child = spawn(inside.wrap(program), args, { cwd: directory, env: { ...usual, ...env }, detached: true })
    const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
      ([stdout, stderr, [code]]) => ({ code, stdout, stderr, said: `${stdout} ${stderr}`.replace(/\s+/g, " ") })
    )
    return Object.assign(done, { child })
  }
  const plansafe = (args: ReadonlyArray<string>, env?: Env) =>
    start(process.execPath, [...tsx, join(root, "src/cli/main.ts"), ...args], env)
  return {
    directory,
    home: HOME,
    inside,
    plansafe,
    write: (file: string, content: string) => Fs.writeFileSync(join(directory, file), content),
    read: (file: string) => Fs.readFileSync(join(directory, file), "utf8"),
    bare: (line: string, env?: Env) => start(cli, line.split(" "), env),
    run: (line: string, env?: Env) => plansafe(["run", "--", cli, ...line.split(" ")], env)
  }
}

export const passes = async <A extends { code: unknown; said: string }>(running: Promise<A>): Promise<A> => {
  const result = await running
  expect(result.code, result.said).toBe(0)
  return result
}
