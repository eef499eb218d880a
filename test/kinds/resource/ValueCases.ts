import * as BigDecimal from "effect/BigDecimal"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, isUnknown, unknown } from "plansafe"
import { expect } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"
import type { Example } from "./Examples.ts"

const third = BigDecimal.fromStringUnsafe("0.33333333333333333333333333")
const exact = (value: unknown) => BigDecimal.isBigDecimal(value) && `${value.value}e${-value.scale}`

const transformed = {
  at: Attribute.optional(Schema.DateFromString),
  port: Attribute.optional(Schema.NumberFromString),
  policy: Attribute.optional(Schema.fromJsonString(Schema.Struct({ a: Schema.Number, b: Schema.String }))),
  key: Attribute.optional(Schema.RedactedFromValue(Schema.String)),
  days: Attribute.optional(Schema.Array(Schema.DateFromString))
}
const written = {
  at: "2024-01-02T03:00:00+01:00",
  port: "80.0",
  policy: '{ "b": "x", "a": 1 }',
  key: "k",
  days: ["2024-01-02"]
}

export const examples: Readonly<Record<string, Example>> = {
  "2^63 and 9007199254740993 stay exact from the configuration through the handler to stored state": {
    fields: {
      big: Attribute.optional(Schema.BigInt),
      decimal: Attribute.optional(Schema.BigDecimal),
      any: Attribute.optional(Schema.Unknown),
      serial: Attribute.computed(Schema.BigInt)
    },
    first: { big: 2n ** 63n, decimal: 2n ** 63n, any: [9007199254740993n] },
    second: { big: 2n ** 63n + 1n, decimal: 2n ** 63n, any: [9007199254740993n] },
    service: () => ({ serial: 9007199254740993n }),
    check: (first, { action, state, input, planned }) => {
      expect([first.input?.big, exact(first.input?.decimal)]).toEqual([2n ** 63n, "9223372036854775808e0"])
      expect([action, state.big, planned.serial]).toEqual(["update", 2n ** 63n + 1n, 9007199254740993n])
      expect([input, state].map((one) => exact((one?.any as Body | undefined)?.[0]))).toEqual(
        Array(2).fill("9007199254740993e0")
      )
    }
  },
  "a Schema.Number gets the nearest double of a long fraction, which is no drift": {
    fields: { ratio: Attribute.optional(Schema.Number) },
    first: { ratio: third },
    check: (first, second) => expect([first.input?.ratio, second.action]).toEqual([1 / 3, undefined])
  },
  "handlers get transformed values, and state keeps the operator's spelling": {
    fields: { ...transformed, part: Block.set(transformed) },
    first: { ...written, part: [written] },
    check: ({ input = {} }, { action, state }) => {
      for (const got of [input, ...(input.part as Array<Body>)]) {
        expect(got).toMatchObject({ at: new Date("2024-01-02T02:00:00Z"), port: 80, policy: { a: 1, b: "x" } })
        expect([got.days, Redacted.value(got.key as Redacted.Redacted)]).toEqual([[new Date("2024-01-02")], "k"])
      }
      expect([action, state]).toMatchObject([undefined, { ...written, part: [written] }])
    }
  },
  "computed values and defaults are encoded on their way to state": {
    fields: {
      made: Attribute.computed(Schema.DateFromString),
      key: Attribute.computed(Schema.RedactedFromValue(Schema.String)),
      port: Attribute.optional(Schema.NumberFromString, { default: 80 })
    },
    first: {},
    service: () => ({ made: new Date(0), key: Redacted.make("k") }),
    check: ({ state }) => expect(state).toMatchObject({ made: "1970-01-01T00:00:00.000Z", key: "k", port: "80" })
  },
  "the plan hook can say that a computed attribute is about to change": {
    fields: { version: Attribute.computed(Schema.Number) },
    options: {
      plan: ({ note }: Body, { prior }: { prior: Body | null }) => (prior?.note === note ? {} : { version: unknown })
    },
    first: {},
    second: { note: "new" },
    service: (_, write) => ({ version: write }),
    check: (_, { planned, state }) => expect([isUnknown(planned.version), state.version]).toEqual([true, 2])
  },
  "a computed attribute that the plan hook sees as unknown, and hands back, keeps its prior value": {
    fields: { version: Attribute.computed(Schema.Number) },
    options: {
      plan: ({ version }: Body) => {
        expect(isUnknown(version)).toBe(true)
        return { version }
      }
    },
    first: {},
    second: { note: "new" },
    service: () => ({ version: 1 }),
    check: (_, { planned }) => expect(planned.version).toBe(1)
  },
  "an update of timeouts alone calls no handler, and leaves a volatile attribute known": {
    fields: { etag: Attribute.computed(Schema.String, { volatile: true }) },
    first: {},
    second: { timeouts: { delete: "1h30m" } },
    service: () => ({ etag: "v1" }),
    check: (_, second) =>
      expect(second).toMatchObject({
        action: "update",
        input: undefined,
        planned: { etag: "v1" },
        state: { timeouts: { delete: "1h30m" } }
      })
  }
}
