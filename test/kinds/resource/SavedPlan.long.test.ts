import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { expect, test } from "vitest"
import { launch } from "../../../src/provider/Launch.ts"
import * as Attached from "../../../src/testing/Attached.ts"
import { namespace, Workspace } from "../../../src/testing/Workspace.ts"
import { oneCli } from "../../support/Programs.ts"
import { home, make, said } from "./Registry.ts"
import { cases } from "./SavedPlanCases.ts"

oneCli("a saved plan", cases)

/** The harness writes no `lifecycle` block, so these cases write their own HCL. */
const start = async (cli: string) => {
  const registry = make()
  const workspace = await Workspace.make({ cli, providers: {} })
  const source = `${namespace}/reg`
  workspace.write(
    JSON.stringify({ terraform: { required_providers: { reg: { source } } } }),
    "required_providers.tf.json"
  )
  const run = (env: Record<string, string>, command: string, ...args: ReadonlyArray<string>) =>
    Attached.during(
      source,
      Effect.provideService(launch(registry.provider), Host.Environment, { REG_URL: home, ...env }),
      (TF_REATTACH_PROVIDERS) => workspace.run([command, "-json", ...args], { env: { TF_REATTACH_PROVIDERS } })
    )
  const write = (type: string, body: string, lifecycle = "") =>
    workspace.write(`resource "${type}" "a" {\n${body}\nlifecycle {\n${lifecycle}\n}\n}\n`)
  return { ...registry, run, write, [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose]() }
}

oneCli("a lifecycle block", (cli) => {
  test.each(["reg_either", "reg_firm"])(
    "ignore_changes = all plans no change for the alternatives of %s",
    async (type) => {
      await using registry = await start(cli)
      const { run, write } = registry
      write(type, 'alias = "x"', "ignore_changes = all")
      expect(said(await run({}, "apply", "-auto-approve"))).toBe("")
      expect(await run({}, "plan")).toMatchObject({ diagnostics: [], changes: {} })
      write(type, 'alias = "x"', "ignore_changes = [serial, alias]")
      expect(await run({}, "plan")).toMatchObject({ diagnostics: [], changes: {} })
    }
  )

  test("a gated property that only ignore_changes holds gets an error that says so", async () => {
    await using registry = await start(cli)
    const { run, write } = registry
    write("reg_item", 'tint = "red"')
    await run({ REG_BETA: "true" }, "apply", "-auto-approve")
    write("reg_item", "", "ignore_changes = [tint]")
    expect(said(await run({}, "plan"))).toContain("ignore_changes")
    write("reg_item", 'tint = "blue"')
    expect(said(await run({}, "plan"))).toMatch(/^tint needs beta features(?!.*ignore_changes)/)
  })

  test("with create_before_destroy, a saved replacement writes nothing under another gate or target", async () => {
    await using registry = await start(cli)
    const { run, write, log, objects } = registry
    write("reg_item", 'name = "a"')
    await run({}, "apply", "-auto-approve")
    write("reg_item", 'name = "b"\ntint = "red"', "create_before_destroy = true")
    const beta = { REG_BETA: "true" }
    for (const env of [{}, { ...beta, REG_URL: "https://b.invalid", REG_ACCEPT_TARGET_CHANGE: "https://b.invalid" }]) {
      await run(beta, "plan", "-out=saved")
      log.length = 0
      expect([(await run(env, "apply", "saved")).code, log]).toEqual([1, []])
    }
    expect(said(await run(beta, "apply", "-auto-approve"))).toBe("")
    expect([...objects.keys()]).toEqual([`${home}/2`])
  })
})
