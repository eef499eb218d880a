import assert from "node:assert/strict"
import type { Request } from "../../test/support/graph/Emulator.ts"
import * as Cli from "../Cli.ts"
import { alternate } from "../Measure.ts"
import type { Line } from "../Report.ts"
import type { Row } from "../Row.ts"

const count = 200

const applications = Cli.applications(count)

export const refresh: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const ours = await Promise.all(programs.variants().map((program) => cli.module(program, "azuread", applications)))
  const released = await cli.released(applications)
  const modules = [...ours, released]
  for (const module of modules) await module.run(["apply", "-auto-approve", "-parallelism=100"], `${count} added`)

  const results = await alternate(rounds, modules, async (module) => {
    cli.graph.take()
    const time = await module.run(["plan"], "No changes.")
    const requests = cli.graph.take()
    const operations = requests.flatMap<Request>((request) => request.parts ?? [request])
    const read = operations.filter(({ path, status }) => /^\/applications\/[^/]+$/.test(path) && status === 200)
    assert.equal(new Set(read.map(({ path }) => path)).size, count, `${module.label} did not read every application`)
    return { time, requests: requests.length, operations: operations.length }
  })

  const line = (work: string, module: Cli.Module, of: "time" | "requests" | "operations", atMost?: number): Line => ({
    work: `${work}: ${module.label}, beside ${released.label}`,
    unit: of === "time" ? "ms" : "requests",
    ours: results(module).map((result) => result[of]),
    beside: results(released).map((result) => result[of]),
    atMost
  })
  return [
    ...ours.map((module, index) => line(`Refresh ${count}`, module, "time", index === 0 ? 0.35 : undefined)),
    ...ours
      .slice(0, 1)
      .flatMap((module) => [
        line("Its requests", module, "requests", 1 / 3),
        line("With each $batch unpacked", module, "operations")
      ])
  ]
}
