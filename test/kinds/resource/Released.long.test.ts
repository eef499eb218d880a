/** Every resource schema of two released providers, planned for a generated configuration. */
import * as Effect from "effect/Effect"
import * as fc from "fast-check"
import { Host, Provider, Resource } from "plansafe"
import { expect, test } from "vitest"
import * as Merge from "../../../src/kinds/state/Merge.ts"
import { checkPlan } from "../../../src/model/contract/PlanCheck.ts"
import * as Field from "../../../src/model/schema/Field.ts"
import * as Walk from "../../../src/model/schema/Walk.ts"
import * as Type from "../../../src/model/value/Type.ts"
import * as Value from "../../../src/model/value/Value.ts"
import { launch } from "../../../src/provider/Launch.ts"
import { sent } from "../../../src/testing/Pass.ts"
import { released } from "../../model/schema/Lowered.ts"
import * as Declare from "../../support/Declare.ts"
import { withShared } from "../../support/Shared.ts"

/** Makes configurations, or with `stored`, states whose computed attributes are filled in. */
const generator = (below: (limit: number) => number, stored: boolean) => {
  let texts = 0
  const of = (shape: Field.Shape, depth: number, count = below(3)): Value.Value => {
    const some = () => Array.from({ length: count }, () => of(Walk.member(shape, 0), depth + 1))
    switch (shape.kind) {
      case "string":
        return `text ${texts++}`
      case "number":
        return below(1000)
      case "bool":
        return below(2) === 0
      case "dynamic":
        return new Value.Dynamic(Type.string, "any")
      case "tuple":
        return shape.elements.map((element) => of(element, depth))
      case "object":
        return new Map(Array.from(shape.fields, ([name, inner]) => [name, field(inner, depth)]))
      case "map":
        return new Map(some().map((member, at) => [`key${at}`, member]))
      default:
        return some()
    }
  }
  const field = (declared: Field.Field, depth: number): Value.Value => {
    const { shape, mode, options } = declared
    if (stored ? options.writeOnly : mode === "computed") return null
    const least = options.minItems ?? 0
    const needed = mode === "required" || mode === "group" || least > 0 || (stored && Field.isComputed(declared))
    // Some schemas branch by the dozen at every level.
    if (!needed && below(2 + depth * depth) > 0) return Field.absent(declared)
    if (!Field.isBlock(declared)) return !stored && below(3) === 0 ? Value.unknown : of(shape, depth)
    if (!stored && shape.kind !== "object" && below(6) === 0) return Value.unknown
    return of(
      shape,
      depth + 1,
      Math.max(least, Math.min(1 + below(2), shape.kind === "one" ? 1 : (options.maxItems ?? 2)))
    )
  }
  return (shape: Field.Shape) => sent(shape.type, Merge.distinct(shape, of(shape, 0)))
}

const handlers = { create: () => ({}), read: () => null, update: () => {}, delete: () => {} }

withShared("released resource schemas", (shared) => {
  test.each([
    ["azuread.json", 54],
    ["aws.json.gz", 1659]
  ])("in %s, all %i have a valid plan for a create and for an update, with unknowns", async (file, count) => {
    const draws = fc.sample(fc.noBias(fc.nat()), { seed: 5, numRuns: 50_021 })
    let drawn = 0
    const below = (limit: number) => (draws[drawn++ % draws.length] as number) % limit
    const [configure, fill] = [generator(below, false), generator(below, true)]
    let valid = 0
    for (const [name, { block }] of Object.entries(released(shared, file).resource_schemas)) {
      const resource = Resource.make(name, Declare.fields(block), handlers)
      const provider = Provider.make("p", { resources: [resource] })
      const session = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
      await Effect.runPromise(session.configure({ config: Field.blank(provider.declaration.root.shape) }))
      const calls = session.resources.get(`p_${name}`) ?? expect.fail(name)
      const { own, root } = resource.definition
      const whole = (value: Value.Value) => new Map([...Field.blank(root.shape), ...(value as Value.Entries)])
      let config = configure(own.shape)
      for (let tries = 0; Value.isKnown(config) && tries < 100; tries++) config = configure(own.shape)
      // A type with nothing to set still has the library's attributes.
      config = Value.isKnown(config) ? whole(config).set("ignore_validation", Value.unknown) : whole(config)
      const checked = await Effect.runPromise(calls.validate({ config, writeOnlyAllowed: true }))
      expect(
        checked.diagnostics.filter(({ severity }) => severity === "error"),
        name
      ).toEqual([])
      for (const prior of [null, whole(fill(own.shape))]) {
        const request = { prior, config, private: new Uint8Array(), deferralAllowed: false }
        const { planned, diagnostics } = await Effect.runPromise(calls.plan(request))
        expect([...diagnostics, ...checkPlan(calls.block, prior, config, sent(calls.type, planned))], name).toEqual([])
      }
      valid++
    }
    expect(valid).toBe(count)
  })
})
