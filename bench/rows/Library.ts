/** plansafe in an author's own process, on the Node that runs the benchmark. The work is in `Jobs.ts`. */
import { execFile } from "node:child_process"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { buildSync } from "esbuild"
import type { Name } from "../Jobs.ts"
import { alternate, type Cost } from "../Measure.ts"
import { type Programs, root } from "../Programs.ts"
import { compare, type Line } from "../Report.ts"
import type { Row } from "../Row.ts"
import * as Sites from "../Sites.ts"
import { tenfold } from "../Tenfold.ts"

/** Compiled first, so that its memory holds no compiler. */
const job = async (programs: Programs, name: Name, size: number, url = ""): Promise<Cost> => {
  const script = programs.built("jobs", (into) => {
    symlinkSync(join(root, "node_modules"), join(into, "node_modules"))
    const outfile = join(into, "jobs.mjs")
    buildSync({
      entryPoints: [join(root, "bench/Jobs.ts")],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20"
    })
    return outfile
  })
  return JSON.parse((await promisify(execFile)(process.execPath, [script, name, String(size), url])).stdout)
}

const scaled =
  (name: Name, what: string, size: number): Row =>
  (programs, rounds) =>
    tenfold(what, size, rounds, (size) => () => job(programs, name, size))

export const scenario: Row = scaled("scenario", "objects in a scenario", 1000)
export const configure: Row = scaled("configure", "settings resolved by config.configure", 1000)
export const secrets: Row = scaled("secrets", "resources with a secret and a log line", 5000)

/** So many make 9 MB. */
const items = 70_000

/** `JSON.parse` would round the long numbers, so the kit has more to do there. */
export const json: Row = async (programs, rounds) => {
  await using sites = await Sites.start(0)
  const lines: Array<Line> = []
  const get = (name: Name, size: number, item = Sites.site): Promise<Cost> => {
    sites.stored.set("large", { items: Array.from({ length: size }, (_, index) => item(index)) })
    return job(programs, name, size, sites.url)
  }
  const withLongIds = (index: number): Sites.Site => ({ ...Sites.site(index), id: 2 ** 60 + index * 1024 })
  const subject = (label: string, name: Name) => ({ label, name })
  const [kit, bare] = [subject("the kit", "reply"), subject("fetch and JSON.parse", "bareReply")]
  for (const [what, item] of [
    ["a reply of 9 MB", Sites.site],
    ["one with 64-bit ids", withLongIds]
  ] as const) {
    const costs = await alternate(Math.ceil(rounds / 2), [kit, bare], ({ name }) => get(name, items, item))
    lines.push(
      compare(`Read ${what}`, kit, bare, (one) => costs(one).map(({ time }) => time), 2),
      { ...compare("Its peak memory", kit, bare, (one) => costs(one).map(({ memory }) => memory), 2), unit: "MiB" }
    )
  }
  return [...lines, ...(await tenfold("objects in a reply", items, rounds, (size) => () => get("reply", size)))]
}
