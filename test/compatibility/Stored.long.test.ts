import { basename } from "node:path"
import { Harness } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import { Workspace } from "../../src/testing/Workspace.ts"
import { built } from "../support/Build.ts"
import { eachCli, inMirror, needs } from "../support/Programs.ts"
import { fillServices, read, states } from "./Releases.ts"
import { random } from "./stored/64d577d/configuration.ts"

beforeAll(fillServices)

eachCli("stored state", (cli) => {
  const stateIn = (folder: string) => read(folder, `${basename(cli)}.tfstate`)

  test.each(states)("in $folder opens with an empty plan", async ({ folder, provider, configuration }) => {
    await using harness = await Harness.open(provider, { cli, files: { "terraform.tfstate": stateIn(folder) } })
    const { ok, changes, prior } = await harness.plan(configuration)
    expect([ok, changes]).toEqual([true, {}])
    expect(Object.keys(prior).sort()).toEqual(Object.keys(configuration.resources).sort())
  })

  needs(["provider-random"], "of a wrapper", (mirror) => {
    test("opens with an empty plan, and is still tied to its target", async () => {
      const providers = { random: await built("test/compatibility/providers/Random.ts", inMirror(mirror)) }
      await using workspace = await Workspace.make({ cli, providers, env: random.env })
      workspace.write(random.text)
      workspace.write(stateIn("64d577d/random"), "terraform.tfstate")
      const { code, diagnostics, changes } = await workspace.plan()
      expect([code, diagnostics, changes]).toEqual([0, [], {}])
      const elsewhere = await workspace.plan({ env: { RANDOM_REALM: "south" } })
      expect(elsewhere.diagnostics.map(({ summary }) => summary)).toEqual(["realm changed", "realm changed"])
    })
  })
})
