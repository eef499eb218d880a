import { truncateSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import * as DescriptionFiles from "../../src/stages/DescriptionFiles.ts"
import * as Differences from "../../src/stages/Differences.ts"
import * as Csdl from "../../src/stages/readers/Csdl.ts"
import * as Odata from "../../src/stages/readers/Odata.ts"
import { plansafe, scratch } from "../support/Build.ts"
import { withShared } from "../support/Shared.ts"

const edm = "http://docs.oasis-open.org/odata/ns/edm"
const schema = (body: string, names = 'Namespace="acme.shop" Alias="s"') =>
  `<Schema ${names} xmlns="${edm}">${body}</Schema>`
const edmx = (schemas: string, references = "") =>
  `<?xml version="1.0"?>\n<x:Edmx xmlns:x="${edm}x">${references}<x:DataServices>\n${schemas}\n</x:DataServices></x:Edmx>`
const csdl = (body: string) => edmx(schema(body))
const model = (body: string) => Csdl.parse(csdl(body), "a.xml")
const property = (name: string, type = "Edm.String") => `<Property Name="${name}" Type="${type}"/>`
const link = (name: string) => `<NavigationProperty Name="${name}" Type="s.order"/>`
const structured =
  (tag: string) =>
  (name: string, body = "", base = "") =>
    `<${tag} Name="${name}"${base && ` BaseType="${base}"`}>${body}</${tag}>`
const [entity, complex] = [structured("EntityType"), structured("ComplexType")]
const choice = (name: string, ...members: Array<string>) =>
  `<EnumType Name="${name}">${members.map((member) => `<Member Name="${member}"/>`).join("")}</EnumType>`
const times = (count: number, make: (n: number) => string) => Array.from({ length: count }, (_, n) => make(n)).join("")

const folder = scratch()
const saved = (name: string, content: string | Uint8Array) => {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

const order = property("lines", "Collection(s.line)") + property("state", "s.state")
const v1 = [
  entity("base", property("id") + property("moved")),
  entity("order", order + property("total", "Edm.Int32") + property("old") + link("former"), "s.base"),
  complex("line", property("parts", "Collection(s.line)")),
  choice("state", "open", "lost"),
  entity("step", property("name"))
].join("")
const beta = [
  entity("base", property("id") + property("etag")),
  entity("order", order + property("total", "Edm.Int64") + property("moved") + link("next"), "acme.shop.base"),
  complex("line", property("parts", "Collection(acme.shop.line)") + property("gift", "s.gift")),
  complex("gift", property("note") + link("for")),
  choice("state", "open", "held", "Lost"),
  choice("wrap", "paper", "box", "bag"),
  complex("step", property("name") + property("days"))
].join("")
const pair = { v1: Odata.describe(model(v1)), beta: Odata.describe(model(beta)) }

describe("the reader", () => {
  test("expands aliases across schemas and references, before their declaration too", () => {
    const container = `<EntityContainer Name="c"><EntitySet Name="all" EntityType="s.a"/><Singleton Name="me" Type="o.b"/></EntityContainer>`
    const read = Csdl.parse(
      edmx(
        schema(entity("a", property("p", "Collection(far.c)") + property("q", "o.x.d"), "o.b") + container) +
          schema(entity("b", property("id")), 'Namespace="other" Alias="o"'),
        '<x:Reference Uri="far.xml"><x:Include Namespace="far.away" Alias="far"/></x:Reference>'
      ),
      "a.xml"
    )
    expect([...Csdl.properties(read, "acme.shop.a").values()].map(({ name, type }) => `${name} ${type}`)).toEqual([
      "id Edm.String",
      "p Collection(far.away.c)",
      "q o.x.d"
    ])
    expect([...read.entitySets, ...read.singletons].flat()).toEqual(["all", "acme.shop.a", "me", "other.b"])
  })

  test("takes nothing from comments, annotations or foreign elements", () => {
    const noise = `<!-- ${property("a")} --><Annotation>${property("b")}</Annotation><Property xmlns="urn:x" Name="c"/>`
    expect(model(entity("t", noise + property("d")))).toEqual(model(entity("t", property("d"))))
  })

  test.each([
    ["a BOM, CRLF and a blank line", `\uFEFF\r\n${csdl(v1).replaceAll("><", ">\r\n<")}`],
    ["UTF-16", Buffer.from(`\uFEFF${csdl(v1)}`, "utf16le")],
    [
      "a prefix",
      csdl(v1)
        .replace(/<(\/?)(?=[A-Z])/g, "<$1e:")
        .replace("xmlns=", "xmlns:e=")
    ]
  ])("reads the same with %s", async (_, text) => {
    const { v1: same } = await DescriptionFiles.read(saved("same.xml", text))
    expect(Differences.all({ ...pair, v1: same })).toEqual(Differences.all(pair))
  })

  test("warns of cycles, missing bases and duplicates, and reads on", () => {
    const read = model(
      entity("a", property("p"), "s.b") +
        entity("b", property("q"), "s.a") +
        entity("c", property("first")) +
        entity("c", property("r") + property("r", "Edm.Guid"), "s.gone")
    )
    expect([...Csdl.properties(read, "acme.shop.a").keys()]).toEqual(["q", "p"])
    expect([...Csdl.properties(read, "acme.shop.c").values()]).toMatchObject([{ name: "r", type: "Edm.Guid" }])
    expect(read.warnings).toEqual(
      ["c is declared again", "declares r again", "a inherits from itself", "b inherits from itself", "gone"].map(
        (text) => expect.stringMatching(`^a.xml:3: .*${text}`)
      )
    )
  })

  test.each([
    [" \n", ": the file is empty"],
    ["hello", ": this holds no description"],
    ['{"$Version":"4.01"}', ": this holds no description"],
    [Buffer.from([0x1f, 0x8b, 0x08]), ": this is not UTF-8"],
    [csdl(v1).slice(0, 300), ":3: the XML ends too early"],
    [`\n${csdl("<a></b>")}`, ":4: this is not well-formed XML"],
    ["<html/>", ":1: this is XML but not CSDL"],
    [edmx(""), ": this is XML but not CSDL"],
    ['<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>', ":1: CSDL has no DOCTYPE"],
    [csdl(entity("a", '<NavigationProperty Name="n" ToRole="r"/>')), ":3: <NavigationProperty> has no Type"],
    [edmx(schema("") + schema("", 'Namespace="b" Alias="s"')), ":3: the alias s stands for both"],
    [csdl("<a>".repeat(101)), ":3: elements are nested more than 100 deep"],
    [csdl(times(101, (n) => entity(`t${n}`, "", `s.t${n + 1}`))), ":3: acme.shop.t0 inherits more than 100 deep"]
  ])("names the file and the fault (%#)", async (content, problem) => {
    const file = saved("bad.xml", content)
    await expect(DescriptionFiles.read(file)).rejects.toThrow(file + problem)
  })

  test("refuses a file past the limit", async () => {
    const file = saved("large.xml", "")
    truncateSync(file, 64 * 2 ** 20 + 1)
    await expect(DescriptionFiles.read(file)).rejects.toThrow("larger than 64 MiB")
  })
})

describe("the comparison", () => {
  test("counts a property once, where it is declared, against what the other side inherits", () => {
    const found = Differences.all(pair)
    expect(found.betaOnly.map(({ path }) => path)).toEqual(
      ["base/etag", "line/gift", "step/days"].map((path) => `acme.shop.${path}`)
    )
    expect(Differences.totals(pair, found)).toEqual({
      betaOnlyEnumMembersInSharedEnums: 2,
      betaOnlyNavigationOnSharedTypes: 1,
      betaOnlyStructuralOnSharedTypes: 3,
      complexTypes_beta: 3,
      complexTypes_betaOnly: 2,
      complexTypes_v1: 1,
      complexTypes_v1Only: 0,
      entityTypes_beta: 2,
      entityTypes_betaOnly: 0,
      entityTypes_v1: 3,
      entityTypes_v1Only: 1,
      enumMembersInBetaOnlyEnums: 3,
      enumTypes_beta: 2,
      enumTypes_betaOnly: 1,
      enumTypes_v1: 1,
      enumTypes_v1Only: 0,
      propertiesDeclaredOnBetaOnlyTypes: 2,
      typeDiffersOnSharedTypes: 1,
      v1OnlyEnumMembersInSharedEnums: 1,
      v1OnlyPropertiesOnSharedTypes: 3
    })
  })

  test("lists all of a type that only beta has", () => {
    expect(Differences.from(pair, "acme.shop.gift")).toMatchObject({
      betaOnlyTypes: [{ name: "acme.shop.gift", kind: "complex" }],
      betaOnly: [{ path: "note" }],
      betaOnlyNavigation: [{ path: "for" }]
    })
  })

  test("refuses a type whose paths multiply without end", () => {
    const wide = model(
      times(40, (n) =>
        complex(
          `t${n}`,
          times(9, (p) => property(`p${p}`, `s.t${n + 1}`))
        )
      )
    )
    expect(() => Differences.from({ v1: Odata.describe(wide), beta: Odata.describe(wide) }, "acme.shop.t0")).toThrow(
      "which is the limit"
    )
  })
})

describe.concurrent("the command", () => {
  const files = [saved("v1.xml", csdl(v1)), saved("beta.xml", csdl(beta))] as const

  test("shows the paths from one type", async () => {
    expect((await plansafe(["stages", ...files, "--type", "Order"])).stdout).toBe(`acme.shop.order

Beta-only properties (2)
  etag          Edm.String
  lines[].gift  acme.shop.gift

Beta-only navigation properties (1)
  next  acme.shop.order

Beta-only enum members (2)
  state  held, Lost

Properties whose type differs (1)
  total  Edm.Int32 in v1, Edm.Int64 in beta

V1-only properties (1)
  old  Edm.String

V1-only navigation properties (1)
  former  acme.shop.order

V1-only enum members (1)
  state  lost
`)
  })

  test("sends large JSON whole through a pipe", async () => {
    const many = saved("many.xml", csdl(times(9000, (n) => entity(`t${n}`))))
    expect(JSON.parse((await plansafe(["stages", files[0], many, "--json"])).stdout).betaOnlyTypes).toHaveLength(9000)
  })

  const twice = saved("twice.xml", edmx(schema(entity("order"), 'Namespace="other"')))
  test.each([
    [[files[0], "nowhere.xml"], "nowhere.xml: there is no such file."],
    [[...files, "--type", "ord"], 'neither file has a type named "ord". Similar names: acme.shop.order.'],
    [[files[0], twice, "--type", "order"], '"order" could be other.order, acme.shop.order. Give --type the full name.']
  ])("fails in one line (%#)", async (args, problem) => {
    expect(await plansafe(["stages", ...args])).toEqual({ code: 1, stdout: "", stderr: `error: ${problem}\n` })
  })
})

withShared("Microsoft Graph's metadata", (shared) => {
  const read = (name: string) =>
    DescriptionFiles.read(shared.path(`graph/${name}/v1.0.xml`), shared.path(`graph/${name}/beta.xml`))

  test("the 2021 pair gives the recorded totals and paths", async () => {
    type Lists = Record<string, Array<{ path: string }>>
    const diff = shared.json<{ totals: object; resources: Record<string, Lists> }>("graph/public-2021-07-13/diff.json")
    const graph = await read("public-2021-07-13")
    expect(Differences.totals(graph, Differences.all(graph))).toEqual(diff.totals)
    for (const [name, recorded] of Object.entries(diff.resources)) {
      const { betaOnlyTypes, v1OnlyTypes, ...lists } = Differences.from(graph, `microsoft.graph.${name}`)
      expect([...betaOnlyTypes, ...v1OnlyTypes]).toEqual([])
      for (const [list, found] of Object.entries(lists))
        expect(found.map(({ path }) => path).sort()).toEqual(recorded[list]?.map(({ path }) => path).sort())
    }
  })

  test("the ussec pair is read without a warning", async () => {
    const { v1, beta } = await read("ussec-2026-08-04")
    expect([v1.types.size, beta.types.size, ...v1.warnings, ...beta.warnings]).toEqual([1646, 2318])
  })
})
