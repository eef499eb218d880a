/** The provider's processor time and memory for some work, beside a tenth of that work. No CLI takes part. */
import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import { launch } from "../../src/provider/Launch.ts"
import { live } from "../Life.ts"
import type { Cost } from "../Measure.ts"
import * as Plugin from "../Plugin.ts"
import type { Program } from "../Programs.ts"
import provider from "../providers/Scaled.ts"
import type { Row } from "../Row.ts"
import { tenfold } from "../Tenfold.ts"
import * as Usage from "../Usage.ts"

const parallelism = 10

const type = Effect.runSync(launch(provider)).resources.get("scaled_type0")?.type ?? assert.fail()

const scaled =
  (what: string, size: number, measure: (program: Program, size: number) => Promise<Cost>): Row =>
  (programs, rounds) =>
    tenfold(what, size, rounds, (size) => () => measure(programs.packaged("scaled", "bench/providers/Scaled.ts"), size))

const costOf = ({ pid }: Plugin.Plugin, before = 0): Cost => ({
  time: Usage.cpu(pid) - before,
  memory: Usage.peak(pid)
})

/** Without the launch, whose fixed cost would flatter the ratio. */
const whenConfigured = async (program: Program, work: (plugin: Plugin.Plugin) => Promise<unknown>): Promise<Cost> => {
  await using plugin = await Plugin.launch(program)
  await plugin.call("GetProviderSchema")
  await plugin.call("ConfigureProvider")
  const before = Usage.cpu(plugin.pid)
  await work(plugin)
  return costOf(plugin, before)
}

export const resources: Row = scaled("resources", 2000, (program, count) =>
  whenConfigured(program, (plugin) => {
    const names = Array.from({ length: count }, (_, index) => `r${index}`).values()
    const worker = async (): Promise<void> => {
      for (const name of names) await live(plugin, type, name, 2)
    }
    return Promise.all(Array.from({ length: parallelism }, worker))
  })
)

export const set: Row = scaled("objects in a set", 20_000, (program, size) =>
  whenConfigured(program, (plugin) => live(plugin, type, "large", size))
)

/** With the launch, since that is when types are declared. */
export const types: Row = scaled("resource types", 1000, async (program, count) => {
  await using plugin = await Plugin.launch(program, { TYPES: String(count) })
  assert.equal((await plugin.call("GetProviderSchema")).resources?.length, count)
  return costOf(plugin)
})
