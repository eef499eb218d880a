import { basename } from "node:path"
import { Harness, later } from "plansafe/testing"
import { expect, test } from "vitest"
import Farm, { barns } from "../compatibility/providers/Farm.ts"
import { fillServices, read } from "../compatibility/Releases.ts"
import { farm } from "../compatibility/stored/64d577d/configuration.ts"
import { oneCli } from "../support/Programs.ts"
import { said } from "./Bank.ts"
import { main } from "./TargetCases.ts"

oneCli("the target", (cli) => {
  main(cli)

  test("state from before its host was a target gains it, and until then is not written under an unknown one", async () => {
    await fillServices()
    const files = { "terraform.tfstate": read("64d577d/farm", `${basename(cli)}.tfstate`) }
    await using harness = await Harness.open(Farm, { cli, files })
    const before = structuredClone(barns)
    const on = (host: unknown) => ({ ...farm, provider: { ...farm.provider, host } })
    const [[address = "", body = {}] = []] = Object.entries(farm.resources)
    const refused = await harness.apply({
      ...on(later("other.test")),
      resources: { [address]: { ...body, note: "new" } }
    })
    const errors = said(refused).match(/^Cannot tell where this farm_barn lives/gm)
    expect([errors?.length, barns]).toEqual([Object.keys(farm.resources).length, before])

    expect(await harness.apply(farm)).toMatchObject({ diagnostics: [], changes: {} })
    expect(said(await harness.plan(on("other.test")))).toContain("host changed")
  })
})
