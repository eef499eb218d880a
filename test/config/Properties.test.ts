/** RESOLVER_RUNS sets the number of scenarios, for a longer search. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as fc from "fast-check"
import { DataSource, isUnknown, Provider } from "plansafe"
import { expect, test } from "vitest"
import { decide } from "../../src/config/Decision.ts"
import * as Phases from "../../src/config/Phases.ts"
import * as Plain from "../../src/model/schema/Plain.ts"
import * as MsgPack from "../../src/model/value/msgpack/MsgPack.ts"
import type { Value } from "../../src/model/value/Value.ts"
import { launch } from "../../src/provider/Launch.ts"
import { on } from "./Fixture.ts"
import { scenario } from "./Scenarios.ts"

type Scenario = ReturnType<typeof scenario>
const numRuns = Number(process.env.RESOLVER_RUNS ?? 100)

/** A copy with its secrets revealed, so that they are compared too. */
const copy = (value: unknown): unknown => {
  if (Redacted.isRedacted(value)) return copy(Redacted.value(value))
  if (Array.isArray(value)) return value.map(copy)
  if (typeof value !== "object" || value === null || isUnknown(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copy(inner)]))
}

/** What Configure makes of each setting and of the gate, without origins. Undefined if it refuses the block. */
const outcomes = ({ config, gate }: Scenario, block: object) =>
  Effect.gen(function* () {
    const { settings } = yield* config.configure(block as never)
    const value = Plain.fromPlain(config.declaration.root.shape, block, { problems: [] })
    const { state } = decide(gate, (yield* Phases.resolve(config.declaration, value)).setting)
    const found = Object.entries(settings).map(([name, one]) => [
      name,
      one._tag === "Known" ? { value: copy(one.value) } : one._tag
    ])
    return { ...Object.fromEntries(found), gate: state === "undecided" ? "Unknown" : state } as Record<string, unknown>
  }).pipe(Effect.orElseSucceed(() => undefined))

/** `check` says whether it had anything to compare, which most scenarios must have. */
const always = async (check: (given: Scenario) => Effect.Effect<boolean, unknown>) => {
  let compared = 0
  const property = fc.asyncProperty(fc.gen(), async (gen) => {
    const given = scenario(gen)
    const run = on(given.machine)(check(given))
    const context = JSON.stringify({ block: given.block, ...given.machine })
    compared += Number(await run.catch((cause) => Promise.reject(new Error(context, { cause }))))
  })
  await fc.assert(property, { seed: 3, numRuns, endOnFailure: true })
  expect(compared).toBeGreaterThan(numRuns / 2)
}

test("what is known or absent stays so, however the unknowns are filled", () =>
  always((given) =>
    Effect.gen(function* () {
      const before = yield* outcomes(given, given.block)
      if (before === undefined) return false
      const settled = Object.entries(before).filter(([, outcome]) => outcome !== "Unknown")
      let compared = false
      for (const block of given.filled) {
        const after = yield* outcomes(given, block)
        if (after === undefined) continue
        expect(settled.map(([name]) => [name, after[name]])).toEqual(settled)
        expect(Object.values(after)).not.toContain("Unknown")
        compared = true
      }
      return compared
    })
  ))

const unknownsIn = (value: unknown, path = ""): ReadonlyArray<string> => {
  if (isUnknown(value)) return [path]
  if (typeof value !== "object" || value === null) return []
  return Object.entries(value).flatMap(([key, inner]) => unknownsIn(inner, `${path}/${key}`))
}

test("an unknown stays unknown through both phases", () =>
  always((given) =>
    Effect.gen(function* () {
      const found = yield* outcomes(given, given.block)
      if (found === undefined) return false
      const { block } = yield* given.config.prepare(given.block as never)
      expect(unknownsIn(copy(block))).toEqual(unknownsIn(given.block))
      for (const path of unknownsIn(given.block)) expect(found[path.split("/")[1] as string]).toBe("Unknown")
      return unknownsIn(given.block).length > 0
    })
  ))

test("Configure gives the same from Prepare's output, and the same values from a copy of it", () =>
  always((given) =>
    Effect.gen(function* () {
      const { config } = given
      const direct = yield* outcomes(given, given.block)
      if (direct === undefined) return false
      const { block } = yield* config.prepare(given.block as never)
      const [raw, prepared] = [yield* config.configure(given.block as never), yield* config.configure(block)]
      expect(copy([prepared.settings, prepared.warnings])).toEqual(copy([raw.settings, raw.warnings]))
      expect(yield* outcomes(given, copy(block) as object)).toEqual(direct)
      return true
    })
  ))

test("a session's clients get the same values from the block as from Prepare's output over the wire", () =>
  always(({ config, block }) =>
    Effect.gen(function* () {
      let seen: Array<unknown> = []
      const dataSources = [...config.declaration.root.shape.fields.keys(), "auth"].map((name) => {
        const client = config.client([name as never], (settings) => seen.push(copy(settings)))
        return DataSource.make(name, {}, { client, read: () => ({}) })
      })
      const provider = Provider.make("acme", { config, dataSources })
      const { shape } = provider.declaration.root
      const observe = (value: Value) =>
        Effect.gen(function* () {
          seen = []
          const session = yield* launch(provider)
          const replies = [yield* session.configure({ config: value })]
          for (const { read } of session.dataSources.values())
            replies.push(yield* read({ config: new Map(), deferralAllowed: false }))
          yield* session.close
          return { seen, said: replies.map(({ diagnostics }) => diagnostics.map(({ summary }) => summary)) }
        })
      const value = Plain.fromPlain(shape, block, { problems: [] })
      const { prepared } = yield* (yield* launch(provider)).prepare({ config: value })
      const direct = yield* observe(value)
      expect(yield* observe(MsgPack.decode(shape.type, MsgPack.encode(shape.type, prepared)))).toEqual(direct)
      return direct.seen.length > 0
    })
  ))
