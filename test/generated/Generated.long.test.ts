import { test } from "vitest"
import { eachCli, everything } from "../support/Programs.ts"
import { batches, run } from "./Cases.ts"

eachCli("generated cases", (cli) => {
  test.concurrent.for(batches(everything ? 300 : 50))(
    "$name go through create, update and an empty plan",
    async ({ seeds }, { expect }) => {
      const { failures, actions } = await run(seeds, cli)
      expect(failures.length, failures.join("\n\n")).toBe(0)
      if (seeds.length > 1) expect(actions).toContain("update")
    }
  )
})
