/** What an author waits for after each edit, in a project where plansafe is installed. */
import assert from "node:assert/strict"
import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { tsc as compiler, type Installed, install } from "../Installed.ts"
import { alternate, type Cost, time } from "../Measure.ts"
import * as Project from "../Project.ts"
import { compare } from "../Report.ts"
import type { Row } from "../Row.ts"
import { tenfold } from "../Tenfold.ts"
import * as Usage from "../Usage.ts"

const release = "64d577d"

type Work = (node: string) => Promise<void>

/** The time of the whole command, and the peak of its largest process. */
const metered = async (work: Work): Promise<Cost> => {
  await using meter = Usage.meter(process.execPath)
  const start = performance.now()
  const { memory } = await meter.during(() => work(meter.executable))
  return { time: performance.now() - start, memory }
}

const node = async (program: string, cwd: string, ...args: ReadonlyArray<string>): Promise<string> => {
  const env = { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: "1" }
  return (await promisify(execFile)(program, args, { cwd, env })).stdout
}

export const dev: Row = async (programs, rounds) => {
  const editAndPlan = ({ command, project }: Installed, types: number): Work => {
    const folder = Project.write(project(), types)
    let edits = 0
    return async (program) => {
      const note = `edit ${++edits}`
      Project.edit(folder, note)
      const plan = await node(
        program,
        folder,
        command,
        "dev",
        "provider.ts",
        "--",
        programs.terraform,
        "plan",
        "-no-color"
      )
      assert.equal(plan.split(`"${note}"`).length - 1, Project.objects, plan)
    }
  }
  const now = { label: "now", work: editAndPlan(install(programs), 10) }
  const before = { label: release, work: editAndPlan(install(programs, release), 10) }
  const times = await alternate(Math.ceil(rounds / 2), [now, before], ({ work }) => time(() => work(process.execPath)))
  return [
    compare(`plansafe dev, with a plan of ${Project.objects} after an edit`, now, before, times, 0.5),
    ...(await tenfold("types under plansafe dev", 300, rounds, (types) => {
      const work = editAndPlan(install(programs), types)
      return () => metered(work)
    }))
  ]
}

export const tsc: Row = (programs, rounds) =>
  tenfold("types checked by tsc", 300, rounds, (types) => {
    const folder = Project.write(install(programs).project(), types)
    return () =>
      metered(async (program) => {
        const files = await node(program, folder, compiler, "--listFiles")
        assert.equal(files.match(/\/type\d+\.ts$/gm)?.length, types)
      })
  })
