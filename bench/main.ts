/** `npm run bench -- [ROW...]`. docs/performance.md describes the rows. */
import { existsSync, mkdtempSync, rmSync } from "node:fs"
import { cpus, loadavg, tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { Argument, Option, program } from "commander"
import * as Programs from "./Programs.ts"
import * as Report from "./Report.ts"
import type { Row } from "./Row.ts"
import { dev, tsc } from "./rows/Authoring.ts"
import { ephemeral, functions } from "./rows/Kinds.ts"
import { apply, endless, imports, lag, lists } from "./rows/Kit.ts"
import { launch } from "./rows/Launch.ts"
import { configure, json, scenario, secrets } from "./rows/Library.ts"
import { memory } from "./rows/Memory.ts"
import { manyTypes, pet, pets, petsRefresh } from "./rows/Pets.ts"
import { phases } from "./rows/Phases.ts"
import { large, small, wrapped } from "./rows/Plans.ts"
import { refresh } from "./rows/Refresh.ts"
import { run } from "./rows/Run.ts"
import { resources, set, types } from "./rows/Scaling.ts"
import { stages } from "./rows/Stages.ts"
import { zips } from "./rows/Zips.ts"

const rows: Readonly<Record<string, Row>> = {
  pet,
  pets,
  petsRefresh,
  manyTypes,
  functions,
  ephemeral,
  launch,
  small,
  large,
  refresh,
  wrapped,
  run,
  memory,
  zips,
  apply,
  imports,
  lists,
  lag,
  json,
  endless,
  dev,
  tsc,
  scenario,
  configure,
  resources,
  set,
  types,
  secrets,
  phases,
  stages
}

program
  .name("npm run bench --")
  .description("Measures plansafe beside providers written in Go. Exits with 1 if a target is missed.")
  .addArgument(new Argument("[ROW...]", "all of them by default").choices(Object.keys(rows)))
  .option("--rounds <N>", "how many times each subject runs; with 0, the rows are only built and checked", "5")
  .option("--keep <FOLDER>", "builds into this folder, and leaves it")
  .addOption(new Option("--reuse <FOLDER>", "measures what --keep left there, however old it is").conflicts("keep"))
  .option("--node <PATH>", "a file named node, to run the script in place of conda-forge's Node 24")
  .parse()

const options = program.opts<{ rounds: string; node?: string; keep?: string; reuse?: string }>()
const rounds = Number(options.rounds)
if (!Number.isInteger(rounds) || rounds < 0) program.error("error: --rounds takes a whole number.")
const asTyped = (path: string | undefined): string | undefined => path && resolve(process.env.INIT_CWD ?? ".", path)
const node = asTyped(options.node)
if (node !== undefined && (basename(node) !== "node" || !existsSync(node))) {
  program.error("error: --node takes the path of a file named node.")
}
if (process.platform !== "linux") program.error("error: The benchmark needs Linux, whose /proc it reads.")

const kept = asTyped(options.keep ?? options.reuse)
const folder = kept ?? mkdtempSync(join(tmpdir(), "plansafe-bench-"))
if (kept === undefined) process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
process.on("SIGINT", () => process.exit(130))

const machine = `${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(2)} at the start`
const programs = Programs.prepare({ folder, reuse: options.reuse !== undefined, node })
const lines = new Map<string, ReadonlyArray<Report.Line>>()
for (const [name, row] of Object.entries(rows)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue
  console.error(`${name}, at ${Math.round(process.uptime())} s…`)
  lines.set(name, await row(programs, rounds))
}
if (rounds > 0) {
  console.log(`\n${machine}. Medians, with the least and the most.\n\n${Report.table(lines)}`)
  if ([...lines.values()].flat().some(Report.isMissed)) process.exitCode = 1
}
