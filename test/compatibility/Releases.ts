import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Harness } from "plansafe/testing"
import { expect } from "vitest"
import Farm, { barns } from "./providers/Farm.ts"
import Zoo from "./providers/Zoo.ts"
import { objects } from "./providers/ZooConfig.ts"
import { farm, zoo } from "./stored/64d577d/configuration.ts"
import { configuration } from "./stored/v0.1/configuration.ts"

export const stored = (...path: ReadonlyArray<string>) => join(import.meta.dirname, "stored", ...path)
export const read = (...path: ReadonlyArray<string>) => readFileSync(stored(...path), "utf8")

/** Each folder that has state files, with today's provider for them. */
export const states = [
  { folder: "v0.1", provider: Zoo, configuration },
  { folder: "64d577d/zoo", provider: Zoo, configuration: zoo },
  { folder: "64d577d/farm", provider: Farm, configuration: farm }
]

/** Gives the services the objects that the state files describe, and no others. */
export const fillServices = async () => {
  objects.clear()
  barns.clear()
  for (const { provider, configuration } of states.slice(1)) {
    await using harness = await Harness.open(provider)
    expect(await harness.apply(configuration)).toMatchObject({ ok: true })
  }
}
