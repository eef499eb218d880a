import dns from "node:dns"
import { readFileSync, writeFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest"
import { Environment } from "../../src/config/Host.ts"
import * as Network from "../../src/network/Network.ts"
import { isProxied } from "../../src/network/Route.ts"
import * as Emulator from "../support/graph/Emulator.ts"
import * as Loopback from "../support/graph/Loopback.ts"

const path = "/metadata/endpoints"
let emulator: Emulator.Emulator
let trusting: { SSL_CERT_FILE: string }
/** The emulator under a name that is not loopback. */
let named: string

beforeAll(async () => {
  emulator = await Emulator.start({ https: true })
  trusting = { SSL_CERT_FILE: emulator.env.SSL_CERT_FILE ?? "" }
  named = emulator.url.replace("127.0.0.1", "graph.test")
  // Every name is loopback, so that no look-up leaves the machine.
  const { lookup } = dns
  const loopback = (_: string, ...rest: Array<unknown>) => Reflect.apply(lookup, dns, ["127.0.0.1", ...rest])
  vi.spyOn(dns, "lookup").mockImplementation(loopback)
})
beforeEach(() => {
  emulator.take()
  emulator.fault = undefined
})
afterAll(() => emulator.close())

const open = (variables: Record<string, string>, scope = Scope.makeUnsafe()) => {
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  return Network.fetch.pipe(Scope.provide(scope), Effect.provideService(Environment, variables), Effect.runPromise)
}

describe("SSL_CERT_FILE", () => {
  test("is trusted, and one connection serves many requests", async () => {
    const fetch = await open(trusting)
    const before = emulator.connections()
    for (const _ of [1, 2, 3]) expect(await (await fetch(emulator.url + path)).json()).toHaveProperty("authentication")
    expect(emulator.connections() - before).toBe(1)
  })

  test("is named when a certificate is refused, and nothing is sent", async () => {
    const refused = { sent: false, transient: false, message: expect.stringContaining("SSL_CERT_FILE") }
    await expect((await open({}))(emulator.url + path)).rejects.toMatchObject(refused)
    await expect((await open(trusting))(named.replace("graph", "other") + path)).rejects.toMatchObject(refused)
    expect(emulator.requests).toEqual([])
  })

  test.each(["\uFEFF", "# A comment\n\n"])("may start with %j and have CRLF", async (start) => {
    const SSL_CERT_FILE = `${trusting.SSL_CERT_FILE}.saved`
    writeFileSync(SSL_CERT_FILE, (start + readFileSync(trusting.SSL_CERT_FILE, "utf8")).replaceAll("\n", "\r\n"))
    expect((await (await open({ SSL_CERT_FILE }))(emulator.url + path)).status).toBe(200)
  })

  test("is an error if it is missing or holds no certificate", async () => {
    const SSL_CERT_FILE = `${trusting.SSL_CERT_FILE}.bad`
    await expect(open({ SSL_CERT_FILE })).rejects.toThrow(/^SSL_CERT_FILE names .* cannot be read \(ENOENT\)/)
    writeFileSync(SSL_CERT_FILE, "text")
    await expect(open({ SSL_CERT_FILE })).rejects.toThrow("holds no PEM certificate")
  })
})

describe("HTTPS_PROXY", () => {
  test.each(["HTTPS_PROXY", "https_proxy"])("as %s carries many requests in one tunnel", async (name) => {
    await using proxy = await Loopback.proxy(emulator.url)
    const fetch = await open({ ...trusting, [name]: proxy.url.replace("http://", "me:p%40ss@") })
    const headers = { authorization: "Bearer secret" }
    for (const _ of [1, 2, 3]) expect((await fetch(named + path, { headers })).status).toBe(200)
    expect(proxy.asked).toMatchObject([
      { target: new URL(named).host, headers: { "proxy-authorization": `Basic ${btoa("me:p@ss")}` } }
    ])
    expect(JSON.stringify(proxy.asked)).not.toContain("secret")
  })

  test("is passed by for loopback and for what NO_PROXY lists", async () => {
    await using proxy = await Loopback.proxy()
    const proxied = { ...trusting, HTTPS_PROXY: proxy.url }
    expect((await (await open(proxied))(emulator.url + path)).status).toBe(200)
    for (const name of ["NO_PROXY", "no_proxy"]) {
      expect((await (await open({ ...proxied, [name]: "a.example, .test" }))(named + path)).status).toBe(200)
    }
    expect(proxy.connections()).toBe(0)
  })

  test("that refuses is an error, and never the server's reply", async () => {
    await using proxy = await Loopback.proxy()
    const fetch = await open({ ...trusting, HTTPS_PROXY: proxy.url })
    const message = expect.stringContaining("HTTPS_PROXY): the proxy answered 403")
    await expect(fetch(named + path)).rejects.toMatchObject({ message, sent: false, transient: false })
  })

  test("cannot lend its own name to a server that is given by address", async () => {
    await using proxy = await Loopback.proxy(emulator.url)
    const fetch = await open({ ...trusting, HTTPS_PROXY: proxy.url.replace("127.0.0.1", "graph.test") })
    // The emulator's own socket, by an address that its certificate does not hold.
    const url = emulator.url.replace("127.0.0.1", "[::ffff:127.0.0.1]") + path
    await expect(fetch(url)).rejects.toThrow("ERR_TLS_CERT_ALTNAME_INVALID")
    expect(proxy.asked).toHaveLength(1)
  })

  test.each(["socks4://me:hunter2@127.0.0.1:1", "http://me:hunter2@:x"])("refuses %s unquoted", async (HTTPS_PROXY) => {
    const { message } = await open({ HTTPS_PROXY }).catch((error) => error)
    expect(message).toMatch(/^HTTPS_PROXY is not the URL of an HTTP proxy/)
    expect(message).not.toContain("hunter2")
  })

  test.each([
    ["", "a.graph.test", true],
    ["*", "a.graph.test", false],
    ["GRAPH.test", "a.graph.test", false],
    ["*.graph.test", "a.graph.test", false],
    ["graph.test", "graph.test", false],
    [".graph.test", "a.graph.test", false],
    [".graph.test", "graph.test", true],
    ["*.graph.test", "graph.test", true],
    ["bücher.test", "a.xn--bcher-kva.test", false],
    ["graph.test", "notgraph.test", true],
    ["graph.test:443", "graph.test", false],
    ["graph.test:443", "graph.test:8443", true],
    ["192.0.2.0/25", "192.0.2.9", false],
    ["192.0.2.0/25", "192.0.2.200", true],
    ["192.0.2.0/99", "192.0.2.9", true],
    ["2.9", "192.0.2.9", true],
    ["2001:db8::/32", "[2001:db8::1]", false],
    ["[2001:db8::1]:443", "[2001:db8::1]", false]
  ])("with NO_PROXY=%s, is used for %s: %s", (noProxy, host, expected) => {
    expect(isProxied(new URL(`https://${host}`), noProxy)).toBe(expected)
  })
})

describe("a request", () => {
  test("is not redirected", async () => {
    await using server = await Loopback.serve((_, reply) => reply.writeHead(307, { location: emulator.url }).end())
    expect((await (await open(trusting))(server.url)).status).toBe(307)
    expect(emulator.requests).toEqual([])
  })

  test("counts as sent once the server may have seen it, directly or in a tunnel", async () => {
    await using proxy = await Loopback.proxy(emulator.url)
    const fetch = await open({ ...trusting, HTTPS_PROXY: proxy.url })
    for (const url of [emulator.url, named]) {
      for (const reused of [false, true]) {
        emulator.fault = undefined
        if (reused) await fetch(url + path)
        emulator.fault = () => "drop"
        await expect(fetch(url + path)).rejects.toMatchObject({ sent: true, transient: true })
      }
    }
  })

  test("fails if its reply is cut short", async () => {
    await using server = await Loopback.serve((_, reply) => reply.write("part", () => reply.destroy()))
    await expect((await open({}))(server.url)).rejects.toMatchObject({ name: "NetworkError", sent: true })
  })

  test("with a malformed header fails without quoting it", async () => {
    const fetch = await open(trusting)
    const message = "The request has a malformed URL, header or body."
    await expect(fetch(emulator.url, { headers: { authorization: "a\nb" } })).rejects.toMatchObject({ message })
  })

  test("ends with its signal, or with the scope", async () => {
    const scope = Scope.makeUnsafe()
    const fetch = await open(trusting, scope)
    emulator.fault = () => "hang"
    const stop = new AbortController()
    const outcomes = Promise.allSettled([fetch(emulator.url, { signal: stop.signal }), fetch(emulator.url)])
    await vi.waitFor(() => expect(emulator.requests).toHaveLength(2), { interval: 5, timeout: 30_000 })
    stop.abort("stopped")
    await Effect.runPromise(Scope.close(scope, Exit.void))
    expect(await outcomes).toMatchObject([{ reason: "stopped" }, { reason: { sent: true } }])
    await expect(fetch(emulator.url)).rejects.toMatchObject({ sent: false, transient: false })
  })
})

test.each([
  ["https://graph.test/base/", true],
  ["http://localhost:8080", true],
  ["http://[::1]", true],
  ["http://graph.test", false],
  ["http://127.0.0.1.graph.test", false],
  ["https://me@graph.test", false],
  ["https://graph.test?", false],
  ["https://graph.test\n", false],
  ["graph.test", false]
])("%j is an endpoint: %s", (text, expected) => {
  expect(Schema.is(Network.endpoint)(text)).toBe(expected)
})
