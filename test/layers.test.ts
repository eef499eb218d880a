import { readdirSync, readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { describe, expect, test } from "vitest"
import { parseAst } from "vitest/node"
import { root } from "./support/Build.ts"

/** Each folder of src, and each of these folders inside one, may import those before it. */
const layers = [
  ..."value diagnostic task schema contract rules".split(" ").map((name) => `model/${name}`),
  ..."config gates guard network".split(" "),
  ..."state runtime resource datasource ephemeral function list action".split(" ").map((name) => `kinds/${name}`),
  ..."provider rest".split(" "),
  ..."protocol wrap command plugin".split(" ").map((name) => `server/${name}`),
  ..."stages testing cli".split(" ")
]
const main = "src/index.ts"
const entries: Readonly<Record<string, string>> = {
  plansafe: main,
  "plansafe/http": "src/rest/index.ts",
  "plansafe/server": "src/server/index.ts",
  "plansafe/testing": "src/testing/index.ts"
}

/** What each file imports, as it is written. Files go by their paths from the repository's root. */
type Imports = ReadonlyMap<string, ReadonlyArray<string>>

/** Every import, re-export, `import()` and `import("…").Type`, but nothing in a comment or a string. */
const specifiers = (text: string): ReadonlyArray<string> => {
  const found: Array<string> = []
  const visit = (node: unknown): void => {
    if (typeof node !== "object" || node === null) return
    const { source } = node as { source?: { value?: unknown } | null }
    if (typeof source?.value === "string") found.push(source.value)
    Object.values(node).forEach(visit)
  }
  visit(parseAst(text, { lang: "ts" }))
  return found
}

const importsOf = (files: Readonly<Record<string, string>>): Imports =>
  new Map(Object.entries(files).map(([file, text]) => [file, specifiers(text)]))

/** The file of ours that is meant, if any. */
const target = (file: string, specifier: string): string | undefined => {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(file), specifier)
  return specifier.startsWith("plansafe/config-schemas/")
    ? `${specifier.slice("plansafe/".length)}.ts`
    : entries[specifier]
}

const rank = (file: string): number => {
  // The main entry gathers all that needs no server.
  if (file === main) return layers.indexOf("provider") + 0.5
  if (file === entries["plansafe/server"]) return layers.indexOf("server/plugin")
  return layers.findIndex((layer) => file.startsWith(`src/${layer}/`))
}

/** What is wrong with one import. */
const fault = (file: string, specifier: string): string | undefined => {
  if (specifier === "effect") return "the barrel slows every launch"
  const to = target(file, specifier)
  if (file.startsWith("src/")) {
    return to !== undefined && (rank(to) < 0 || rank(to) > rank(file)) ? "not a layer above it" : undefined
  }
  if (!/^(examples|config-schemas)\//.test(file)) return undefined
  const isPrivate = specifier.startsWith(".")
    ? to?.split("/")[0] !== file.split("/")[0]
    : to === undefined && specifier.startsWith("plansafe/")
  return isPrivate ? "not a public entry point" : undefined
}

const violations = (imports: Imports): ReadonlyArray<string> => {
  const found: Array<string> = []
  const reached = new Set([main])
  for (const [file, written] of imports) {
    if (file.startsWith("src/") && rank(file) < 0) found.push(`${file} is in no layer`)
    for (const specifier of written) {
      const problem = fault(file, specifier)
      if (problem !== undefined) found.push(`${file} imports ${specifier}: ${problem}`)
    }
  }
  const checked = new Set<string>()
  const follow = (file: string, trail: ReadonlyArray<string>): void => {
    if (trail.includes(file)) found.push(`${[...trail.slice(trail.indexOf(file)), file].join(" imports ")}: a circle`)
    if (checked.has(file)) return
    checked.add(file)
    for (const specifier of imports.get(file) ?? []) follow(target(file, specifier) ?? specifier, [...trail, file])
  }
  for (const file of imports.keys()) if (file.startsWith("src/")) follow(file, [])
  for (const file of reached) {
    for (const specifier of imports.get(file) ?? []) {
      if (specifier === "node:http2") found.push(`${file} imports ${specifier}: the main entry reaches it`)
      reached.add(target(file, specifier) ?? file)
    }
  }
  return found
}

test("the repository keeps to its layers and entry points", () => {
  const files = readdirSync(root)
    .filter((name) => ["src", "config-schemas", "examples", "scripts", "test", "bench"].includes(name))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((file) =>
        `${folder}/${file}`.replaceAll("\\", "/")
      )
    )
    .filter((file) => file.endsWith(".ts") && !file.includes("/node_modules/"))
  const imports = importsOf(Object.fromEntries(files.map((file) => [file, readFileSync(join(root, file), "utf8")])))
  expect(imports.get("src/server/plugin/Grpc.ts")).toContain("node:http2")
  expect(imports.get(main)?.length).toBeGreaterThan(0)
  expect(violations(imports)).toEqual([])
})

test("no two files of src share a name, but for a protocol call and the file that answers it", () => {
  const names = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts") && !file.startsWith("server/protocol/calls/"))
    .map((file) => posix.basename(file))
  expect(names).toContain("Resolver.ts")
  expect(names.filter((name, index) => name !== "index.ts" && names.indexOf(name) !== index)).toEqual([])
})

describe("the check", () => {
  test.each([
    ["src/model/value/A.ts", `import { b } from "../schema/B.ts"`, "not a layer above it"],
    ["src/model/value/A.ts", `import type { B } from "../schema/B.ts"`, "not a layer above it"],
    ["src/model/value/A.ts", `type B = import("../schema/B.ts").B`, "not a layer above it"],
    ["src/config/deep/A.ts", `export * from "../../gates/B.ts"`, "not a layer above it"],
    ["src/kinds/resource/A.ts", `const load = () => import("../../server/plugin/B.ts")`, "not a layer above it"],
    ["src/kinds/resource/A.ts", `import "plansafe"`, "not a layer above it"],
    ["src/cli/A.ts", `import "../../examples/a/provider.ts"`, "not a layer above it"],
    ["src/index.ts", `export { serve } from "./server/index.ts"`, "not a layer above it"],
    ["src/misc/A.ts", "", "is in no layer"],
    ["examples/a/provider.ts", `import "../../src/index.ts"`, "not a public entry point"],
    ["examples/a/provider.ts", `import "../../config-schemas/a.ts"`, "not a public entry point"],
    ["config-schemas/a.ts", `import "plansafe/dist/src/model/value/Type.js"`, "not a public entry point"],
    ["test/a.test.ts", `import { Effect } from "effect"`, "the barrel"]
  ])("refuses %s with %s", (file, text, problem) => {
    expect(violations(importsOf({ [file]: text }))).toEqual([expect.stringContaining(problem)])
  })

  test("finds a circle, even of types", () => {
    const files = {
      "src/model/value/A.ts": `import "./B.ts"`,
      "src/model/value/B.ts": `import type { A } from "./A.ts"`
    }
    expect(violations(importsOf(files))).toEqual([
      "src/model/value/A.ts imports src/model/value/B.ts imports src/model/value/A.ts: a circle"
    ])
  })

  test("finds gRPC however far it is from the main entry", () => {
    const files = {
      "src/index.ts": `export * from "./config/A.ts"`,
      "src/config/A.ts": `import "../model/value/B.ts"`,
      "src/model/value/B.ts": `import "node:http2"`
    }
    expect(violations(importsOf(files))).toEqual(["src/model/value/B.ts imports node:http2: the main entry reaches it"])
  })

  test("allows what is in order, and takes no comment or string for an import", () => {
    const files = {
      "src/model/schema/A.ts": `import "../value/B.ts"\n// import "effect"\nconst text = 'import "plansafe"'`,
      "examples/a/b/C.ts": `import "../D.ts"; import "plansafe/config-schemas/a"; import "effect/Effect"`
    }
    expect(violations(importsOf(files))).toEqual([])
  })
})
