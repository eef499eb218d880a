import * as Cli from "../Cli.ts"
import { alternate } from "../Measure.ts"
import type { Row } from "../Row.ts"

export const memory: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const ours = await Promise.all(programs.variants().map((one) => cli.metered(one, "azuread", Cli.groups(1000))))
  const random = await cli.metered(programs.random, "random", Cli.pets(1000))
  const costs = await alternate(Math.ceil(rounds / 2), [...ours, random], (module) => Cli.planNew(module, 1000))
  return ours.map((module, index) => ({
    work: `Peak memory in plan 1,000: ${module.label}, beside ${random.label}`,
    unit: "MiB",
    ours: costs(module).map(({ memory }) => memory),
    beside: costs(random).map(({ memory }) => memory),
    atMost: index === 0 ? 1 : undefined
  }))
}
