/** Every kind of type through the bytes of each protocol. No CLI that has these kinds can be made to speak protocol 5. */
import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { describe, expect, onTestFinished, test } from "vitest"
import { launch } from "../../../src/provider/Launch.ts"
import * as GrpcService from "../../../src/server/plugin/GrpcService.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"
import provider from "../../support/vault/provider.ts"
import * as Vault from "../../support/vault/Vault.ts"

const json = (value: unknown) => ({ json: JSON.stringify(value) })
const text = (value?: { msgpack?: Uint8Array }) => Buffer.from(value?.msgpack ?? []).toString()

describe.each(protocols)("protocol $version", (protocol) => {
  const start = async () => {
    const journal = Vault.journal()
    const output = { announce: async () => {}, log: () => {}, flush: async () => {}, scrub: (line: string) => line }
    const service = GrpcService.open(
      protocol,
      async () => Effect.provideService(launch(provider), Host.Environment, {}),
      output
    )
    onTestFinished(service.close)
    const call = async (name: keyof typeof Calls, request: object = {}) => {
      const method = Method.method({ ...Calls }[name], protocol)
      const served = service.methods.get(method.path) ?? expect.fail(method.path)
      const replies: Array<Uint8Array> = []
      const last = await served.answer(
        method.request.encode(request),
        new AbortController(),
        async (one) => void replies.push(one)
      )
      return [...replies, ...(last ? [last] : [])].map(method.reply.decode)
    }
    await call("ConfigureProvider", { config: json({ journal: journal.path }) })
    return { call, ...journal }
  }

  test("lists every kind, and sends the text of a deprecation", async () => {
    const { call } = await start()
    expect(await call("GetMetadata")).toMatchObject([
      {
        server: { moves: true },
        ephemeralResources: [{ name: "vault_token" }],
        listResources: [{ name: "vault_box" }],
        actions: [{ name: "vault_seal" }],
        functions: [{ name: "join" }, { name: "echo" }]
      }
    ])
    const [schema] = await call("GetProviderSchema")
    expect(schema.resources[0].schema.block.attributes).toContainEqual(
      expect.objectContaining({ name: "note", deprecated: true, deprecationMessage: "Use label instead." })
    )
    expect(await call("GetFunctions")).toEqual([{ functions: schema.functions }])
    expect(await call("GetResourceIdentitySchemas")).toMatchObject([
      { schemas: [{ name: "vault_box", schema: { version: 1 } }] }
    ])
  })

  test("opens and closes, lists and calls", async () => {
    const { call, sent } = await start()
    const [opened] = await call("OpenEphemeralResource", { typeName: "vault_token", config: json({ role: "renewed" }) })
    expect([text(opened.value), opened.renewAt.seconds > 0]).toEqual([expect.stringContaining("s3cret-renewed"), true])
    await call("CloseEphemeralResource", { typeName: "vault_token", private: opened.private })
    const found = await call("ListResource", { typeName: "vault_box", limit: 1 })
    expect(found).toEqual([{ identity: expect.anything(), displayName: "b0a/main" }])
    expect(sent()).toEqual(["lease renewed", "revoke renewed", "page 0", "close cursor"])
    // OpenTofu's null has no bytes.
    const [joined] = await call("CallFunction", { name: "join", arguments: [json("a"), {}, json("b")] })
    expect(text(joined.value)).toContain("a-b")
    expect(await call("CallFunction", { name: "join", arguments: [json("bad"), {}] })).toMatchObject([
      { error: { argument: 0 } }
    ])
    expect(await call("CallFunction", { name: "lost" })).toMatchObject([
      { error: { text: expect.stringContaining("Unknown function lost") } }
    ])
  })

  test("ends an action with completed, also when it has nothing to say or cannot start", async () => {
    const { call } = await start()
    expect(await call("InvokeAction", { typeName: "vault_seal" })).toEqual([
      { progress: { message: "sealing with null" } },
      { progress: { message: "sealed" } },
      { completed: {} }
    ])
    expect(await call("InvokeAction", { typeName: "vault_lost" })).toMatchObject([
      { completed: { diagnostics: [{ summary: "Unknown action vault_lost" }] } }
    ])
  })

  test("upgrades an identity, and gives none for a state without one", async () => {
    const { call } = await start()
    const [upgraded] = await call("UpgradeResourceIdentity", {
      typeName: "vault_box",
      stored: json({ title: "old", kind: "Box" })
    })
    expect(text(upgraded.identity.value)).toMatch(/name.old/s)
    expect(await call("UpgradeResourceIdentity", { typeName: "vault_box", stored: { json: "" } })).toEqual([{}])
  })
})
