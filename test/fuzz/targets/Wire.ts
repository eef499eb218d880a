/** Values, types and messages. What is accepted must come back the same from its encoder. */
import assert from "node:assert/strict"
import * as fc from "fast-check"
import * as Equality from "../../../src/model/value/Equality.ts"
import * as JsonText from "../../../src/model/value/json/JsonText.ts"
import * as TypeJson from "../../../src/model/value/json/TypeJson.ts"
import * as ValueJson from "../../../src/model/value/json/ValueJson.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Num from "../../../src/model/value/Num.ts"
import * as Value from "../../../src/model/value/Value.ts"
import { ValueError } from "../../../src/model/value/ValueError.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import * as Protobuf from "../../../src/server/protocol/Protobuf.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"
import { finite, typed, types } from "../../model/value/Arbitraries.ts"
import { attempt, type Targets } from "../Target.ts"

const hex = (list: string) => list.split(" ").map((word) => Buffer.from(word, "hex"))

const numberWords = ["0", "9", "-", "+", ".", "e", "E-", "e9999", "1e1000000000", "0x", "Infinity", "NaN"]
const typeWords = ['"dynamic"', '"string"', '["list",', '["set",', '["tuple",[', '["object",{"a":', "]", "}", ","]

export const jsonWords: ReadonlyArray<string> = [
  ...numberWords,
  ...typeWords,
  ...["[", "{", ":", '{"a":', "null", "true", "[]", "{}", "\\u", "\\ud800", "\\u0301", '"__proto__":{},'],
  '{"type":"dynamic","value":'
]

const typeIn = (text: string) => TypeJson.decode(JSON.parse(text))

const isJson = (text: string) => attempt(() => JSON.parse(text), SyntaxError)

const requests = new Map<string, Protobuf.Message<object>>(
  protocols.flatMap((protocol) =>
    Object.values<Method.Any>(Calls).map(
      (call) => [`${protocol.version} ${call.name}`, Method.method(call, protocol).request] as const
    )
  )
)

const dynamicValue = fc.record({ msgpack: fc.uint8Array(), json: fc.json({ maxDepth: 1 }) }, { requiredKeys: [] })

/** Each call encodes those of these fields that it has. */
const request = fc.record({
  typeName: fc.string({ unit: "binary" }),
  id: fc.string(),
  version: fc.integer(),
  config: dynamicValue,
  prior: dynamicValue,
  planned: dynamicValue,
  private: fc.uint8Array(),
  stored: fc.record({ json: fc.string(), flatmap: fc.uint8Array() }, { requiredKeys: [] }),
  meta: dynamicValue,
  state: dynamicValue,
  identity: fc.record({ value: dynamicValue }),
  arguments: fc.array(dynamicValue, { maxLength: 3 }),
  name: fc.string(),
  from: fc.string(),
  provider: fc.string(),
  whole: fc.boolean(),
  limit: fc.nat(),
  client: fc.record({ deferralAllowed: fc.boolean(), writeOnlyAllowed: fc.boolean() })
})

export const wire: Targets = {
  msgpack: {
    valid: typed(true).map(([type, value]) => ({ context: TypeJson.encode(type), input: MsgPack.encode(type, value) })),
    words: [
      ...hex("c0 c1 c3 91 92 81 a0 d40000 c7030c8101c2 c7050c81039201 c7040c810791c0 dbffffffff ddffffffff df00000001"),
      ...hex(
        "ca7f800000 cb7ff8000000000000 cb0000000000000001 cb8000000000000000 cfffffffffffffffff d38000000000000000"
      ),
      Buffer.from('\x92\xb2["list","dynamic"]\x91', "latin1"),
      ...numberWords,
      ...typeWords
    ],
    accepts: (input, context) => {
      const type = typeIn(context)
      return attempt(
        () => MsgPack.decode(type, input),
        ValueError,
        (value) => {
          const again = MsgPack.decode(type, MsgPack.encode(type, value))
          assert.equal(Value.isKnown(again), Value.isKnown(value))
          // The encoder leaves out refinements that the CLI would refuse, so only known values come back whole.
          if (Value.isKnown(value)) assert.ok(Equality.equals(type, again, value))
          assert.deepEqual(MsgPack.encode(type, again), MsgPack.encode(type, value))
        }
      )
    }
  },
  "json-value": {
    valid: typed(false).map(([type, value]) => ({
      context: TypeJson.encode(type),
      input: ValueJson.encode(type, value)
    })),
    words: jsonWords,
    accepts: (input, context) => {
      const type = typeIn(context)
      return attempt(
        () => ValueJson.decode(type, input.toString()),
        ValueError,
        (value) => assert.ok(Equality.equals(type, ValueJson.decode(type, ValueJson.encode(type, value)), value))
      )
    }
  },
  "json-text": {
    valid: fc
      .oneof(
        fc.json(),
        typed(false).map((pair) => ValueJson.encode(...pair))
      )
      .map((input) => ({ input })),
    words: jsonWords,
    accepts: (input) => {
      const text = input.toString()
      const accepted = attempt(
        () => JsonText.parse(text),
        ValueError,
        (value) => assert.equal(JsonText.format(JsonText.parse(JsonText.format(value))), JsonText.format(value))
      )
      assert.ok(!accepted || isJson(text.replace(/^\ufeff/, "")), "JSON.parse refuses it")
      return accepted
    }
  },
  type: {
    valid: types.map((type) => ({ input: TypeJson.encode(type) })),
    words: typeWords,
    accepts: (input) =>
      attempt(
        () => TypeJson.decode(JsonText.parse(input.toString())),
        ValueError,
        (type) => assert.equal(TypeJson.encode(typeIn(TypeJson.encode(type))), TypeJson.encode(type))
      )
  },
  number: {
    valid: fc.oneof(finite.map(Num.format), finite.map(Num.toNumber).map(String)).map((input) => ({ input })),
    words: numberWords,
    accepts: (input) => {
      const text = input.toString()
      let number: Num.Num | undefined
      if (!attempt(() => (number = Num.parse(text)), ValueError) || number === undefined) return false
      assert.deepEqual(Num.parse(Num.format(number)), number)
      assert.equal(Num.toNumber(number) + 0, Number(text) + 0)
      return true
    }
  },
  protobuf: {
    valid: fc
      .tuple(fc.constantFrom(...requests), request)
      .map(([[context, message], value]) => ({ context, input: message.encode(value) })),
    words: hex("00 0a 0a00 10 1a02 7b 7c 79 7d 7e 80 ff 7affffffff0f 10ffffffffffffffffff01 10ffffffffffffffff7f"),
    accepts: (input, context) => {
      const message = requests.get(context) ?? assert.fail(context)
      return attempt(
        () => message.decode(input),
        Protobuf.Damaged,
        (value) => assert.deepEqual(message.decode(Buffer.from(message.encode(value))), value)
      )
    }
  }
}
