import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, failure, Provider, ProviderConfig, ProviderFunction, Rule, unknown } from "plansafe"
import { expect, test } from "vitest"
import type { Value } from "../../../src/model/value/Value.ts"
import { launch } from "../../../src/provider/Launch.ts"

const text = Attribute.required(Schema.String)

const call = (declared: ProviderFunction.ProviderFunction, ...given: ReadonlyArray<Value>) =>
  Effect.runPromise(
    Effect.flatMap(launch(Provider.make("demo", { functions: [declared] })), ({ functions }) =>
      (functions.get("f") ?? expect.fail()).call({ arguments: given })
    )
  )

test.each([
  [() => 5, "must be a string"],
  [() => undefined, "must be a known value or null"],
  [() => unknown, "must be a known value or null"],
  [() => Promise.reject(new Error("No luck.")), /^No luck$/]
])("a wrong result is an error that blames no argument: %s", async (run, why) => {
  const { error } = await call(
    ProviderFunction.make("f", { a: text }, { returns: Schema.String, run: run as never }),
    "a"
  )
  expect(error).toEqual({ text: expect.stringMatching(why), argument: undefined })
})

test("a secret argument is blamed and not shown", async () => {
  const key = Attribute.required(Schema.String, { sensitive: true })
  const run = (input: { key: Redacted.Redacted<string> }) => {
    throw failure("Bad key", `${Redacted.value(input.key)} is too short.`, ["key"])
  }
  const { error } = await call(
    ProviderFunction.make("f", { a: text, key }, { returns: Schema.String, run }),
    "a",
    "hunter2"
  )
  expect(error).toEqual({ text: "Bad key: (sensitive) is too short", argument: 1 })
})

test("a provider with only functions gains no setting", () => {
  const functions = [ProviderFunction.make("f", {}, { returns: Schema.Number, run: () => 1 })]
  expect(Effect.runSync(launch(Provider.make("demo", { functions }))).provider.block.attributes.size).toBe(0)
})

const config = ProviderConfig.make({ on: Attribute.optional(Schema.Boolean) })
const gate = config.gate("beta", { enable: "on", default: "closed" })

test.each([
  [{ a: Attribute.computed(Schema.String) }, {}, "cannot be computed"],
  [{ a: Block.list({ b: text }) }, {}, "cannot take the block a"],
  [{ a: Attribute.optional(Schema.String, { gate }) }, {}, "cannot be gated"],
  [{ a: Attribute.required(Schema.String, { rules: [Rule.length({ max: 1 })] }) }, {}, "Rule.invariant"],
  [{ a: text }, { variadic: "a" }, "must be its last parameter, and a list"]
])("a declaration that cannot be served is refused: %#", (parameters, options, why) => {
  expect(() =>
    ProviderFunction.make("f", parameters as never, { ...options, returns: Schema.String, run: () => "" } as never)
  ).toThrow(why)
})
