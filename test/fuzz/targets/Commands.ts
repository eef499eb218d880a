/** The files that the `plansafe` command reads. */
import assert from "node:assert/strict"
import * as fc from "fast-check"
import * as HclBlocks from "../../../src/cli/dev/HclBlocks.ts"
import * as Header from "../../../src/cli/package/Header.ts"
import * as Csdl from "../../../src/stages/readers/Csdl.ts"
import type { Targets } from "../Target.ts"

const name = fc.constantFrom("a", "b", "c")

const declaration = fc
  .tuple(name, name)
  .chain(([own, other]) =>
    fc.constantFrom(
      `<EntityType Name="${own}" BaseType="s.${other}"><Property Name="id" Type="Edm.String"/></EntityType>`,
      `<ComplexType Name="${own}"><NavigationProperty Name="to" Type="Collection(s.${other})"/></ComplexType>`,
      `<EnumType Name="${own}"><Member Name="${other}"/></EnumType>`,
      `<EntityContainer><EntitySet Name="${own}" EntityType="s.${other}"/></EntityContainer>`
    )
  )

const hclItem = fc.constantFrom('a = "b"\n', "# c\n", "/* d */", "e = <<X\nf\nX\n", 'g "h" { i = ["j"] }\n')

/** The start of an ELF, a Mach-O, a universal and a PE file, by offset. */
const headers: ReadonlyArray<Readonly<Record<number, string>>> = [
  { 0: "7f454c46", 18: "3e00" },
  { 0: "cffaedfe07000001" },
  { 0: "cafebabe0000000201000007", 28: "0100000c" },
  { 0: "4d5a", 60: "40000000504500006486" }
]

export const commands: Targets = {
  csdl: {
    valid: fc.array(declaration, { maxLength: 5 }).map((types) => ({
      input: `<Edmx><DataServices><Schema Namespace="shop" Alias="s">${types.join("\n")}</Schema></DataServices></Edmx>`
    })),
    words: [
      "<a>",
      "</a>",
      "<a/>",
      "<!--",
      "<![CDATA[",
      "<!DOCTYPE a>",
      "&amp;",
      "&#0;",
      ' xmlns="a"',
      "x:",
      "Collection("
    ],
    accepts: (input) => {
      try {
        const model = Csdl.parse(input.toString(), "fuzzed.xml")
        for (const type of model.types.keys()) Csdl.properties(model, type)
        return true
      } catch (error) {
        if (error instanceof Error && error.message.startsWith("fuzzed.xml:")) return false
        throw error
      }
    }
  },
  // This reader refuses nothing, so an input counts as accepted if the block is found.
  "cli-config": {
    valid: fc
      .array(hclItem, { maxLength: 4 })
      .map((items) => ({ input: `provider_installation {\n${items.join("")}}` })),
    words: ["{", "}", "=", "/*", "<<X\n", "${", "$${", `\${a}`, "[", "]"],
    accepts: (input) => {
      const text = input.toString()
      const items = HclBlocks.all(HclBlocks.parse(text))
      for (const { start, end } of items) assert.ok(start <= end && end <= text.length)
      return items.some((item) => item.name === "provider_installation")
    }
  },
  "executable-header": {
    valid: fc.constantFrom(...headers).map((parts) => {
      const input = Buffer.alloc(128)
      for (const [at, bytes] of Object.entries(parts)) input.write(bytes, Number(at), "hex")
      return { input }
    }),
    words: ["cafebabe00000002", "ffffffff", "00000000"].map((word) => Buffer.from(word, "hex")),
    accepts: (input) => Header.platformsIn(input).some((platform) => platform !== undefined)
  }
}
