import { Scenario } from "plansafe/testing"
import { expect, onTestFinished, test, vi } from "vitest"
import { a, make, messageOf } from "./ScenarioCases.ts"

test.each([
  ["never finds the object", () => null, /does not exist/],
  ["leaves out an attribute", ({ id }: { id: string }) => ({ id, name: "a" }), /did not keep note/]
])("a read that %s fails a scenario in process without the real wait", async (_, read, message) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date", "hrtime", "performance"] })
  onTestFinished(() => void vi.useRealTimers())
  const started = Date.now()
  let said: string | undefined
  void messageOf(Scenario.run(make({ read }).provider, [{ resources: { [a]: { name: "a", note: "n" } } }])).then(
    (text) => {
      said = text
    }
  )
  while (said === undefined) await vi.advanceTimersByTimeAsync(10)
  expect(said).toMatch(message)
  // The create waits, and so may the refresh of the clean-up.
  expect(Date.now() - started).toBeLessThan(2500)
})
