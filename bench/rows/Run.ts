/** What `plansafe run` adds to a small plan, once its wrappers are built. */
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import * as Installed from "../Installed.ts"
import { median, type Samples } from "../Measure.ts"
import { install, root } from "../Programs.ts"
import type { Row } from "../Row.ts"

const worker = fileURLToPath(new URL("../RunPlans.ts", import.meta.url))

export const run: Row = async (programs, rounds) => {
  const { command: plansafe } = Installed.install(programs)
  const measure = (
    rounds: number,
    ...names: ReadonlyArray<string>
  ): { readonly ours: Samples; readonly beside: Samples } => {
    const mirrors = names.map((name) => `${name}=${install(`provider-${name}`)}/plugins`)
    const isolated = [
      "--map-root-user",
      "--net",
      "sh",
      "-c",
      'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec "$@"',
      "sh"
    ]
    const command = [
      process.execPath,
      "--import",
      "tsx",
      worker,
      plansafe,
      programs.terraform,
      String(rounds),
      ...mirrors
    ]
    return JSON.parse(execFileSync("unshare", [...isolated, ...command], { cwd: root, encoding: "utf8" }))
  }
  const small = (...names: ReadonlyArray<string>) => {
    const times = measure(rounds * 2, ...names)
    // The target is half a second more, so it is put as the ratio that it amounts to.
    const atMost = 1 + 500 / median(times.beside)
    return { work: `Plan ${names.join(", ")}: plansafe run, beside bare`, unit: "ms", ...times, atMost } as const
  }
  return [
    small("postgresql"),
    small("postgresql", "vault", "helm"),
    { work: "Plan aws: plansafe run, beside bare", unit: "ms", ...measure(Math.ceil(rounds / 2), "aws"), atMost: 1.1 }
  ]
}
