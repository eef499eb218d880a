import { expect, test } from "vitest"
import { Recent } from "../../src/rest/client/Recent.ts"

test("a long array that comes back reordered and with defaults is not stale, and one with an old item is", () => {
  const written = Array.from({ length: 9000 }, (_, port) => ({ port, protocol: "tcp", note: "" }))
  const read = written.map(({ note: _, ...rule }) => ({ ...rule, enabled: true })).reverse()
  const recent = new Recent(1000)
  recent.changed(["lists", "1"], { rules: written }, 0)
  expect(recent.isStale(["lists", "1"], { rules: read }, 1)).toBe(false)
  expect(
    recent.isStale(["lists", "1"], { rules: read.with(0, { port: 8999, protocol: "udp", enabled: true }) }, 1)
  ).toBe(true)
})
