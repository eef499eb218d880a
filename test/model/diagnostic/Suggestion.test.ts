import { expect, test } from "vitest"
import { nearest } from "../../../src/model/diagnostic/Suggestion.ts"

const names = ["name", "names", "tenant_id", "client_id"]

test.each([
  ["nmae", "name"],
  ["namess", "names"],
  ["TENANTID", "tenant_id"],
  ["client", "client_id"],
  ["ten", "tenant_id"]
])("%s suggests %s", (given, meant) => {
  expect(nearest(given, names)).toBe(meant)
})

test.each(["zzzzzzzzzz", "z", "nxyz", "region"])("%j is too far from every name", (given) => {
  expect(nearest(given, names)).toBeUndefined()
})
