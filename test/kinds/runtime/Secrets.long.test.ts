import { expect, test } from "vitest"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { built } from "../../support/Build.ts"
import { eachCli } from "../../support/Programs.ts"

const login = (slip: string, index: number) => `
resource "leaky_login" "x${index}" {
  slip     = "${slip}"
  password = "password ${index} it's \\"S3CRET\\"\\nsecond S3CRET line"
  once     = "once-S3CRET-${index}"
  old_key  = "old-S3CRET"
}
`

eachCli("secrets", (cli) => {
  test("none is printed under TF_LOG=TRACE, whatever the author does with it", async () => {
    await using workspace = await Workspace.make({
      cli,
      providers: { leaky: await built("test/kinds/runtime/Leaky.ts") },
      env: { TF_LOG: "TRACE", LEAKY_TOKEN: "overridden-S3CRET" }
    })
    workspace.write(`
provider "leaky" {
  token       = "token \\"S3CRET\\"\\r\\n"
  private_key = "-----BEGIN KEY-----\\nS3CRET\\n-----END KEY-----"
}
${["print", "throw", "echo", "at password"].map(login).join("")}`)
    const { code, output } = await workspace.run(["apply", "-auto-approve", "-no-color"])
    expect(code).toBe(1)
    const ways = ["console.log", "console.error", "Effect.log", "rejection"].map((way) => `slip by ${way}`)
    const expected = [...ways, "slip: 400", "private_key is deprecated", "old_key is deprecated"]
    expect(expected.filter((text) => !output.includes(text))).toEqual([])
    expect(output.split("\n").filter((line) => line.includes("S3CRET"))).toEqual([])
    expect(Object.keys(workspace.state())).toHaveLength(4)
  })
})
