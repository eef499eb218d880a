import assert from "node:assert/strict"
import { alternate } from "../Measure.ts"
import * as Plugin from "../Plugin.ts"
import type { Program } from "../Programs.ts"
import type { Line } from "../Report.ts"
import type { Row } from "../Row.ts"

interface Times {
  readonly handshake: number
  readonly schema: number
}

const toSchema = async (program: Program): Promise<Times> => {
  await using plugin = await Plugin.launch(program)
  const { resources, at } = await plugin.call("GetProviderSchema")
  assert.ok(resources?.some(({ name }) => name === "azuread_group"))
  return { handshake: plugin.handshake, schema: at }
}

/** The first reply counts too, since work that is put off past the handshake is still waited for. */
export const launch: Row = async (programs, rounds) => {
  const [variants, { azuread }] = [programs.variants(), programs]
  const results = await alternate(rounds * 5, [...variants, azuread], toSchema)
  const line = (moment: keyof Times, program: Program): Line => ({
    work: `Spawn to ${moment}: ${program.label}, beside ${azuread.label}`,
    unit: "ms",
    ours: results(program).map((result) => result[moment]),
    beside: results(azuread).map((result) => result[moment]),
    atMost: moment === "handshake" && program === variants[0] ? 0.5 : undefined
  })
  return (["handshake", "schema"] as const).flatMap((moment) => variants.map((program) => line(moment, program)))
}
