import { expect, test } from "vitest"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { built } from "../../support/Build.ts"
import { oneCli } from "../../support/Programs.ts"
import { cases } from "./ServicesCases.ts"

oneCli("a provider's layer", (cli) => {
  cases(cli)

  test("serves a built provider, whose log names the type, the call and the request", async () => {
    await using workspace = await Workspace.make({
      cli,
      providers: { library: await built("test/kinds/runtime/Services.ts") }
    })
    workspace.write('provider "library" {\nhost = "north"\n}\nresource "library_book" "it" {\ntitle = "Emma"\n}')
    const { output } = await workspace.apply({ env: { TF_LOG_PROVIDER: "WARN" } })
    expect(workspace.state()["library_book.it"]?.attributes).toMatchObject({ clerk: "live" })
    const line = output.split("\n").find((text) => text.includes("shelving"))
    for (const part of ["tf_resource_type=library_book", "tf_rpc=ApplyResourceChange", "tf_req_id="])
      expect(line).toContain(part)
  })
})
