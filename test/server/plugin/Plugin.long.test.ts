import * as Http2 from "node:http2"
import * as Tls from "node:tls"
import { status } from "@grpc/grpc-js"
import { beforeAll, expect, test, vi } from "vitest"
import * as Bun from "../../../src/cli/package/Bun.ts"
import * as Header from "../../../src/cli/package/Header.ts"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { eachCli, needs } from "../../support/Programs.ts"
import { buildEcho, identity, launch } from "./Launched.ts"

const providers = { echo: "" }
beforeAll(async () => {
  providers.echo = await buildEcho()
})

const module = (port: number) => `provider "echo" { region = "north" }
data "echo_region" "here" {}
resource "echo_thing" "a" {
  name = data.echo_region.here.region
  mode = "noisy"
  rule { port = ${port} }
}
output "name" { value = echo_thing.a.name }`

/** The CLI's debug log says when it has had to wait for a provider and kill it. */
const expectPromptExits = (log: string) => {
  expect(log).toContain("plugin exited")
  expect(log).not.toContain("failed to exit gracefully")
}

eachCli("the server", (cli) => {
  test("creates, replaces, imports and destroys over mutual TLS, whatever the provider prints", async () => {
    await using ws = await Workspace.make({ cli, providers })
    ws.write(module(80))
    const created = await ws.apply({ env: { TF_LOG: "DEBUG" } })
    expect(created).toMatchObject({ code: 0, diagnostics: [], outputs: { name: "north" } })
    expect(created.changes).toEqual({ "echo_thing.a": "create" })
    expect(created.output).toContain("configuring client automatic mTLS")
    expect(created.output).toMatch(/\[WARN\] +provider.terraform-provider-echo: warning/)
    expect(created.output).not.toContain("hunter")
    expectPromptExits(created.output)
    expect(ws.state()).toMatchObject({
      "data.echo_region.here": { attributes: { region: "north" } },
      "echo_thing.a": { attributes: { id: "made" }, private: "kept", tainted: false }
    })

    ws.write(module(443))
    ws.write(`import {\n to = echo_thing.b\n id = "old"\n}\nresource "echo_thing" "b" {}`, "import.tf")
    expect((await ws.plan()).changes).toEqual({ "echo_thing.a": "replace", "echo_thing.b": "import" })
    expect((await ws.destroy()).code).toBe(0)
    expect(ws.state()).toEqual({})
  })

  test("points a diagnostic into a list, and at a set", async () => {
    await using ws = await Workspace.make({ cli, providers })
    ws.write(`resource "echo_thing" "a" {\n mode = "invalid"\n rule {\n  port = 1\n }\n step {\n  port = 2\n }\n}`)
    expect((await ws.validate()).diagnostics).toMatchObject([
      { severity: "error", summary: "In a set", line: 1 },
      { severity: "warning", summary: "In a list", line: 7 }
    ])
  })

  test("shows why the provider could not start", async () => {
    await using ws = await Workspace.make({ cli, providers, env: { PLUGIN_UNIX_SOCKET_GROUP: "no such group" } })
    ws.write(module(80))
    const { diagnostics } = await ws.validate()
    // Terraform quotes the provider in the detail, and OpenTofu in the summary.
    expect(`${diagnostics[0]?.summary} ${diagnostics[0]?.detail}`).toContain(
      "Cannot give the provider's socket to PLUGIN_UNIX_SOCKET_GROUP"
    )
  })

  test("reports a provider that throws while loading, without a stack", async () => {
    await using ws = await Workspace.make({ cli, providers, env: { ECHO_THROWS: "1" } })
    ws.write(module(80))
    const { code, output } = await ws.plan()
    expect(code).toBe(1)
    expect(output).toContain("The provider failed to load: the declaration is wrong")
    expect(output).not.toMatch(/terraform-provider-echo:\d/)
  })

  test("describes nested and write-only attributes", async () => {
    await using ws = await Workspace.make({ cli, providers, env: { ECHO_NESTED: "1" }, install: "mirror" })
    const { provider_schemas } = JSON.parse((await ws.run(["providers", "schema", "-json"])).output)
    expect(provider_schemas["plansafe.test/local/echo"].resource_schemas).toMatchObject({
      echo_thing: { version: 3, block: { block_types: { step: { nesting_mode: "list", max_items: 2 } } } },
      echo_nested: {
        block: {
          attributes: {
            inner: { nested_type: { nesting_mode: "list", attributes: { port: { type: "string" } } } },
            password: { sensitive: true, write_only: true, description: "Never stored." }
          }
        }
      }
    })
  })
})

needs(["terraform-0.13"], "the server under protocol 5", (cli) => {
  test("applies, and refuses a schema with nested attributes by name", async () => {
    await using ws = await Workspace.make({ cli, providers, install: "mirror" })
    ws.write(module(80))
    const { output } = await ws.run(["apply", "-auto-approve", "-no-color"], { env: { TF_LOG: "TRACE" } })
    expect(output).toContain("name = north")
    expect(output).toContain("configuring client automatic mTLS")
    expectPromptExits(output)
    expect(ws.state()["echo_thing.a"]).toMatchObject({ attributes: { id: "made" }, private: "kept" })
    expect((await ws.run(["plan", "-detailed-exitcode"])).code).toBe(0)
    const refused = await ws.run(["validate", "-no-color"], { env: { ECHO_NESTED: "1" } })
    expect(refused).toMatchObject({ code: 1, output: expect.stringContaining("echo_nested.inner") })
  })
})

needs(["node-22", "node-24"], "the server on later versions of Node", (...nodes) => {
  test.each(nodes)("answers over mutual TLS and shuts down (%#)", async (node) => {
    const { call, send, exited } = await launch(providers.echo, {}, { node })
    expect((await call("GetMetadata")).resources).toEqual([{ name: "echo_thing" }])
    await send("/plugin.GRPCController/Shutdown")
    expect(await exited).toBe(0)
  })

  test.each([process.execPath, ...nodes, "Bun"])(
    "reads no call that a stranger sends at once (%#)",
    async (runtime) => {
      const node = runtime === "Bun" ? (await Bun.get(Header.host)).path : runtime
      const { call, send, exited, socket, stderr } = await launch(providers.echo, {}, { node })
      const { key, pem } = identity()
      for (const own of [{}, { key, cert: pem }]) {
        const createConnection = () =>
          Tls.connect({ path: socket, ALPNProtocols: ["h2"], rejectUnauthorized: false, ...own })
        const session = Http2.connect("https://localhost", { createConnection }).on("error", () => {})
        const stream = session.request({ ":method": "POST", ":path": "/plugin.GRPCController/Shutdown" })
        await new Promise((closed) =>
          stream
            .on("error", () => {})
            .on("close", closed)
            .resume()
            .end(Buffer.alloc(5))
        )
        session.destroy()
      }
      expect((await call("GetMetadata")).resources).toEqual([{ name: "echo_thing" }])
      await send("/plugin.GRPCController/Shutdown")
      expect(await exited).toBe(0)
      expect(stderr()).not.toMatch(/Uncaught|Unhandled/)
    }
  )

  test.each(nodes)("lets a running apply reply with its object after SIGTERM (%#)", async (node) => {
    const { call, child, stderr } = await launch(providers.echo, {}, { node })
    const planned = { json: JSON.stringify({ mode: "wait", rule: [], step: [] }) }
    const applying = call("ApplyResourceChange", { typeName: "echo_thing", planned })
    await vi.waitFor(() => expect(stderr()).toContain("waiting"), { timeout: 30_000 })
    child.kill("SIGTERM")
    expect(Buffer.from((await applying).value?.msgpack ?? []).toString()).toContain("made")
  })
})

test("a message just under 256 MiB passes both ways, and one above is refused", async () => {
  const { call } = await launch(providers.echo)
  const read = (bytes: Buffer) => call("ReadResource", { typeName: "echo_thing", private: bytes })
  const limit = 256 * 1024 * 1024
  const largest = Buffer.alloc(limit - 64, "plansafe")
  expect(largest.equals((await read(largest)).private ?? new Uint8Array())).toBe(true)
  await expect(read(Buffer.alloc(limit))).rejects.toMatchObject({ code: status.RESOURCE_EXHAUSTED })
  expect((await call("GetMetadata")).resources).toHaveLength(1)
})
