/** Equal work: `random_pet` from hashicorp/random, and the same resource written with plansafe. */
import { copyFileSync } from "node:fs"
import { join } from "node:path"
import * as Cli from "../Cli.ts"
import { alternate, type Cost, type Samples } from "../Measure.ts"
import { type Program, type Programs, silenced } from "../Programs.ts"
import { figure, type Line } from "../Report.ts"
import type { Row } from "../Row.ts"
import { tenfold } from "../Tenfold.ts"

const ours = (programs: Programs): Program => programs.packaged("our random_pet", "bench/providers/Pet.ts")

/** Ours, then the peer that the targets are set against, then that peer as operators get it. */
const subjects = (programs: Programs): ReadonlyArray<Program> => [
  ours(programs),
  silenced(programs.random),
  programs.random
]

/** The first subject beside each of the others. `atMost` applies beside the second. */
const lines = <Subject extends { readonly label: string }>(
  work: string,
  unit: Line["unit"],
  [first, ...others]: ReadonlyArray<Subject>,
  samples: (subject: Subject) => Samples,
  atMost: number
): ReadonlyArray<Line> =>
  others.map((other, index) => ({
    work: `${work}: ${first?.label}, beside ${other.label}`,
    unit,
    ours: first ? samples(first) : [],
    beside: samples(other),
    atMost: index === 0 ? atMost : undefined
  }))

const plans = async (cli: Cli.Cli, programs: ReadonlyArray<Program>, count: number, rounds: number, atMost: number) => {
  const modules = await Promise.all(programs.map((program) => cli.module(program, "random", Cli.pets(count))))
  const times = await alternate(rounds, modules, (module) => Cli.planNew(module, count))
  return lines(`Plan ${figure(count)}`, "ms", modules, times, atMost)
}

export const pet: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  return await plans(cli, subjects(programs), 1, rounds * 4, 0.9)
}

export const pets: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  return [
    ...(await plans(cli, subjects(programs), 1000, rounds, 0.75)),
    ...(await tenfold("pets planned", 1000, rounds, async (count) => {
      const module = await cli.metered(ours(programs), "random", Cli.pets(count))
      return () => Cli.planNew(module, count)
    }))
  ]
}

export const manyTypes: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const many = programs.packaged("our random_pet among 301 other types", "bench/providers/ManyTypes.ts")
  return await plans(cli, [many, ours(programs)], 1, rounds * 4, 1.3)
}

/** Two modules with the same pets in their state: one to time, and one in which the provider is metered. */
const applied = async (cli: Cli.Cli, program: Program, count: number) => {
  const [timed, metered] = [
    await cli.module(program, "random", Cli.pets(count)),
    await cli.metered(program, "random", Cli.pets(count))
  ]
  const stateOf = ({ workspace }: Cli.Module | Cli.Metered): string => join(workspace.directory, "terraform.tfstate")
  await timed.run(["apply", "-auto-approve"], `${count} added`)
  copyFileSync(stateOf(timed), stateOf(metered))
  const unchanged = [["plan"], "No changes."] as const
  return { label: program.label, time: () => timed.run(...unchanged), cost: () => metered.run(...unchanged) }
}

export const petsRefresh: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const modules = await Promise.all(subjects(programs).map((program) => applied(cli, program, 1000)))
  const times = await alternate(rounds, modules, (module) => module.time())
  const costs = await alternate(Math.ceil(rounds / 2), modules, (module) => module.cost())
  const own = (of: keyof Cost) => (module: (typeof modules)[number]) => costs(module).map((cost) => cost[of])
  return [
    ...lines("Refresh 1,000", "ms", modules, times, 0.8),
    ...lines("The provider's processor time in it", "ms", modules, own("time"), 0.5),
    ...lines("The provider's peak memory in it", "MiB", modules, own("memory"), 0.65),
    ...(await tenfold(
      "pets refreshed",
      1000,
      rounds,
      async (count) => (count === 1000 && modules[0] ? modules[0] : await applied(cli, ours(programs), count)).cost
    ))
  ]
}
