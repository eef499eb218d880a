/** State in which SDKv2 stored zero values for what nobody set. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Host } from "plansafe"
import type { Body } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import * as Equality from "../../../src/model/value/Equality.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Config from "../../../src/testing/Config.ts"
import { text } from "./Records.ts"
import { it, leavesOutEmpty, type Manner, service, shapes } from "./Shapes.ts"

const fields = {
  note: text,
  size: Attribute.optional(Schema.Int),
  tags: Attribute.optional(Schema.Array(Schema.String)),
  sealed: Attribute.optional(Schema.Boolean, { replace: true })
}
const zeros = { note: "", size: 0, tags: [], sealed: false }

describe.each(shapes)("in %s", (_, { declare, wrap }) => {
  const open = async (bytes: string, manner?: Manner) => {
    const api = service(manner, wrap(zeros))
    const provider = api.provider(declare(fields))
    const session = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
    await Effect.runPromise(session.configure({ config: Config.toValue(provider.declaration.root.shape, {}, "") }))
    const calls = session.resources.get("lab_disk") ?? expect.fail()
    const { shape } = Config.rootOf(provider, it)
    let stored: Parameters<typeof calls.read>[0] = {
      state: Config.toValue(shape, { id: "1", ...wrap(zeros) }, ""),
      private: Buffer.from(bytes),
      deferralAllowed: false
    }
    /** Plans the configuration, applies it if it is an update, and says what the plan was. */
    const apply = async (members: Body, refresh = true) => {
      if (refresh) stored = { ...stored, ...(await Effect.runPromise(calls.read(stored))) }
      const request = { ...stored, prior: stored.state, config: Config.toValue(shape, wrap(members), "") }
      const plan = await Effect.runPromise(calls.plan(request))
      expect(plan.diagnostics).toEqual([])
      if (plan.replace.length > 0) return "replace"
      if (Equality.equals(shape.type, plan.planned, stored.state)) return "none"
      stored = { ...stored, ...(await Effect.runPromise(calls.apply({ ...request, ...plan }))) }
      return "update"
    }
    return { apply, calls: api.calls }
  }

  test.each([
    ["null", undefined],
    ['{"schema_version":"1"}', leavesOutEmpty],
    ['{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":600000000000}}', undefined]
  ])("what nobody set plans no change, at any refresh (private state %s)", async (bytes, manner) => {
    const { apply } = await open(bytes, manner)
    expect([await apply({}), await apply({})]).toEqual(["none", "none"])
  })

  test("a zero that is configured is adopted once, and a real change still replaces", async () => {
    const { apply, calls } = await open("null")
    const plans = [await apply({ sealed: false }), await apply({ sealed: false }), await apply({ sealed: true })]
    expect([plans, calls]).toEqual([["update", "none", "replace"], []])
  })

  test("a first plan without a refresh replaces nothing", async () => {
    expect(await (await open("null")).apply({}, false)).toBe("update")
  })

  test("the framework's zeros are the operator's, and stay", async () => {
    expect(await (await open("")).apply(zeros)).toBe("none")
  })
})
