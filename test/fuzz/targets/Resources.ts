/** What is stored or written about one object. */

import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import * as fc from "fast-check"
import * as ImportId from "../../../src/kinds/resource/ImportId.ts"
import { upgrade } from "../../../src/kinds/resource/UpgradeResourceState.ts"
import * as Timeouts from "../../../src/kinds/runtime/Timeouts.ts"
import * as Private from "../../../src/kinds/state/Private.ts"
import { Failure } from "../../../src/model/diagnostic/Diagnostic.ts"
import * as Scrubber from "../../../src/model/diagnostic/Scrubber.ts"
import * as Findings from "../../../src/model/rules/Findings.ts"
import * as Waivers from "../../../src/model/rules/Waivers.ts"
import * as Equality from "../../../src/model/value/Equality.ts"
import * as ValueJson from "../../../src/model/value/json/ValueJson.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Path from "../../../src/model/value/Path.ts"
import { attempt, type Targets } from "../Target.ts"
import { definition, withBlocks } from "./Schemas.ts"
import { jsonWords } from "./Wire.ts"

const { root } = definition
const { type } = root.shape

const open = (version: number, json: string) =>
  Effect.runSync(upgrade("thing", definition, { version, json }, Scrubber.store(), () => {})).state

const decode = (bytes: Uint8Array) => Effect.runSync(Private.decode(bytes))

const catalog = Waivers.catalog(root)
const value = open(1, '{"name":"long","role":[{"name":"long"}],"site":{"a":{"name":"long"}}}')
const findings = Findings.find({ root, value, written: value, prior: null, select: () => true, setting: () => null })

const waiver = fc.oneof(
  fc.constantFrom(...findings.map(({ id }) => id)),
  fc.nat(20).map((index) => Path.format(["role", index, "name"])),
  fc.string({ unit: "binary-ascii" }).map((key) => Path.format(["site", { key }, "name"]))
)

const part = fc.tuple(fc.integer({ min: 1, max: 999 }), fc.constantFrom("", ".5"), fc.constantFrom("ms", "s", "m", "h"))

export const resources: Targets = {
  state: {
    valid: fc.record({ context: fc.constantFrom("0", "1"), input: withBlocks.map((state) => JSON.stringify(state)) }),
    words: [...jsonWords, '"old":[1],', '"timeouts":{"read":"1s"},'],
    accepts: (input, version) =>
      attempt(
        () => open(Number(version), input.toString()),
        Failure,
        (state) => {
          const sent = MsgPack.decode(type, MsgPack.encode(type, state))
          assert.ok(Equality.equals(type, open(1, ValueJson.encode(type, sent)), sent))
        }
      )
  },
  "private-state": {
    valid: fc
      .record(
        {
          home: fc.string(),
          imported: fc.boolean(),
          pending: fc.array(fc.string()),
          closed: fc.array(fc.string()),
          spelling: fc.string(),
          created: fc.nat(),
          data: fc.array(fc.tuple(fc.string(), fc.string())),
          waivers: fc.array(fc.array(fc.string()))
        },
        { requiredKeys: [] }
      )
      .map((known) => ({ input: Private.encode(known) })),
    words: jsonWords,
    accepts: (input) =>
      attempt(
        () => decode(input),
        Failure,
        (known) => assert.equal(JSON.stringify(decode(Private.encode(known))), JSON.stringify(known))
      )
  },
  "waiver-path": {
    valid: fc.record({ input: waiver }),
    words: [".", "[", "]", "[0]", '["', '"]', '["a"]', '\\"', ".name", "role", "port", ":", "+"],
    accepts: (input) => {
      const names = [input.toString()]
      const { diagnostics } = Waivers.report(findings, { names, open: false, own: names, holder: "resource" })
      assert.equal(diagnostics.length, findings.length)
      return Waivers.check({ names, open: false }, catalog, "here", undefined).length === 0
    }
  },
  "import-id": {
    valid: fc.oneof(
      fc.tuple(fc.uuid(), fc.nat()).map(([name, port]) => ({ context: "name,port,kind", input: `${name}/${port}/a` })),
      fc.record({ context: fc.constantFrom("name", "serial", "amount"), input: fc.bigInt().map(String) })
    ),
    words: ["/", "-", ".", "e", "0", "e400", "1e1000000000"],
    accepts: (input, context) =>
      attempt(
        () => Effect.runSync(ImportId.parse("thing", root.shape, context.split(","), input.toString())),
        Failure,
        (parts) => MsgPack.encode(type, new Map(parts))
      )
  },
  duration: {
    valid: fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => ({ input: parts.flat().join("") })),
    words: ["0", "9", ".", "-", "ms", "h", "e9"],
    accepts: (input) => {
      const millis = Timeouts.millis(input.toString())
      assert.ok(millis === undefined || (millis > 0 && Number.isFinite(millis)))
      return millis !== undefined
    }
  }
}
