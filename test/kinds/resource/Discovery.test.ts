/** An import and a list have no configuration to say which nested objects there are. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, ListResource, Provider, Resource } from "plansafe"
import { type Body, Harness, Scenario } from "plansafe/testing"
import { describe, expect, test } from "vitest"
import { it } from "./Shapes.ts"

const members = {
  name: Attribute.optionalComputed(Schema.String, { replace: true }),
  namespace: Attribute.optional(Schema.String, { default: "default", replace: true }),
  uid: Attribute.computed(Schema.String)
}

const serving = (metadata: Fields[string], held: Body, how: unknown = "id") => {
  const found = { id: "1", metadata: held }
  const disk = Resource.make("disk", { id: Attribute.computed(Schema.String), metadata }, {
    import: how,
    identity: { attributes: { name: "metadata.name" } },
    create: () => found,
    read: () => found,
    update: () => found,
    delete: () => {}
  } as never)
  return Provider.make("lab", {
    resources: [disk],
    listResources: [ListResource.make("disk", {}, { of: {}, list: () => [found] } as never)]
  })
}

describe.each<[string, Fields[string]]>([
  ["a required block", Block.one(members, { required: true })],
  ["an optional block", Block.single(members)],
  ["a nested attribute", Attribute.optional(Attribute.object(members))]
])("%s whose members are optionalComputed or at their default", (_, metadata) => {
  const held = { name: "a", namespace: "default", uid: "u" }

  test.each(["id", () => ({ id: "1", metadata: { name: "a", namespace: "default" } })])("is imported (%#)", (how) =>
    Scenario.run(serving(metadata, held, how), [
      {
        import: { [it]: "1" },
        resources: { [it]: { metadata: { name: "a" } } },
        expect: { changes: { [it]: "import" }, state: { [it]: { metadata: held } } }
      }
    ])
  )

  test("is listed", async () => {
    await using harness = await Harness.open(serving(metadata, held))
    expect(await harness.list("lab_disk", {})).toMatchObject({ ok: true, found: [{ identity: { name: "a" } }] })
  })
})

test("a block in which only the service sets anything is not imported", () =>
  Scenario.run(serving(Block.single({ name: Attribute.optional(Schema.String), uid: members.uid }), { uid: "u" }), [
    { import: { [it]: "1" }, resources: { [it]: {} }, expect: { changes: { [it]: "import" } } }
  ]))
