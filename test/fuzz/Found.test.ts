/** Inputs on which a decoder once crashed or hung. */
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import * as HclBlocks from "../../src/cli/dev/HclBlocks.ts"
import * as ImportId from "../../src/kinds/resource/ImportId.ts"
import { Damaged, int, message } from "../../src/server/protocol/Protobuf.ts"
import { definition } from "./targets/Schemas.ts"

test.each(["7f", "7b", "ff", "08ffffffffffffffff7f"])("the protobuf bytes %s are refused in our own words", (hex) => {
  expect(() => message<{ version?: number }>({ version: [1, int] }).decode(Buffer.from(hex, "hex"))).toThrow(Damaged)
})

test("a number past the limits in an import id is refused with the id's form", () => {
  expect(() => Effect.runSync(ImportId.parse("thing", definition.root.shape, ["amount"], "1e1000000000"))).toThrow(
    /form AMOUNT: in amount, a number has an exponent beyond/i
  )
})

test.each(["{", `\${a}`, "/* ", "<<X\n", "\n"])("a block of HCL is found before a long run of %j", (piece) => {
  for (const quote of ["", '"'])
    expect(HclBlocks.parse(`a\n{}\n${quote}${piece.repeat(20_000)}`)[0]).toMatchObject({ name: "a", start: 3 })
})

test("an interpolation over several lines does not close its block", () => {
  const text = `a {\n  b = "\${f({\n    c = 1\n  })}"\n  d = "e"\n}`
  expect(HclBlocks.parse(text)).toMatchObject([{ name: "a", end: text.length }])
})
