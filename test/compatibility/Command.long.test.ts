/** Scripts read the JSON of the `plansafe` command. Today's must print as much as the first release's did. */
import { expect, test } from "vitest"
import { plansafe } from "../support/Build.ts"
import { read, stored } from "./Releases.ts"

/** Sentences for people, which a release may reword. */
const prose = new Set(["reason", "summary", "detail", "lookedIn"])

/** Matches `recorded` with any keys and list entries added, and its prose reworded. */
const atLeast = (recorded: unknown): unknown => {
  if (Array.isArray(recorded)) return expect.arrayContaining(recorded.map(atLeast))
  if (typeof recorded !== "object" || recorded === null) return recorded
  const entries = Object.entries(recorded).map(([key, value]) => [
    key,
    prose.has(key) ? expect.any(Array.isArray(value) ? Array : String) : atLeast(value)
  ])
  return expect.objectContaining(Object.fromEntries(entries))
}

const explain = "explain ../../../providers/Zoo.ts --json"

test.concurrent.each([
  ["explain.json", 0, `${explain} --set region=eu --set token=s3cret --unknown use_beta --unknown client_id`],
  ["explain-refused.json", 1, `${explain} --set use_cli=true --set stable_only=true --set retries=11`],
  ["stages.json", 0, "stages v1.xml beta.xml --json"],
  ["stages-type.json", 0, "stages v1.xml beta.xml --json --type enclosure"]
])("the command still prints at least %s", async (file, code, line) => {
  const ran = await plansafe(line.split(" "), stored("v0.1/command"))
  expect(JSON.parse(ran.stdout)).toEqual(atLeast(JSON.parse(read("v0.1/command", file))))
  expect(ran.code).toBe(code)
})
