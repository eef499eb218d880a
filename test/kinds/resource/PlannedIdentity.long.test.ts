import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import { needs } from "../../support/Programs.ts"

needs(["terraform-1.15"], "an identity that is unknown at plan", (cli) => {
  test("leaves the plan of a create and of a replacement whole, and reaches state", async () => {
    const disk = Resource.make(
      "disk",
      { id: Attribute.computed(Schema.String), name: Attribute.required(Schema.String, { replace: true }) },
      {
        identity: ["id", "name"],
        create: ({ name }) => ({ id: `id-${name}` }),
        read: (state) => state,
        delete: () => {}
      }
    )
    await using harness = await Harness.open(Provider.make("lab", { resources: [disk] }), { cli })
    const created = await harness.apply({ resources: { "lab_disk.a": { name: "a" }, "lab_disk.b": { name: "b" } } })
    expect(created.changes).toEqual({ "lab_disk.a": "create", "lab_disk.b": "create" })
    const replaced = await harness.apply({ resources: { "lab_disk.a": { name: later("c") } } })
    expect(replaced.changes).toEqual({ "lab_disk.a": "replace", "lab_disk.b": "delete" })
    expect(harness.state()["lab_disk.a"]?.identity).toEqual({ id: "id-c", name: "c" })
  })
})
