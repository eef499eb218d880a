/** Equal work: `random_pet` from hashicorp/random, and the same resource written with plansafe. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Cli from "../Cli.ts"
import { alternate, type Cost, type Samples } from "../Measure.ts"
import { type Program, type Programs, silenced } from "../Programs.ts"
import { compare, figure, type Line } from "../Report.ts"
import type { Row } from "../Row.ts"
import { tenfold } from "../Tenfold.ts"

const ours = (programs: Programs): Program => programs.packaged("our random_pet", "bench/providers/Pet.ts")

/** Ours, then the peer that the targets are set against, then that peer as operators get it. */
const subjects = (programs: Programs): ReadonlyArray<Program> => [
  ours(programs),
  silenced(programs.random),
  programs.random
]

/** Ours beside each of the others. `atMost` applies beside the first of them. */
const lines = <Subject extends { readonly label: string }>(
  work: string,
  [first, ...others]: ReadonlyArray<Subject>,
  samples: (subject: Subject) => Samples,
  atMost?: number
): ReadonlyArray<Line> =>
  first ? others.map((other, index) => compare(work, first, other, samples, index === 0 ? atMost : undefined)) : []

/** A `floor` is set beside the same peer as the target, to show how much of a miss is the runtime's and the CLI's. */
const plans = async (
  cli: Cli.Cli,
  programs: ReadonlyArray<Program>,
  count: number,
  rounds: number,
  atMost: number,
  floor?: Program
) => {
  const open = (program: Program) => cli.module(program, "random", Cli.pets(count))
  const modules = await Promise.all(programs.map(open))
  const least = floor && (await open(floor))
  const times = await alternate(rounds, least ? [...modules, least] : modules, (module) => Cli.planNew(module, count))
  const [work, peer] = [`Plan ${figure(count)}`, modules[1]]
  return [...lines(work, modules, times, atMost), ...(least && peer ? [compare(work, least, peer, times)] : [])]
}

export const pet: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const floor = programs.replayed("our replies, recorded", "bench/providers/Pet.ts")
  return await plans(cli, subjects(programs), 1, rounds * 6, 0.9, floor)
}

export const pets: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  return [
    ...(await plans(cli, subjects(programs), 1000, rounds * 4, 0.75)),
    ...(await tenfold("pets planned", 1000, rounds, async (count) => {
      const module = await cli.metered(ours(programs), "random", Cli.pets(count))
      return () => Cli.planNew(module, count)
    }))
  ]
}

/** The processor time tells the provider's share from the CLI's, which converts and checks the whole schema. */
export const manyTypes: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const all = [
    programs.packaged("our random_pet among 301 other types", "bench/providers/ManyTypes.ts"),
    ours(programs),
    programs.packaged("our random_pet and the deep type", "bench/providers/DeepType.ts")
  ]
  const floor = programs.replayed("the replies of 302 types, recorded", "bench/providers/ManyTypes.ts")
  const metered = await Promise.all(all.map((program) => cli.metered(program, "random", Cli.pets(1))))
  const costs = await alternate(rounds, metered, (module) => Cli.planNew(module, 1))
  return [
    ...(await plans(cli, all, 1, rounds * 2, 1.3, floor)),
    ...lines("The provider's processor time in it", metered, (module) => costs(module).map(({ time }) => time))
  ]
}

/** The state of `count` pets, each a copy of one that the provider made. To apply them all takes the CLI ten seconds. */
const stateOf = async ({ run, workspace }: Cli.Module, count: number): Promise<string> => {
  await run(["apply", "-auto-approve", "-target=random_pet.one[0]"], "1 added")
  const state = JSON.parse(readFileSync(join(workspace.directory, "terraform.tfstate"), "utf8"))
  const made = JSON.stringify(state.resources[0].instances[0])
  state.resources[0].instances = Array.from({ length: count }, (_, index) => ({
    ...JSON.parse(made.replaceAll("pet-0", `pet-${index}`)),
    index_key: index
  }))
  return JSON.stringify(state, null, 2)
}

/** Two modules with the same pets in their state: one to time, and one in which the provider is metered. */
const applied = async (cli: Cli.Cli, program: Program, count: number) => {
  const timed = await cli.module(program, "random", Cli.pets(count))
  const metered = await cli.metered(program, "random", Cli.pets(count))
  const state = await stateOf(timed, count)
  for (const { workspace } of [timed, metered]) workspace.write(state, "terraform.tfstate")
  const unchanged = [["plan"], "No changes."] as const
  return { label: program.label, time: () => timed.run(...unchanged), cost: () => metered.run(...unchanged) }
}

export const petsRefresh: Row = async (programs, rounds) => {
  await using cli = await Cli.open(programs)
  const modules = await Promise.all(subjects(programs).map((program) => applied(cli, program, 1000)))
  const times = await alternate(rounds * 3, modules, (module) => module.time())
  const costs = await alternate(Math.ceil(rounds / 3), modules, (module) => module.cost())
  const own = (of: keyof Cost) => (module: (typeof modules)[number]) => costs(module).map((cost) => cost[of])
  const memory = lines("The provider's peak memory in it", modules, own("memory"), 0.65)
  return [
    ...lines("Refresh 1,000", modules, times, 0.8),
    ...lines("The provider's processor time in it", modules, own("time"), 0.5),
    ...memory.map((line) => ({ ...line, unit: "MiB" as const })),
    ...(await tenfold(
      "pets refreshed",
      1000,
      rounds,
      async (count) => (await applied(cli, ours(programs), count)).cost
    ))
  ]
}
