/** A hand-made session, so that the server is tested apart from the lifecycle. `mode` picks a misbehaviour. */

import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Redacted from "effect/Redacted"
import type { ResourceCalls } from "../../../src/kinds/resource/ResourceCalls.ts"
import type { Described } from "../../../src/kinds/runtime/Reply.ts"
import * as Diagnostic from "../../../src/model/diagnostic/Diagnostic.ts"
import * as Wire from "../../../src/model/schema/Wire.ts"
import * as ValueJson from "../../../src/model/value/json/ValueJson.ts"
import * as Type from "../../../src/model/value/Type.ts"
import * as Value from "../../../src/model/value/Value.ts"
import type { Session } from "../../../src/provider/Session.ts"

console.log("printed while loading")
writeSync(1, "written to the descriptor while loading\n")
await Promise.resolve()
if (process.env.ECHO_THROWS) throw new Error("the declaration is wrong")

const secret = 'hunter"2\nsecond line'
const text: Wire.Attribute = { type: Type.string, optional: true }
const block = (attributes: Record<string, Wire.Attribute>, blocks: Record<string, Wire.NestedBlock> = {}) => ({
  attributes: new Map(Object.entries(attributes)),
  blocks: new Map(Object.entries(blocks))
})
const described = (block: Wire.Block, version = 0): Described => ({ version, block, type: Wire.impliedType(block) })
const set = (object: Value.Value, name: string, member: Value.Value) =>
  Value.isEntries(object) ? new Map(object).set(name, member) : object
const reply = <A>(body: A, ...diagnostics: Array<Diagnostic.Diagnostic>) => Effect.succeed({ ...body, diagnostics })

const rule = block({ port: text })
const thing = described(
  block(
    { id: { type: Type.string, computed: true }, name: text, mode: text },
    { rule: { nesting: "set", block: rule }, step: { nesting: "list", block: rule, maxItems: 2 } }
  ),
  3
)
const nested = described(
  block({
    inner: { type: Type.list(Wire.impliedType(rule)), optional: true, nested: { nesting: "list", ...rule } },
    password: { ...text, sensitive: true, writeOnly: true, description: "Never stored." }
  })
)

const stopped = Latch.makeUnsafe()

const misbehave = (mode: Value.Value) =>
  Effect.gen(function* () {
    if (mode === "noisy") {
      console.log(`stray ${secret}`)
      process.stdout.write(`${"x".repeat(999)}\n`.repeat(1000))
      yield* Effect.logDebug(`debugging ${secret}`, { token: Redacted.make("t0ken"), inner: secret, size: 1n })
      yield* Effect.logWarning("warning")
      Promise.reject(new Error(`rejected ${secret}`))
      setImmediate(() => {
        throw new Error("thrown from a callback")
      })
      yield* Effect.sleep(10)
    }
    if (mode === "defect") throw new Error(`defect ${secret}`)
    if (mode !== "wait") return []
    console.error("waiting")
    yield* stopped.await
    return [Diagnostic.error("Stopped", "")]
  })

const resource = (schema: Described): ResourceCalls => ({
  ...schema,
  validate: ({ config }) =>
    Value.get(config, "mode") === "invalid"
      ? reply(
          {},
          Diagnostic.error("In a set", "", ["rule", 0, "port"]),
          Diagnostic.warning("In a list", "", ["step", 0, "port"])
        )
      : reply({}),
  upgrade: ({ json }) => reply({ state: ValueJson.decode(schema.type, json) }),
  read: (request) => reply({ ...request, deferred: request.deferralAllowed }),
  plan: ({ prior, config, private: bytes }) => {
    const planned = set(config, "id", prior === null ? Value.unknown : Value.get(prior, "id"))
    return reply({ planned, private: bytes, replace: prior === null || config === null ? [] : [["rule", 0, "port"]] })
  },
  apply: ({ planned }) =>
    Effect.flatMap(misbehave(Value.get(planned, "mode")), (diagnostics) =>
      reply({ state: set(planned, "id", "made"), private: Buffer.from("kept") }, ...diagnostics)
    ),
  import: ({ id }) =>
    reply({
      state: id === "absent" ? null : ValueJson.decode(schema.type, JSON.stringify({ id, rule: [], step: [] })),
      private: Buffer.from("imported")
    })
})

const resources = new Map([["echo_thing", resource(thing)]])
if (process.env.ECHO_NESTED) resources.set("echo_nested", resource(nested))

let region: Value.Value = null

export default Effect.succeed<Session>({
  name: "echo",
  provider: described(block({ region: text })),
  resources,
  dataSources: new Map([
    [
      "echo_region",
      {
        ...described(block({ region: { type: Type.string, computed: true } })),
        validate: () => reply({}),
        read: ({ config }) => reply({ state: set(config, "region", region) })
      }
    ]
  ]),
  ephemeralResources: new Map(),
  listResources: new Map(),
  actions: new Map(),
  functions: new Map(),
  meta: undefined,
  runtime: () => "It has none.",
  conceal: () => {},
  prepare: ({ config }) => reply({ prepared: set(config, "region", Value.get(config, "region") ?? "default") }),
  configure: ({ config }) => {
    region = Value.get(config, "region")
    return reply({})
  },
  stop: Effect.asVoid(stopped.open),
  close: Effect.sync(() => console.error("closed")),
  scrub: (text) => text.replaceAll(secret, "(sensitive)")
})
