import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource } from "plansafe"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"

test("what a delete notes before it fails reaches the next attempt", async () => {
  const seen: Array<string | undefined> = []
  const thing = Resource.make(
    "thing",
    { name: Attribute.required(Schema.String, { replace: true }) },
    {
      create: () => ({}),
      read: (state: object) => state,
      delete: (_, { privateData }) => {
        seen.push(privateData.get("job"))
        privateData.set("job", "7")
        if (seen.length === 1) throw new Error("The job is still running.")
      }
    }
  )
  await using harness = await Harness.open(Provider.make("demo", { resources: [thing] }))
  await harness.apply({ resources: { "demo_thing.a": { name: "a" } } })
  expect([(await harness.apply({})).ok, (await harness.apply({})).ok]).toEqual([false, true])
  expect(seen).toEqual([undefined, "7"])
})
