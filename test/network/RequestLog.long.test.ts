import { expect, test } from "vitest"
import { Workspace } from "../../src/testing/Workspace.ts"
import * as AzureAd from "../support/AzureAd.ts"
import { runtimes } from "../support/Build.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import { needs, oneCli } from "../support/Programs.ts"

const env = { TF_LOG_PROVIDER: "DEBUG" }
const requests = (output: string) => output.split("\n").filter((line) => line.includes("HTTP request: "))

oneCli("the log of requests", (cli) => {
  test.each(runtimes)("has each request of a parallel apply under its own labels: %s", async (_, make) => {
    let received = 0
    await using server = await Loopback.serve((_, response) => {
      received++
      response.end()
    })
    await using workspace = await Workspace.make({ cli, providers: { shop: await make("test/network/Logging.ts") } })
    const three = (type: string, body: string) => `resource "shop_${type}" "a" {\ncount = 3\n${body}\n}\n`
    workspace.write(
      `provider "shop" {\nurl = "${server.url}"\nuse_beta = true\n}\n` +
        `${three("store", 'risk = "a"')}${three("policy", "")}${three("coupon", "")}`
    )
    const { code, output } = await workspace.run(["apply", "-auto-approve", "-no-color"], { env })
    expect(code, output).toBe(0)
    expect(requests(output)).toHaveLength(received)
    const handlers = requests(output).filter((line) => !line.includes("/sign-in"))
    expect(handlers.filter((line) => line.includes(" gate=beta "))).toHaveLength(12)
    for (const line of handlers)
      expect(line).toMatch(
        /\[DEBUG\].* type=(\S+) operation=(\w+) gate=(\w+) method=GET url=\S+\/\3\/\1\/\2 status=200 /
      )
  })
})

needs(["tofu-1.11"], "the log of the azuread example", (cli) => {
  test("has every request that Graph got, a batch too, under the gate of its version", async () => {
    await using azure = await AzureAd.start(cli, { env: { ...env, AAD_USE_BETA_FEATURES: "true" } })
    azure.workspace.write(`resource "azuread_service_principal" "a" {
      count             = 6
      client_id         = azuread_application.a[count.index].client_id
      saml_metadata_url = "https://example.com/path"
    }
    resource "azuread_application" "a" {
      count        = 6
      display_name = "a\${count.index}"
    }`)
    let log = ""
    for (const command of [["apply", "-auto-approve"], ["plan"]]) {
      const { code, output } = await azure.workspace.run([...command, "-no-color"])
      expect(code, output.slice(-2000)).toBe(0)
      log += output
    }
    const got = azure.graph.take()
    const lines = requests(log)
    expect(lines).toHaveLength(got.length)
    const toBeta = lines.filter((line) => /url=\S+\/beta\//.test(line))
    expect(toBeta.length).toBeGreaterThan(6)
    expect(lines.filter((line) => line.includes(" gate=beta "))).toEqual(toBeta)
    expect(lines.filter((line) => /\/(v1\.0|beta)\/\$batch /.test(line))).toHaveLength(
      got.filter(({ parts }) => parts).length
    )
  })
})
