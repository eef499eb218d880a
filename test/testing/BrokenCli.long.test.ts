import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import { scratch } from "../support/Build.ts"
import { needs } from "../support/Programs.ts"
import { a, make, messageOf } from "./ScenarioCases.ts"

needs(["tofu-1.11"], "a scenario fails", (real) => {
  /** The CLI, except that the command lines which match `pattern` run `instead`. */
  const broken = (pattern: string, instead: string) => {
    const path = join(scratch(), "cli")
    writeFileSync(path, `#!/bin/sh\ncase "$*" in ${pattern}) ${instead};; esac\nexec "${real}" "$@"\n`, { mode: 0o755 })
    return path
  }
  const fails = "echo out of order >&2; exit 1"
  const step = { resources: { [a]: { name: "a" } } }

  // The step makes plans 1 and 2, and the destroy plan 3.
  test.concurrent.each([
    ["a plan that no check reads cannot be shown", "show*plan-1", fails, /cannot show it.*out of order/s],
    ["a plan is shown as nothing", "show*plan-1", "exit 0", /cannot show it/],
    ["the empty plan after a step cannot be shown", "show*plan-2", fails, /cannot show it.*out of order/s],
    ["an apply ends badly with no diagnostic", "apply*", fails, /ended with code 1:\nout of order/]
  ])("when %s", async (_, pattern, instead, message) => {
    expect(await messageOf(Scenario.run(make().provider, [step], { cli: broken(pattern, instead) }))).toMatch(message)
  })

  test.concurrent("when the destroy's plan cannot be shown, though a second try leaves nothing behind", async () => {
    const { provider, objects } = make()
    const run = Scenario.run(provider, [{ ...step, applyEnv: {} }], { cli: broken("show*plan-3", fails) })
    expect(await messageOf(run)).toMatch(/^The destroy after the last step.*cannot show it/s)
    expect(objects.size).toBe(0)
  })
})
