/** The provider's processor time for some work, beside a tenth of that work. No CLI takes part. */
import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import { launch } from "../../src/provider/Launch.ts"
import { live } from "../Life.ts"
import { alternate } from "../Measure.ts"
import * as Plugin from "../Plugin.ts"
import type { Program } from "../Programs.ts"
import type { Row } from "../Row.ts"
import provider from "../Scaled.ts"
import * as Usage from "../Usage.ts"

const parallelism = 10

const type = Effect.runSync(launch(provider)).resources.get("scaled_type0")?.type ?? assert.fail()

const tenfold =
  (what: string, size: number, measure: (program: Program, size: number) => Promise<number>): Row =>
  async (programs, rounds) => {
    const times = await alternate(Math.ceil(rounds / 2), [size, size / 10], (one) =>
      measure(programs.packaged("scaled", "bench/Scaled.ts"), one)
    )
    const work = `${size.toLocaleString("en")} ${what}, beside ${(size / 10).toLocaleString("en")}`
    return [{ work, unit: "ms", ours: times(size), beside: times(size / 10), atMost: 12 }]
  }

/** Without the launch, whose fixed cost would flatter the ratio. */
const whenConfigured = async (program: Program, work: (plugin: Plugin.Plugin) => Promise<unknown>): Promise<number> => {
  await using plugin = await Plugin.launch(program)
  await plugin.call("GetProviderSchema")
  await plugin.call("ConfigureProvider")
  const before = Usage.cpu(plugin.pid)
  await work(plugin)
  return Usage.cpu(plugin.pid) - before
}

export const resources: Row = tenfold("resources", 2000, (program, count) =>
  whenConfigured(program, (plugin) => {
    const names = Array.from({ length: count }, (_, index) => `r${index}`).values()
    const worker = async (): Promise<void> => {
      for (const name of names) await live(plugin, type, name, 2)
    }
    return Promise.all(Array.from({ length: parallelism }, worker))
  })
)

export const set: Row = tenfold("objects in a set", 20_000, (program, size) =>
  whenConfigured(program, (plugin) => live(plugin, type, "large", size))
)

/** With the launch, since that is when types are declared. */
export const types: Row = tenfold("resource types", 1000, async (program, count) => {
  await using plugin = await Plugin.launch(program, { TYPES: String(count) })
  assert.equal((await plugin.call("GetProviderSchema")).resources?.length, count)
  return Usage.cpu(plugin.pid)
})
