import * as Cli from "../Cli.ts"
import { alternate, type Samples } from "../Measure.ts"
import { silenced } from "../Programs.ts"
import type { Line } from "../Report.ts"
import type { Row } from "../Row.ts"

const lines =
  (count: number, times: (module: Cli.Module) => Samples) =>
  (modules: ReadonlyArray<Cli.Module>, peer: Cli.Module, atMost?: number): ReadonlyArray<Line> =>
    modules.map((module, index) => ({
      work: `Plan ${count.toLocaleString("en")}: ${module.label}, beside ${peer.label}`,
      unit: "ms",
      ours: times(module),
      beside: times(peer),
      atMost: index === 0 ? atMost : undefined
    }))

export const large: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const ours = await Promise.all(programs.variants().map((one) => cli.module(one, "azuread", Cli.groups(1000))))
  const [random, floor] = [await cli.module(programs.random, "random", Cli.pets(1000)), await cli.floor(Cli.data(1000))]
  const times = await alternate(rounds, [...ours, floor, random], (module) => Cli.planNew(module, 1000))
  return lines(1000, times)([...ours, floor], random, 0.65)
}

export const small: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const ours = await Promise.all(programs.variants().map((one) => cli.module(one, "azuread", Cli.groups(1))))
  const [azuread, random] = [
    await cli.released(Cli.groups(1)),
    await cli.module(programs.random, "random", Cli.pets(1))
  ]
  const floor = await cli.floor(Cli.data(1))
  const times = await alternate(rounds * 2, [...ours, floor, azuread, random], (module) => Cli.planNew(module, 1))
  return [...lines(1, times)([...ours, floor], azuread, 0.85), ...lines(1, times)(ours, random)]
}

export const wrapped: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const packaged = programs.packaged(
    "packaged wrapper",
    "bench/providers/Wrapper.ts",
    "--wrapped",
    programs.random.executable
  )
  const wrapper = await cli.module(packaged, "random", Cli.pets(1000))
  const bare = await cli.module(programs.random, "random", Cli.pets(1000))
  // The wrapper turns off the trace that the child's SDK writes for nobody. Beside this one, its own cost shows.
  const silent = await cli.module(silenced(programs.random), "random", Cli.pets(1000))
  const times = await alternate(rounds, [wrapper, bare, silent], (module) => Cli.planNew(module, 1000))
  return [...lines(1000, times)([wrapper], bare, 1.2), ...lines(1000, times)([wrapper], silent)]
}
