import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import provider from "../../../examples/kubernetes/provider.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import * as Value from "../../../src/model/value/Value.ts"
import { launch } from "../../../src/provider/Launch.ts"
import { alike, head } from "./Manifests.ts"

const decode = (manifest: string) =>
  Effect.runPromise(
    Effect.flatMap(launch(provider), ({ functions }) =>
      (functions.get("manifest_decode") ?? expect.fail()).call({ arguments: [manifest] })
    )
  )

test.each(alike)("manifest_decode reads %s", async (yaml, value) => {
  const { result, error } = await decode(`---\n${head}value: ${yaml}`)
  expect(error).toBeUndefined()
  expect(Plain.untyped(Value.bare(result))).toEqual({ apiVersion: "v1", kind: "Thing", metadata: {}, value })
})

const doubling = (use: (alias: string) => string) =>
  `a0: &a0 {k: 1}\n${Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} ${use(`*a${at}`)}`).join("\n")}`

test.each([
  ["It is empty", "# nothing\n---\n"],
  ["It has 2 documents", `${head}---\n${head}`],
  ["It lacks kind, metadata,", "apiVersion: v1"],
  ["Line 1 starts a document that is no map", "- a"],
  ["Line 1 starts a document that is no map", "1.5"],
  ["Line 5 is not valid YAML", `${head}a:\n\t- b`],
  ["Line 4 has a number that JSON cannot carry", `${head}a: -.inf`],
  ["Line 4 has a number that JSON cannot carry", `${head}a: 1e-99999`],
  ["Line 4 has a key that is no text", `${head}a: {{ name }}`],
  ["Line 4 has an alias with no anchor", `${head}a: *.example.com`],
  ["Line 4 merges something that is no map", `${head}<<: 1`],
  ["more than 100 levels", `${head}a: ${"[".repeat(100_000)}`],
  ["an alias refers to itself", `${head}a: &a [*a]`],
  ["more than 200000 values", head + doubling((alias) => `[${alias}, ${alias}]`)],
  ["more than 200000 values", head + doubling((alias) => `{<<: [${alias}, ${alias}]}`)],
  ["over 3 MiB", `${head}a: ${"x".repeat(3 * 2 ** 20)}`],
  ["over 3 MiB", `${head}a: &a ${"x".repeat(10_000)}\nb: [${"*a,".repeat(400)}]`]
])("manifest_decode blames its argument: %s", async (why, manifest) => {
  expect((await decode(manifest)).error).toEqual({ text: expect.stringContaining(why), argument: 0 })
})
