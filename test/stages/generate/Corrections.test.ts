import { expect, test } from "vitest"
import { collection, object, openApi, ref, string, widgets } from "../Documents.ts"
import { fieldsOf, filesIn, init, stable } from "./Widgets.ts"

test.each<[object, string]>([
  [
    { schemas: { Widget: { tiers: { default: "free" } } } },
    "Widget.tiers: the schema has no such property. Did you mean tier?"
  ],
  [{ schemas: { Gadget: { tier: { omit: true } } } }, "no generated type has the schema Gadget"],
  [{ schemas: { Widget: { tier: { default: [] } } } }, "the default of Widget.tier does not fit"],
  [
    { schemas: { Widget: { tier: { replaces: true } } } },
    "schemas.Widget.tier.replaces is not an option. Did you mean replace?"
  ],
  [{ schemas: { Widget: { tier: { set: 1 } } } }, "schemas.Widget.tier.set: Expected boolean"],
  [{ schemas: { Widget: { tier: { name: "name" } } } }, "tier and name of Widget would both be named name"],
  [{ types: { gadget: { from: "/gadgets/{id}" } } }, "gadget is from /gadgets/{id}, which neither description"],
  [{ types: { "../a": { from: "/widgets/{id}" } } }, "cannot name a resource"],
  [{ types: { widget: { from: "/widgets/{id}", key: "slug" } } }, "no property is known to give {id}"]
])("a correction that does not apply is an error, and nothing is written (%#)", async (changes, problem) => {
  const { folder, generate } = await init(stable)
  const first = filesIn(folder)
  await expect(generate(changes)).rejects.toThrow(problem)
  expect(filesIn(folder)).toEqual(first)
})

test("one correction serves every type with its schema", async () => {
  const holder = object({ id: { ...string, readOnly: true }, size: ref("Size") })
  const paths = { ...collection("/boxes", holder), ...collection("/policies", holder) }
  const project = await init(openApi({ Size: object({ unit: string }) }, paths))
  await project.generate({ schemas: { Size: { unit: { default: "cm" } } } })
  const texts = filesIn(project.folder).filter(([, text]) => text?.includes('default: "cm"'))
  expect(texts.map(([file]) => file).sort()).toEqual(["resources/box.ts", "resources/policy.ts"])
})

test("a correction of a base serves what inherits from it, unless that has its own", async () => {
  const Base = object({ id: { ...string, readOnly: true }, zone: string, tier: string })
  const schemas = { Base, Widget: { allOf: [ref("Base"), object({ name: string })] } }
  const project = await init(openApi(schemas, collection("/widgets", ref("Widget"))))
  await project.generate({
    schemas: { Base: { zone: { default: "a" }, tier: { default: "a" } }, Widget: { tier: { default: "b" } } }
  })
  expect(await fieldsOf(project)).toMatchObject({ zone: { fallback: "a" }, tier: { fallback: "b" } })
})

test("the correction echo sends an element's id back", async () => {
  const project = await init(
    widgets({ parts: { type: "array", items: object({ id: { ...string, readOnly: true }, size: string }) } })
  )
  await project.generate({ schemas: { "Widget.parts": { id: { echo: true } } } })
  expect(filesIn(project.folder).join()).toContain("parts: { names: { id: { echo: true } } }")
})
