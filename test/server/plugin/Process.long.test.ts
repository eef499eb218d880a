import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { credentials, status } from "@grpc/grpc-js"
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import * as Bun from "../../../src/cli/package/Bun.ts"
import { host } from "../../../src/cli/package/Header.ts"
import { PlanResourceChange } from "../../../src/server/protocol/Calls.ts"
import type * as Messages from "../../../src/server/protocol/Messages.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"
import { scratch } from "../../support/Build.ts"
import { buildEcho, cookie, identity, launch, type Name } from "./Launched.ts"

let echo: string
beforeAll(async () => {
  echo = await buildEcho()
})

const typeName = "echo_thing"
const metadata = "/tfplugin6.Provider/GetMetadata"
const shutdown = "/plugin.GRPCController/Shutdown"
const thing = (fields: object): Messages.DynamicValue => ({ json: JSON.stringify({ rule: [], step: [], ...fields }) })
const text = (bytes: Uint8Array | undefined) => Buffer.from(bytes ?? []).toString()
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 30_000 })

describe("the handshake", () => {
  test.each([
    [{}, /provider for Terraform and OpenTofu/],
    [{ ...cookie, PLUGIN_PROTOCOL_VERSIONS: "4" }, /protocol 6 and 5, but the CLI offers 4/],
    [{ ...cookie, PLUGIN_PROTOCOL_VERSIONS: "6", TMPDIR: "/dev/null/none" }, /Set TMPDIR/],
    [
      { ...cookie, PLUGIN_PROTOCOL_VERSIONS: "6", PLUGIN_UNIX_SOCKET_DIR: "/dev/null/none" },
      /Set PLUGIN_UNIX_SOCKET_DIR/
    ],
    [
      { ...cookie, PLUGIN_PROTOCOL_VERSIONS: "6", PLUGIN_UNIX_SOCKET_GROUP: "no such group" },
      /PLUGIN_UNIX_SOCKET_GROUP/
    ]
  ])("a launch that cannot be served says why and exits with 1 (%#)", (env, message) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [echo], { env, encoding: "utf8" })
    // A CLI shows what stands in place of the handshake.
    expect({ status, stdout }).toEqual({ status: 1, stdout: "TF_PLUGIN_MAGIC_COOKIE" in env ? stderr : "" })
    expect(stderr).toMatch(message)
    expect(stderr).not.toMatch(/^\s+at /m)
  })

  test.each([
    ["5,6", 6],
    ["6,5", 6],
    ["5", 5],
    ["7,5", 5]
  ])("of the versions %s it picks %i, before the provider prints anything", async (offered, version) => {
    const { line } = await launch(echo, { PLUGIN_PROTOCOL_VERSIONS: offered })
    expect(line).toMatch(new RegExp(`^1\\|${version}\\|unix\\|[^|]+\\|grpc\\|[A-Za-z0-9+/]+$`))
  })

  test.each(["Node", "Bun"])(
    "on %s, only the holder of the CLI's certificate is served, in a private folder",
    async (on) => {
      const node = on === "Bun" ? (await Bun.get(host)).path : process.execPath
      const { connect, send, server, socket } = await launch(echo, {}, { node })
      const stranger = identity()
      for (const channel of [
        credentials.createInsecure(),
        credentials.createSsl(server),
        credentials.createSsl(server, stranger.key, stranger.pem)
      ]) {
        // If the call were read, the process would end, though its reply might be lost.
        await expect(connect(channel)(shutdown)).rejects.toMatchObject({ code: status.UNAVAILABLE })
      }
      expect(text(await send(metadata))).toContain(typeName)
      expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700)
    }
  )

  test("without a certificate from the CLI the socket is plaintext", async () => {
    const { line, send } = await launch(echo, { PLUGIN_CLIENT_CERT: undefined })
    expect(line).toMatch(/\|grpc\|$/)
    expect(text(await send(metadata))).toContain(typeName)
  })

  test("a TMPDIR too long for a socket's path still gives a socket in its own folder", async () => {
    const TMPDIR = join(scratch(), "d".repeat(100))
    mkdirSync(TMPDIR)
    expect(statSync((await launch(echo, { TMPDIR })).socket).isSocket()).toBe(true)
  })
})

describe("the end of the process", () => {
  test("Shutdown is answered, closes the session and leaves no socket", async () => {
    const { call, send, exited, socket, stderr } = await launch(echo)
    await call("GetMetadata")
    await send(shutdown)
    expect(await exited).toBe(0)
    expect(stderr()).toContain("closed")
    expect(existsSync(dirname(socket))).toBe(false)
  })

  test("SIGINT is ignored, and Stop makes a running apply reply with its object", async () => {
    const { call, child, stderr } = await launch(echo)
    const applying = call("ApplyResourceChange", { typeName, planned: thing({ mode: "wait" }) })
    await eventually(() => expect(stderr()).toContain("waiting"))
    child.kill("SIGINT")
    await call("StopProvider")
    expect(text((await applying).value?.msgpack)).toContain("made")
    expect((await call("GetMetadata")).resources).toEqual([{ name: typeName }])
  })

  test("SIGTERM lets a running apply reply with its object, and leaves no socket", async () => {
    const { call, child, exited, socket, stderr } = await launch(echo)
    const applying = call("ApplyResourceChange", { typeName, planned: thing({ mode: "wait" }) })
    await eventually(() => expect(stderr()).toContain("waiting"))
    child.kill("SIGTERM")
    expect(text((await applying).value?.msgpack)).toContain("made")
    expect(await exited).toBe(0)
    expect(existsSync(dirname(socket))).toBe(false)
  })

  test("when its parent is killed it exits and leaves no socket", async () => {
    const script = `require("child_process").spawn(process.execPath, [process.argv[1]], { stdio: "inherit" })`
    const parent = spawn(process.execPath, ["-e", script, echo], { env: { ...cookie, PLUGIN_PROTOCOL_VERSIONS: "6" } })
    parent.stderr.resume()
    const socket = String(await once(parent.stdout, "data")).split("|")[3] ?? ""
    expect(existsSync(socket)).toBe(true)
    parent.kill("SIGKILL")
    // The provider shares the pipes, so they close only when it has gone too.
    await once(parent, "close")
    expect(existsSync(dirname(socket))).toBe(false)
  })
})

test("a provider whose CLI has gone before the handshake exits and leaves no socket", async () => {
  const TMPDIR = scratch()
  const child = spawn(process.execPath, [echo], { env: { ...cookie, PLUGIN_PROTOCOL_VERSIONS: "6", TMPDIR } })
  onTestFinished(() => void child.kill())
  child.stdout.destroy()
  child.stderr.destroy()
  expect(await once(child, "exit")).toEqual([1, null])
  expect(readdirSync(TMPDIR)).toEqual([])
})

describe("the author's code", () => {
  const noisy = async (env: NodeJS.ProcessEnv) => {
    const { call, child, send, exited, stderr } = await launch(echo, env)
    // A CLI that is slow to read the log still gets all of it.
    child.stderr.pause()
    const { diagnostics } = await call("ApplyResourceChange", { typeName, planned: thing({ mode: "noisy" }) })
    expect(diagnostics).toBeUndefined()
    await send(shutdown)
    child.stderr.resume()
    expect(await exited).toBe(0)
    const records = stderr().match(/^\{.*/gm) ?? []
    return { stderr: stderr(), records: records.map((line) => JSON.parse(line)) }
  }

  test("may print, throw from a callback and leave a rejection: all of it is logged without secrets", async () => {
    const { stderr, records } = await noisy({ TF_LOG: "debug" })
    expect(stderr).toContain("printed while loading")
    expect(stderr).toContain("stray (sensitive)")
    expect(stderr).not.toMatch(/hunter|second line|t0ken/)
    expect(records.map((record) => [record["@level"], record["@message"]]).sort()).toEqual([
      ["debug", "debugging (sensitive)"],
      ["error", "Uncaught exception: thrown from a callback"],
      ["error", "Unhandled rejection: rejected (sensitive)"],
      ["warn", "warning"]
    ])
  })

  test.each([
    [{}, []],
    [{ TF_LOG: "TRACE", TF_LOG_PROVIDER: "WARN" }, ["warn"]],
    [{ TF_LOG: "JSON" }, ["debug", "warn"]]
  ])("with %o logs at %o", async (env, levels) => {
    const { records } = await noisy(env)
    expect(records.map((record) => record["@level"]).filter((level) => level !== "error")).toEqual(levels)
  })

  test("that throws while loading is a diagnostic on every call", async () => {
    const { call } = await launch(echo, { ECHO_THROWS: "1" })
    for (const name of ["GetProviderSchema", "ConfigureProvider", "PlanResourceChange"] as const) {
      expect((await call(name)).diagnostics).toMatchObject([
        {
          severity: 1,
          summary: "The provider failed to load",
          detail: expect.stringMatching(/^the declaration is wrong/)
        }
      ])
    }
  })

  test("that escapes the session is a diagnostic without its secret", async () => {
    const { call } = await launch(echo)
    const { diagnostics } = await call("ApplyResourceChange", { typeName, planned: thing({ mode: "defect" }) })
    expect(diagnostics?.[0]?.detail).toMatch(/^defect \(sensitive\)\n/)
  })
})

describe("calls", () => {
  test("lock-step versions: an unheard-of method is UNIMPLEMENTED, a field is skipped, and GetMetadata answers", async () => {
    const { call, send } = await launch(echo)
    await expect(send("/tfplugin6.Provider/Teleport")).rejects.toMatchObject({ code: status.UNIMPLEMENTED })
    expect(await call("GetMetadata", Uint8Array.of(0xfa, 0x07, 1, 0))).toEqual({
      server: { planDestroy: true, schemaOptional: true, generatesConfig: true },
      resources: [{ name: typeName }],
      dataSources: [{ name: "echo_region" }]
    })
  })

  test("lock-step versions: protocol 5 does the same, with unheard-of fields of each wire type in a plan", async () => {
    const { call, send } = await launch(echo, { PLUGIN_PROTOCOL_VERSIONS: "5" })
    await expect(send("/tfplugin5.Provider/Teleport")).rejects.toMatchObject({ code: status.UNIMPLEMENTED })
    expect(await call("GetMetadata")).toMatchObject({ resources: [{ name: typeName }] })
    const request = Method.method(PlanResourceChange, protocols[1] as Protocol).request.encode({
      typeName,
      config: thing({ name: "n" })
    })
    // Field 100 as a varint, 64 bits, bytes and 32 bits, then the client's capabilities with a field 9.
    const future = Buffer.from(
      "a00601 a1060102030405060708 a20602ffff a50601020304 3a024801".replaceAll(" ", ""),
      "hex"
    )
    const plain = await call("PlanResourceChange", request)
    expect(text(plain.value?.msgpack)).toContain("name")
    expect(await call("PlanResourceChange", Buffer.concat([future, request, future]))).toEqual(plain)
  })

  test("a request that cannot be served is a diagnostic", async () => {
    const { call } = await launch(echo)
    const problem = async (...request: Parameters<typeof call<Exclude<Name, "StopProvider">>>) =>
      (await call(...request)).diagnostics?.map(({ summary, detail }) => `${summary}: ${detail}`).join()
    expect(await problem("PlanResourceChange", { typeName: "echo_other" })).toMatch(/^Unknown resource type echo_other/)
    expect(await problem("ReadDataSource", { typeName })).toMatch(/^Unknown data source echo_thing/)
    expect(await problem("PlanResourceChange", { typeName, config: thing({ name: [] }) })).toMatch(
      /configuration at name: .*string/
    )
    expect(await problem("ReadResource", { typeName, prior: { msgpack: Uint8Array.of(0xc1) } })).toMatch(
      /the prior state/
    )
    expect(await problem("UpgradeResourceState", { typeName, stored: { flatmap: Uint8Array.of(10, 0) } })).toMatch(
      /flatmap/
    )
    expect(await problem("PlanResourceChange", Uint8Array.of(0x0a, 0xff, 0xff, 0x7f))).toMatch(/past the end/)
  })

  test("a read echoes its private bytes and may defer, and a failed import brings no object", async () => {
    const { call } = await launch(echo)
    const request = { typeName, prior: thing({}), private: Buffer.from("mine") }
    expect((await call("ReadResource", request)).deferred).toBeUndefined()
    const deferred = await call("ReadResource", { ...request, client: { deferralAllowed: true } })
    expect([text(deferred.private), deferred.deferred]).toEqual(["mine", { reason: 2 }])
    expect((await call("ImportResourceState", { typeName, id: "absent" })).imported).toBeUndefined()
  })

  test("a message far above gRPC's default limit passes both ways", async () => {
    const { call } = await launch(echo)
    const { value } = await call("PlanResourceChange", { typeName, config: thing({ name: "x".repeat(6_000_000) }) })
    expect(value?.msgpack?.length).toBeGreaterThan(6_000_000)
  })

  test("protocol 5 returns the prepared config, and refuses nested attributes by name", async () => {
    const { call } = await launch(echo, { PLUGIN_PROTOCOL_VERSIONS: "5", ECHO_NESTED: "1" })
    expect(text((await call("ValidateProviderConfig", { config: { json: "{}" } })).value?.msgpack)).toContain("default")
    expect((await call("GetProviderSchema")).diagnostics?.[0]?.detail).toContain("nested attributes echo_nested.inner.")
  })
})
