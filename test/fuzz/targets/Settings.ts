/** Setting text, and the files that hold it, each read as far as typed values. */
import assert from "node:assert/strict"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as fc from "fast-check"
import * as Yaml from "yaml"
import type { Raw } from "../../../src/config/Raw.ts"
import { dotenv } from "../../../src/config/sources/Dotenv.ts"
import * as JsonFile from "../../../src/config/sources/JsonFile.ts"
import * as Misspellings from "../../../src/config/sources/Misspellings.ts"
import { Malformed } from "../../../src/config/sources/Syntax.ts"
import * as Tree from "../../../src/config/sources/Tree.ts"
import * as Variables from "../../../src/config/sources/Variables.ts"
import * as YamlFile from "../../../src/config/sources/YamlFile.ts"
import * as Tier from "../../../src/config/Tier.ts"
import * as Field from "../../../src/model/schema/Field.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import { attempt, type Target, type Targets } from "../Target.ts"
import { plain, settingsRoot as root, withBlocks } from "./Schemas.ts"
import { jsonWords } from "./Wire.ts"

/** Whether no setting has a problem. Each value must be one of its type. */
const sound = (layer: Tier.Tier): boolean =>
  Array.from(root.shape.fields, ([name, field]) => {
    const answer = layer.lookup([name], field)
    if (answer && !Field.nested(field.shape)) MsgPack.encode(field.shape.type, Tier.read(answer))
    return answer?.problem === undefined
  }).every(Boolean)

const asText = (value: unknown): string => {
  if (Array.isArray(value) && value.length > 0) return value.join()
  return typeof value === "string" ? value : JSON.stringify(value)
}

const variables = plain.map((values) =>
  Object.entries(values).map(([name, value]) => ({ context: name.toUpperCase(), input: asText(value) }))
)

const vocabulary = Misspellings.vocabulary(root, [], undefined, undefined)

const origin = (): Tier.Origin => ({ source: "file", label: "file", description: "file" })

const file = (parse: (text: string) => Raw, valid: fc.Arbitrary<string>, words: ReadonlyArray<string>): Target => ({
  valid: fc.record({ input: valid }),
  words: [...jsonWords, ...words],
  accepts: (input) => {
    let usable = false
    attempt(
      () => parse(input.toString()),
      Malformed,
      (raw) => {
        Tree.strays(root.shape, raw, origin)
        usable = sound(Tree.tier(raw, origin, undefined))
      }
    )
    return usable
  }
})

export const settings: Targets = {
  "setting-text": {
    valid: variables.chain((all) => fc.constantFrom(...all)),
    words: [...jsonWords, "=", "x=1", "a=[1],", "yes"],
    accepts: (input, name) => sound(Variables.environment({ [name]: input.toString() }, vocabulary, () => {}))
  },
  dotenv: {
    valid: fc.tuple(variables, fc.constantFrom("", "'", "`")).map(([all, quote]) => ({
      input: all.map(({ context, input }) => `${context}=${quote}${input}${quote}\n`).join("")
    })),
    words: [
      "'",
      "`",
      "#",
      "=",
      ": ",
      "export ",
      "set ",
      "$",
      "${",
      "“",
      "\r\n",
      "NAME=",
      "-----BEGIN A-----",
      "e99999"
    ],
    accepts: async (input) => {
      const { tiers } = await Effect.runPromise(
        dotenv().load({
          root,
          files: {
            locate: (path) => join(import.meta.dirname, path),
            inCheckout: () => true,
            readPatiently: async () => ({ text: input.toString() })
          },
          vocabulary,
          above: [],
          killSwitches: new Map(),
          setting: (name) => assert.fail(name),
          everyChoice: (name) => assert.fail(name)
        })
      )
      return tiers.every(sound)
    }
  },
  "yaml-file": file(
    YamlFile.parse,
    fc
      .tuple(withBlocks, fc.constantFrom("block", "flow"))
      .map(([values, collectionStyle]) => Yaml.stringify(values, { collectionStyle })),
    [
      "- ",
      ": ",
      "? ",
      "&a ",
      "*a1",
      "<<: *a1\n",
      "!!int ",
      "!",
      "|\n",
      ">-\n",
      "---\n",
      "%YAML 1.1\n",
      "'",
      "#",
      "\t",
      "~"
    ]
  ),
  "json-file": file(
    JsonFile.parse,
    fc.tuple(withBlocks, fc.nat(1)).map(([values, indent]) => JSON.stringify(values, null, indent)),
    ["//", "/*", "*/", "```", "“"]
  )
}
