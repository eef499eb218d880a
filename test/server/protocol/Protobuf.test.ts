import fc from "fast-check"
import { expect, test } from "vitest"
import { bool, bytes, int, message, repeated, string } from "../../../src/server/protocol/Protobuf.ts"

const item = message<{ index?: number }>({ index: [3, int] })
const sample = message<{ name?: string; on?: boolean; data?: Uint8Array; items?: ReadonlyArray<{ index?: number }> }>({
  name: [1, string],
  on: [2, bool],
  data: [3, bytes],
  items: [4, repeated(item)]
})
const decode = (hex: string) => sample.decode(Buffer.from(hex.replaceAll(" ", ""), "hex"))

test("a zero is written, since it selects a member of a oneof", () => {
  expect(Buffer.from(sample.encode({ items: [{ index: 0 }] })).toString("hex")).toBe("22021800")
})

test("unknown fields of every wire type are skipped", () => {
  expect(decode("50 ff01  59 0000000000000000  62 02 0a01  6d 00000000  0a 01 61")).toEqual({ name: "a" })
})

test.each([
  ["a length past the end", "0a ffffffff0f 61"],
  ["a nested length past its parent", "22 02 0a05 0a03616161"],
  ["a cut number", "10 ff"],
  ["the wrong wire type", "08 01"]
])("%s is refused", (_, hex) => {
  expect(() => decode(hex)).toThrow()
})

test("messages come back as they were sent, a leading BOM included", () => {
  const values = fc.record(
    {
      name: fc.string({ unit: "binary" }).map((text) => `\ufeff${text}`),
      on: fc.boolean(),
      data: fc.uint8Array({ maxLength: 300 }),
      items: fc.array(fc.record({ index: fc.maxSafeNat() }), { minLength: 1 })
    },
    { requiredKeys: [] }
  )
  fc.assert(
    fc.property(values, (value) => void expect(sample.decode(sample.encode(value))).toEqual(value)),
    { seed: 1 }
  )
})

test("half of a surrogate pair is replaced, since the CLI refuses a reply that is not UTF-8", () => {
  for (const name of ["\ud83d", "a\ude00b", `${"long".repeat(100)}\ud83d`]) {
    expect(Buffer.from(sample.encode({ name })).includes(Buffer.from(name))).toBe(true)
  }
})
