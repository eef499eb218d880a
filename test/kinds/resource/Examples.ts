/** Runs many small resources side by side, so that a CLI is launched a few times for all of them. */
import * as Schema from "effect/Schema"
import { Attribute, type Fields, Provider, ProviderConfig, Resource } from "plansafe"
import { Harness } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import { applied, type Body, type Config, later } from "../../../src/testing/Config.ts"

const tags = () => Attribute.optional(Schema.Record(Schema.String, Schema.String))

/** Between the two applies `zone` changes and `region` stays. In the first plan `late_tags` is partly unknown. */
export const config = ProviderConfig.make({
  region: Attribute.optional(Schema.String),
  zone: Attribute.optional(Schema.String),
  tags: tags(),
  late_tags: tags()
})

const settings = { region: "north", tags: { team: "a", tier: "low" } }

/** What one apply did with one resource. */
export interface Step {
  readonly action: string | undefined
  readonly planned: Body
  readonly state: Body
  /** What `create` or `update` got, if either was called. */
  readonly input: Body | undefined
}

export interface Example {
  readonly fields: Fields
  readonly options?: object
  readonly first: Body
  /** The same as `first`, unless given. */
  readonly second?: Body
  /** What the service makes of the nth write, from 1. Otherwise it keeps what it gets. */
  readonly service?: (input: Body, write: number) => object
  readonly check: (first: Step, second: Step) => void
}

const declare = (name: string, { fields, options, service }: Example, inputs: Map<string, Body>) => {
  let writes = 0
  let held: object = {}
  const write = (input: Body) => {
    inputs.set(name, input)
    held = { ...input, ...service?.(input, ++writes) }
    return { ...held, id: name }
  }
  const all = { id: Attribute.computed(Schema.String), note: Attribute.optional(Schema.String), ...(fields as object) }
  return Resource.make(name, all, { create: write, update: write, read: () => held, delete: () => {}, ...options })
}

/** A test for each example, which is applied twice and must then have an empty plan. Each has an `id` and a `note`. */
export const run = (cli: string | undefined, examples: Readonly<Record<string, Example>>): void => {
  const all = Object.entries(examples).map(([title, example], at) => ({ title, example, name: `e${at}` }))
  const steps: Array<(name: string) => Step> = []
  const results: Array<Harness.Result> = []
  const address = (name: string) => `lab_${name}.it`

  beforeAll(async () => {
    const inputs = new Map<string, Body>()
    const resources = all.map(({ name, example }) => declare(name, example, inputs))
    await using harness = await Harness.open(Provider.make("lab", { config, resources }), { cli })
    const bodies = (pick: (example: Example) => Body) =>
      Object.fromEntries(all.map(({ name, example }) => [address(name), pick(example)]))
    const configs: readonly [Config, Config] = [
      { provider: { ...settings, zone: "a", late_tags: { run: later("7") } }, resources: bodies(({ first }) => first) },
      {
        provider: { ...settings, zone: "b", late_tags: { run: "7" } },
        resources: bodies(({ first, second }) => second ?? applied({ provider: first }).provider ?? {})
      }
    ]
    for (const one of configs) {
      inputs.clear()
      const result = await harness.apply(one)
      const [state, got] = [harness.state(), new Map(inputs)]
      results.push(result)
      steps.push((name) => ({
        action: result.changes[address(name)],
        planned: result.planned[address(name)] ?? {},
        state: state[address(name)]?.attributes ?? {},
        input: got.get(name)
      }))
    }
    results.push(await harness.plan(applied(configs[1])))
  })

  for (const { title, example, name } of all) {
    test(title, () => {
      const about = [undefined, address(name)]
      expect(results.flatMap(({ diagnostics }) => diagnostics.filter((one) => about.includes(one.address)))).toEqual([])
      example.check(...(steps.map((step) => step(name)) as [Step, Step]))
      expect(results[2]?.changes[address(name)]).toBeUndefined()
    })
  }
}
