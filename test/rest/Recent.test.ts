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

test("so it is when no one value tells the items apart", () => {
  const flags = (bits: number) =>
    Object.fromEntries([...Array(12).keys()].map((at) => [`f${at}`, !!((bits >> at) & 1)]))
  const written = Array.from({ length: 4000 }, (_, index) => flags(index))
  const recent = new Recent(1000)
  recent.changed(["lists", "1"], { written }, 0)
  const isStale = (read: unknown) => recent.isStale(["lists", "1"], { written: read }, 1)
  expect([isStale(written.toReversed()), isStale(written.with(3999, flags(4001)))]).toEqual([false, true])
})
