import { expect, test } from "vitest"
import * as AzureAd from "../../support/AzureAd.ts"
import { oneCli } from "../../support/Programs.ts"
import { optIn, type Sent, start } from "./Tenant.ts"
import { type Life, lives } from "./Types.ts"

const each = <A>(part: (life: Life) => A) => Object.fromEntries(lives.map((life) => [life.address, part(life)]))
const sorted = (sent: ReadonlyArray<Sent>) => sent.toSorted((a, b) => `${a}`.localeCompare(`${b}`))
const all = (part: (life: Life) => ReadonlyArray<Sent> | string) => sorted(lives.flatMap(part))

const isBlock = (value: unknown): value is object => typeof value === "object" && !Array.isArray(value)
const hcl = (body: object): string =>
  Object.entries(body)
    .map(([name, value]) => (isBlock(value) ? `${name} {\n${hcl(value)}\n}` : `${name} = ${JSON.stringify(value)}`))
    .join("\n")

const providers = `
provider "azuread" {
  use_beta_features = true
}
provider "azuread" {
  alias             = "other"
  use_beta_features = true
}
`
const resources = (more = "") =>
  lives
    .map(({ address, second }) => `resource "${address.replace(".", '" "')}" {\n${more}\n${hcl(second)}\n}\n`)
    .join("")

oneCli("every type of the azuread example", (cli) => {
  test("is created, refreshed, updated, imported and destroyed", async () => {
    await using tenant = await start(cli)
    const first = { provider: optIn, resources: each((life) => life.first) }
    const second = { provider: optIn, resources: each((life) => life.second) }
    expect(sorted((await tenant.apply(first)).sent)).toEqual(all((life) => life.create))
    expect((await tenant.harness.plan(first)).changes).toEqual({})
    expect(sorted(tenant.sent())).toEqual(all((life) => life.refresh))
    const updated = await tenant.apply(second)
    expect([updated.changes, sorted(updated.sent)]).toEqual([each(() => "update"), all((life) => life.update)])

    await using azure = await AzureAd.start(cli)
    const { graph, workspace } = azure
    for (const collection of new Set(lives.map((life) => life.collection)))
      for (const object of tenant.graph.objects(collection)) graph.seed(collection, object)
    const id = (address: string) => `${tenant.attributes(address)?.id}`
    const passing = async (run: ReturnType<typeof workspace.plan>) => {
      const { code, output, changes } = await run
      expect(code, output).toBe(0)
      return changes
    }
    const imported = () => each(({ address }) => workspace.state()[address]?.attributes.id)

    const blocks = lives.map(({ address }) => `import {\nto = ${address}\nid = "${id(address)}"\n}\n`)
    workspace.write(providers + resources() + blocks.join(""))
    await passing(workspace.apply())
    expect(imported()).toEqual(each(({ address }) => id(address)))

    workspace.write(providers + resources())
    await passing(workspace.run(["state", "rm", ...lives.map(({ address }) => address)]))
    for (const { address, collection } of lives)
      await passing(workspace.run(["import", address, `/${collection}/${id(address)}`]))
    expect(imported()).toEqual(each(({ address }) => id(address)))

    workspace.write(providers + resources("provider = azuread.other"))
    expect(await passing(workspace.apply())).toEqual({})
    expect(AzureAd.writes(azure.sent())).toEqual([])

    expect(sorted((await tenant.apply(second, { destroy: true })).sent)).toEqual(all((life) => life.destroy))
  })
})
