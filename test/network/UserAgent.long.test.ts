import { expect, test } from "vitest"
import { libraryVersion } from "../../src/config/Release.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { built } from "../support/Build.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import { oneCli } from "../support/Programs.ts"

oneCli("User-Agent", (cli) => {
  test("names the CLI's version, plansafe's and the provider", async () => {
    const agents = new Set<string | undefined>()
    await using server = await Loopback.serve(({ headers }, response) => {
      agents.add(headers["user-agent"])
      response.end()
    })
    await using workspace = await Workspace.make({ cli, providers: { shop: await built("test/network/Logging.ts") } })
    workspace.write(`provider "shop" {\nurl = "${server.url}"\n}\nresource "shop_store" "a" {}\n`)
    const { code, output } = await workspace.run(["apply", "-auto-approve"], { env: { TF_APPEND_USER_AGENT: "ci/7" } })
    expect(code, output).toBe(0)
    const [version] = /\d+\.\d+\.\d+/.exec((await workspace.run(["version"])).output) ?? []
    expect([...agents].map((agent) => agent?.replace(/shop\/\S+/, "shop"))).toEqual([
      `Terraform/${version} (+https://www.terraform.io) plansafe/${libraryVersion} terraform-provider-shop ci/7`
    ])
  })
})
