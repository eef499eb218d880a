/** Takes generated cases through create, update and an empty plan, many to a provider. */
import { isDeepStrictEqual } from "node:util"
import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { type Body, Harness, later } from "plansafe/testing"
import * as Declare from "../../src/model/schema/Declare.ts"
import { applied, reveal } from "../../src/testing/Config.ts"
import * as Configs from "./Configs.ts"
import { Dice } from "./Dice.ts"
import * as Oracle from "./Oracle.ts"
import * as Schemas from "./Schemas.ts"
import * as Service from "./Service.ts"

/** So many seeds in a row share one provider block. */
export const batchSize = 50

const north = { region: "north", tags: { team: "core", site: "one" } }
const south = { region: "south", tags: { site: "two" } }
const settings: ReadonlyArray<readonly [Body, Body]> = [
  [north, north],
  [north, south],
  [
    { ...north, region: later("north") },
    { ...north, tags: { site: later("two") } }
  ]
]

const generate = (seed: number) => {
  const dice = new Dice(`case ${seed}`)
  const fields = Schemas.resource(dice)
  const shape = Declare.object(fields as never, "block")
  const first = Configs.value(dice, shape)
  const second = dice.percent(20) ? Configs.value(dice, shape) : Configs.edit(dice, shape, first, dice.pick([10, 30]))
  const declared = { ...fields, id: Attribute.computed(Schema.String) }
  return {
    seed,
    shape,
    address: `gen_case${seed}.it`,
    resource: Resource.make(`case${seed}`, declared, Service.handlers(seed, shape) as never),
    bodies: [first, second].map((plain) => Configs.obscure(dice, shape, plain, dice.pick([0, 8, 25]))) as [Body, Body]
  }
}

export interface Report {
  /** One for each case that failed, with its seed. */
  readonly failures: ReadonlyArray<string>
  /** What the second configuration did to each object that it changed. */
  readonly actions: ReadonlyArray<string>
}

/** The seeds are of one batch. With `everyPlan`, the plan after the create must be empty too. */
export const run = async (seeds: ReadonlyArray<number>, cli?: string, everyPlan = !cli): Promise<Report> => {
  const cases = seeds.map(generate)
  const blocks = settings[Math.floor((seeds[0] ?? 0) / batchSize) % settings.length] as readonly [Body, Body]
  const provider = Provider.make("gen", { config: Schemas.config, resources: cases.map(({ resource }) => resource) })
  await using harness = await Harness.open(provider, { cli })
  const failures = new Map<string, string>()
  const fail = (address: string | undefined, text: string): void => {
    const one = cases.find((other) => other.address === address)
    const lines = one ? [Oracle.outline(one.shape), ...one.bodies.map(Oracle.print)] : []
    const name = one ? `Seed ${one.seed}` : `Seeds ${seeds[0]} to ${seeds.at(-1)}`
    if (!failures.has(name)) failures.set(name, [`${name}: ${text}`, ...lines].join("\n  "))
  }
  const heard = (step: string, { diagnostics }: Harness.Result): void => {
    for (const { severity, summary, detail, address } of diagnostics) {
      const named = address ?? /gen_case\d+\.it/.exec(detail)?.[0]
      if (severity === "error") fail(named, `${step}: ${summary}: ${detail}`)
    }
  }
  let actions: ReadonlyArray<string> = []
  for (const round of [0, 1] as const) {
    const step = round === 0 ? "create" : "update"
    const resources = Object.fromEntries(cases.map(({ address, bodies }) => [address, bodies[round]]))
    const config = { provider: blocks[round], resources }
    const before = harness.state()
    const result = await harness.apply(config)
    heard(step, result)
    if (!result.ok) break
    actions = Object.values(result.changes)
    const state = harness.state()
    for (const { address, shape, bodies } of cases) {
      const attributes = state[address]?.attributes
      if (!Oracle.holds(shape, reveal(bodies[round]), attributes, reveal(blocks[round]) as Body))
        fail(address, `${step}: the state is not as configured: ${Oracle.print(attributes)}`)
      if (round === 0) continue
      const first = reveal(bodies[0]) as Body
      const causes = [
        Oracle.causes(shape, first, reveal(blocks[0]) as Body),
        Oracle.causes(shape, bodies[1], blocks[1])
      ]
      if (result.changes[address] === "replace") {
        if (isDeepStrictEqual(causes[0], causes[1])) fail(address, "it is replaced without cause")
      } else if (Oracle.mustReplace(shape, first, bodies[1])) fail(address, "it is not replaced")
      else if (result.planned[address]?.id !== before[address]?.attributes.id) fail(address, "its id is not kept")
    }
    if (round === 0 && !everyPlan) continue
    const again = await harness.plan(applied(config))
    heard(`plan after ${step}`, again)
    for (const address of Object.keys(again.changes)) {
      const [from, to] = [state[address]?.attributes, again.planned[address]].map(Oracle.print)
      fail(address, `the plan after ${step} is not empty:\n  from ${from}\n  to   ${to}`)
    }
  }
  return { failures: [...failures.values()], actions }
}

/** The first seeds, in batches: `count` of them, unless GENERATED_CASES gives a number or GENERATED_SEED just one. */
export const batches = (count: number): ReadonlyArray<{ name: string; seeds: ReadonlyArray<number> }> => {
  const { GENERATED_SEED: seed, GENERATED_CASES: total = count } = process.env
  if (seed) return [{ name: `seed ${seed}`, seeds: [Number(seed)] }]
  return Array.from({ length: Math.ceil(Number(total) / batchSize) }, (_, batch) => {
    const seeds = Array.from({ length: batchSize }, (_, index) => batch * batchSize + index)
    return { name: `seeds ${seeds[0]} to ${seeds.at(-1)}`, seeds }
  })
}
