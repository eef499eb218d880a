import { expect, test } from "vitest"
import { Workspace } from "../../src/testing/Workspace.ts"
import { runtimes } from "../support/Build.ts"
import { oneCli } from "../support/Programs.ts"

const harmless = [
  "fine",
  "console.log",
  "stdout.write",
  "writeSync",
  "child",
  "timer throws",
  "timer throws no Error",
  "stray rejection"
]
const failing = {
  throws: "thrown",
  "throws a string": "just text",
  "throws undefined": "undefined",
  "throws a bare object": "an error with no message",
  rejects: "rejected",
  dies: "died",
  "interrupts itself": "interrupt",
  overflows: "Maximum call stack size exceeded"
}
const endless = ["never settles", "cannot be interrupted", "ignores its signal"]

const things = (name: string, modes: ReadonlyArray<string>, more = "") => `resource "unruly_thing" "${name}" {
  for_each = toset(${JSON.stringify(modes)})
  mode     = each.key
  ${more}
}
`

const at = (name: string, mode: string) => `unruly_thing.${name}["${mode}"]`

oneCli("handlers that misbehave", (cli) => {
  test.each(runtimes)(
    "each give a diagnostic or do no harm, in one apply that records every object: %s",
    async (_, make) => {
      const providers = { unruly: await make("test/reliability/UnrulyProvider.ts") }
      await using workspace = await Workspace.make({ cli, providers })
      workspace.write(
        things("harmless", harmless) +
          things("failing", Object.keys(failing)) +
          things("endless", endless, `timeouts { create = "200ms" }`) +
          things("last", ["fine"], "depends_on = [unruly_thing.harmless]")
      )
      const { code, diagnostics, output } = await workspace.apply()

      const errors = [
        ...Object.entries(failing).map(([mode, text]) => [at("failing", mode), text] as const),
        ...endless.map((mode) => [at("endless", mode), "It timed out after 200ms."] as const)
      ]
      expect(Object.fromEntries(diagnostics.map((one) => [one.address, `${one.summary}: ${one.detail}`]))).toEqual(
        Object.fromEntries(
          errors.map(([address, text]) => [address, expect.stringMatching(`^Cannot create unruly_thing: .*${text}`)])
        )
      )
      expect(code).toBe(1)
      expect(output).not.toMatch(/xxxx|terraform-provider-unruly:\d|\$bunfs/)

      const saved = Object.entries(workspace.state())
      expect(Object.fromEntries(saved.map(([address, { tainted }]) => [address, tainted]))).toEqual({
        ...Object.fromEntries(harmless.map((mode) => [at("harmless", mode), false])),
        ...Object.fromEntries(errors.map(([address]) => [address, true])),
        [at("last", "fine")]: false
      })
      for (const [, { attributes }] of saved) expect(attributes.id).toBe(attributes.mode)
    }
  )
})
