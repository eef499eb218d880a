/** The steps that every generated type must pass on a real server. */
import type { Harness, Scenario } from "plansafe/testing"
import { expect } from "vitest"

type Body = Readonly<Record<string, unknown>>

export interface Case {
  readonly made: Body
  /** Laid over `made`. */
  readonly changed: Body
  /** Laid over that, with undefined for what is removed. */
  readonly removed: Body
}

export interface Judge {
  /** The object as the server has it, asked for without the provider. Null if it is gone. */
  read(state: Body): Promise<unknown>
  importId(state: Body): string
}

/** After each apply, a scenario demands an empty plan. Here the server's object must also differ from the one before. */
export const steps = (
  address: string,
  provider: Body,
  { made, changed, removed }: Case,
  judge: Judge
): ReadonlyArray<Scenario.Step> => {
  let [state, held]: [Body, unknown] = [{}, null]
  const imports: Record<string, string> = {}
  const step = (name: string, body: Body, change: string) => ({
    name,
    provider,
    resources: { [address]: JSON.parse(JSON.stringify(body)) },
    expect: { changes: { [address]: change } },
    after: async (_: unknown, harness: Harness.Harness) => {
      state = harness.state()[address]?.attributes ?? {}
      imports[address] = judge.importId(state)
      const now = await judge.read(state)
      expect(now).not.toBeNull()
      expect(now).not.toEqual(held)
      held = now
    }
  })
  const last = step("a property is removed", { ...made, ...changed, ...removed }, "update")
  return [
    step("create", made, "create"),
    step("update", { ...made, ...changed }, "update"),
    last,
    { name: "import", provider, resources: last.resources, expect: { changes: {} }, verifyImport: imports },
    { name: "destroy", provider, resources: {}, after: async () => expect(await judge.read(state)).toBeNull() }
  ] as ReadonlyArray<Scenario.Step>
}
