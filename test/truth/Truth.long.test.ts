/** With the 100 of `Truth.test.ts`, which says what they check, these are 2,000 different cases. */
import { expect, test } from "vitest"
import { needs } from "../support/Programs.ts"
import * as Batch from "./Batch.ts"
import * as Faults from "./Faults.ts"

const met = new Set<string>()

const check = (title: string, seeds: ReadonlyArray<number>, options: Batch.Options): void => {
  const size = options.kit ? 60 : 200
  for (let at = 0; at < seeds.length; at += size) {
    const some = seeds.slice(at, at + size)
    test(`the service, the configuration and state agree ${title}, for seeds ${some[0]} to ${some.at(-1)}`, async () => {
      const { failures, events } = await Batch.run(some, options)
      expect(failures.length, failures.slice(0, 3).join("\n\n")).toBe(0)
      for (const event of events) met.add(event)
    })
  }
}

check("with handlers that are written by hand", Batch.seeds(100, 1600), {})
test("those cases have met every kind of fault", () =>
  expect([...met]).toEqual(expect.arrayContaining(Object.keys(Faults.kinds))))
check("through the REST kit", Batch.seeds(1700, 240), { kit: true })

needs(["terraform-1.15"], "under Terraform 1.15", (cli) =>
  check("through the REST kit", Batch.seeds(1940, 30), { cli, kit: true })
)
needs(["tofu-1.11"], "under OpenTofu 1.11", (cli) =>
  check("with handlers that are written by hand", Batch.seeds(1970, 30), { cli })
)
