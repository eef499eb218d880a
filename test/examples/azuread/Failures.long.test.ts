import { describe, expect, test } from "vitest"
import * as AzureAd from "../../support/AzureAd.ts"
import { oneCli } from "../../support/Programs.ts"
import { address, appId, lostReplyIsImported, matrix, survives } from "./FailuresCases.ts"

describe("each request fails in turn", async () => {
  await matrix([400, 429, 500, "drop", "drop-after", "hang"], false)
  await matrix([400, 429, 500, "drop", "hang"], true)
})

oneCli("a failing Graph", (cli) => {
  const target = "PATCH beta /servicePrincipals/{id}"

  test("an update whose beta write gets no reply keeps its stable write in state", () =>
    survives(cli, { operation: "update", target, way: "hang", lasting: true }))

  test("a POST whose reply is lost is not sent again, and importing as told leaves one object", () =>
    lostReplyIsImported(cli))

  test.each([400, "Ctrl-C"] as const)("%s after the POST taints the object, and untaint keeps it", async (how) => {
    await using azure = await AzureAd.start(cli, { env: { AAD_USE_BETA_FEATURES: "true" } })
    const { graph, workspace } = azure
    const samlMetadataUrl = "https://example.com/saml"
    workspace.write(`resource "azuread_service_principal" "app" {
      application_id    = "${appId}"
      saml_metadata_url = "${samlMetadataUrl}"
    }`)
    const running = workspace.start(["apply", "-json", "-auto-approve"])
    graph.fault = ({ method }) => {
      if (method !== "PATCH") return undefined
      if (how === 400) return how
      running.interrupt()
      return "hang"
    }
    const { code, diagnostics } = await running.done
    expect([code, diagnostics.map(({ detail }) => detail).join()]).toEqual([1, expect.stringContaining("untaint")])
    const id = graph.objects("servicePrincipals")[0]?.id
    expect(workspace.state()[address]).toMatchObject({ tainted: true, attributes: { id, saml_metadata_url: null } })

    graph.fault = undefined
    expect((await workspace.run(["untaint", address])).code).toBe(0)
    expect(await workspace.apply()).toMatchObject({ code: 0, changes: { [address]: "update" } })
    expect(graph.objects("servicePrincipals")).toMatchObject([{ id, samlMetadataUrl }])
  })
})
