import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, isUnknown, unknown } from "plansafe"
import { later } from "plansafe/testing"
import { expect } from "vitest"
import { type Body, reveal } from "../../../src/testing/Config.ts"
import { config, type Example, type Step } from "./Examples.ts"

const text = Attribute.optional(Schema.String)
const computed = Attribute.computed(Schema.String)
const tags = Schema.Record(Schema.String, Schema.String)

interface Place {
  declare(fields: Fields): Fields
  put(body: object): Body
  take(body: Body): Body
}

const place = (declare: (fields: Fields) => Fields[string], kind: "one" | "many" | "keyed"): Place => ({
  declare: (fields) => ({ part: declare(fields) }),
  put: (body) => ({ part: { one: body, many: [body], keyed: { key: body } }[kind] }),
  take: ({ part }) => (kind === "one" ? part : Object.values(part as Body)[0]) as Body
})

const places: Readonly<Record<string, Place>> = {
  "at the top": { declare: (fields) => fields, put: (body) => body as Body, take: (body) => body },
  "in an object": place((fields) => Attribute.optional(Attribute.object(fields)), "one"),
  "in a list": place((fields) => Attribute.optional(Attribute.list(Attribute.object(fields))), "many"),
  "in a set": place((fields) => Attribute.optional(Attribute.set(Attribute.object(fields))), "many"),
  "in a map": place((fields) => Attribute.optional(Attribute.map(Attribute.object(fields))), "keyed"),
  "in a single block": place(Block.single, "one"),
  "in a list of one block": place(Block.one, "one"),
  "in a list of blocks": place(Block.list, "many"),
  "in a set of blocks": place(Block.set, "many"),
  "in a map of blocks": place(Block.map, "keyed")
}

const grows = Attribute.optional(Schema.Number, { replace: (prior, planned) => (planned ?? 0) < (prior ?? 0) })

/** Each is tried in every place. Its second apply also changes `note`, outside that place, unless it is `quiet`. */
const anywhere: Readonly<Record<string, Example & { readonly quiet?: true; readonly hook?: (at: Body) => object }>> = {
  "a default is planned, and comes back when the value is removed": {
    fields: {
      a: Attribute.optional(Schema.Number, { default: 1 }),
      b: Attribute.optional(Schema.Number, { default: 2 })
    },
    first: { b: 0 },
    second: { a: 5 },
    check: (first, second) => {
      expect([first.planned, first.input]).toMatchObject([
        { a: 1, b: 0 },
        { a: 1, b: 0 }
      ])
      expect(second.planned).toMatchObject({ a: 5, b: 2 })
    }
  },
  "a computed attribute keeps its prior value in an update, and a volatile one does not": {
    fields: { name: text, arn: computed, etag: Attribute.computed(Schema.String, { volatile: true }) },
    first: { name: "x" },
    service: (_, write) => ({ arn: "arn", etag: `v${write}` }),
    check: (first, second) => {
      expect(first.planned).toMatchObject({ arn: unknown, etag: unknown })
      expect([second.action, second.planned.arn, second.state.etag]).toEqual(["update", "arn", "v2"])
      expect(isUnknown(second.planned.etag)).toBe(true)
    }
  },
  "a change of a replace attribute replaces the object": {
    fields: { name: Attribute.optional(Schema.String, { replace: true }), arn: computed },
    first: { name: "x" },
    second: { name: "y" },
    service: (_, write) => ({ arn: `arn${write}` }),
    check: (_, second) => expect([second.action, second.state.arn]).toEqual(["replace", "arn2"])
  },
  "a change beside a replace attribute is an update": {
    fields: { name: Attribute.optional(Schema.String, { replace: true }), size: text },
    first: { name: "x", size: "s" },
    second: { name: "x", size: "m" },
    check: (_, second) => expect(second.action).toBe("update")
  },
  "a conditional replacement updates where the condition is false": {
    fields: { size: grows },
    first: { size: 2 },
    second: { size: 3 },
    check: (_, second) => expect(second.action).toBe("update")
  },
  "a conditional replacement replaces where it is true": {
    fields: { size: grows },
    first: { size: 2 },
    second: { size: 1 },
    check: (_, second) => expect(second.action).toBe("replace")
  },
  "an inherited region stays known while another attribute changes": {
    fields: {
      name: text,
      region: Attribute.optional(Schema.String, { inherit: config.setting("region"), replace: true })
    },
    first: { name: "x" },
    second: { name: "y" },
    check: (_, second) =>
      expect([second.action, second.planned.region, second.input?.region]).toEqual(["update", "north", "north"])
  },
  "a change of an inherited setting is a diff, except where the resource has its own value": {
    fields: {
      zone: Attribute.optional(Schema.String, { inherit: config.setting("zone") }),
      own: Attribute.optional(Schema.String, { inherit: config.setting("zone") })
    },
    first: { own: "z" },
    quiet: true,
    check: (_, second) => expect([second.action, second.planned]).toMatchObject(["update", { zone: "b", own: "z" }])
  },
  "a resource's tags are laid over the provider's": {
    fields: {
      tags: Attribute.optional(tags),
      all: Attribute.computed(tags, { inherit: config.setting("tags"), merge: "tags" })
    },
    first: { tags: { tier: "high" } },
    second: { tags: { app: "x" } },
    check: (first, second) => {
      expect(first.planned.all).toEqual({ team: "a", tier: "high" })
      expect(second.input?.all).toEqual({ team: "a", tier: "low", app: "x" })
    }
  },
  "an unknown default tag is unknown in the merged tags": {
    fields: {
      tags: Attribute.optional(tags),
      all: Attribute.computed(tags, { inherit: config.setting("late_tags"), merge: "tags" })
    },
    first: { tags: { app: "x" } },
    check: ({ planned, state }) => {
      const all = planned.all as Body
      expect(isUnknown(isUnknown(all) ? all : all.run)).toBe(true)
      expect(state.all).toEqual({ app: "x", run: "7" })
    }
  },
  "an unknown list stays unknown, and is not planned as empty": {
    fields: { addresses: Attribute.required(Schema.Array(Schema.String)) },
    first: { addresses: later(["a"]) },
    check: ({ planned, input }) => expect([isUnknown(planned.addresses), input?.addresses]).toEqual([true, ["a"]])
  },
  "null stays null when the service answers with something empty": {
    fields: { name: text, list: Attribute.optional(Schema.Array(Schema.String)), map: Attribute.optional(tags), text },
    first: { name: "x" },
    service: () => ({ list: [], map: {}, text: "" }),
    quiet: true,
    check: (_, { action, state }) =>
      expect([action, state]).toMatchObject([undefined, { list: null, map: null, text: null }])
  },
  "a reordered set and an equivalent text are no drift": {
    fields: {
      set: Attribute.optional(Attribute.set(Schema.String)),
      name: Attribute.optional(Schema.String, { compare: "ignore-case" }),
      policy: Attribute.optional(Schema.String, { compare: "json" }),
      host: Attribute.optional(Schema.String, { compare: (host) => host.replace(/\.$/, "") })
    },
    first: { set: ["a", "b"], name: "Abc", policy: '{ "b": 1.0, "a": [] }', host: "a.test" },
    service: () => ({ set: ["b", "a"], name: "ABC", policy: '{"a":[],"b":1}', host: "a.test." }),
    quiet: true,
    check: (_, { action, state }) =>
      expect([action, state]).toMatchObject([
        undefined,
        { name: "Abc", policy: '{ "b": 1.0, "a": [] }', host: "a.test" }
      ])
  },
  "the plan hook fills a computed attribute, and may hand back the rest": {
    fields: { name: text, url: computed, arn: computed, size: Attribute.optional(Schema.Number, { default: 1 }) },
    first: { name: "x" },
    second: { name: "y" },
    hook: (at) => ({ ...at, url: `/${at.name}` }),
    service: ({ name }) => ({ url: `/${name}`, arn: "arn" }),
    check: (first, second) => {
      expect([first.planned.url, isUnknown(first.planned.arn)]).toEqual(["/x", true])
      expect([second.planned.url, second.state.arn]).toEqual(["/y", "arn"])
    }
  }
}

export const examples: Readonly<Record<string, Example>> = Object.fromEntries(
  Object.entries(anywhere).flatMap(([title, { fields, first, second, service, check, quiet, hook }]) =>
    Object.entries(places).map(([where, { declare, put, take }]) => {
      const inside = ({ action, planned, state, input }: Step): Step => ({
        action,
        planned: take(planned),
        state: take(state),
        input: input && take(input)
      })
      const example: Example = {
        fields: declare(fields),
        options: hook ? { plan: (planned: Body) => put(hook(take(planned))) } : {},
        first: put(first),
        ...(!quiet && { second: { ...put(second ?? (reveal(first) as Body)), note: "changed" } }),
        service: (input, write) => put({ ...take(input), ...service?.(take(input), write) }),
        check: (one, two) => check(inside(one), inside(two))
      }
      return [`${title}, ${where}`, example]
    })
  )
)
