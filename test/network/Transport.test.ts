/** Trust, proxies and `User-Agent`, where `Network.fetch` follows Go. Only a test's own proxy is given a made-up name. */
import { readFileSync, writeFileSync } from "node:fs"
import type * as Http from "node:http"
import { createServer } from "node:https"
import { delimiter, dirname, join } from "node:path"
import { rootCertificates } from "node:tls"
import { cachedDataVersionTag } from "node:v8"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { Host, Network } from "plansafe"
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import * as Release from "../../src/config/Release.ts"
import { isProxied } from "../../src/network/Route.ts"
import * as Trust from "../../src/network/Trust.ts"
import * as Certificate from "../support/graph/Certificate.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import { overTls, socks, tcp } from "./Proxies.ts"

const flags = cachedDataVersionTag()
const echo: Http.RequestListener = ({ url, headers }, reply) => reply.end(JSON.stringify({ url, headers }))
let own: Certificate.Certificate
let other: Certificate.Certificate
let plain: Loopback.Listening
let secure: Loopback.Listening

beforeAll(async () => {
  own = await Certificate.make()
  other = await Certificate.make()
  plain = await Loopback.serve(echo)
  secure = await Loopback.listen(createServer(own, echo))
})
afterAll(() => Promise.all([plain[Symbol.asyncDispose](), secure[Symbol.asyncDispose](), own.remove(), other.remove()]))

const open = (variables: Record<string, string>, release?: Release.Release, scope = Scope.makeUnsafe()) => {
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  return Network.fetch.pipe(
    Scope.provide(scope),
    Effect.provideService(Host.Environment, variables),
    Effect.provideService(Release.Current, release),
    Effect.runPromise
  )
}

const echoed = async (response: Promise<Response>) =>
  (await (await response).json()) as { url: string; headers: Http.IncomingHttpHeaders }

describe("trust", () => {
  test("comes from each folder in SSL_CERT_DIR, past a missing one and a damaged certificate", async () => {
    const folder = dirname(own.file)
    writeFileSync(join(folder, "a.pem"), "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
    const SSL_CERT_DIR = [join(folder, "missing"), dirname(other.file), folder].join(delimiter)
    expect((await (await open({ SSL_CERT_DIR }))(secure.url)).status).toBe(200)
    await expect((await open({ SSL_CERT_DIR: dirname(other.file) }))(secure.url)).rejects.toThrow("was refused")
  })

  test("comes from NODE_EXTRA_CA_CERTS beside SSL_CERT_FILE", async () => {
    const fetch = await open({ SSL_CERT_FILE: other.file, NODE_EXTRA_CA_CERTS: own.file })
    expect((await fetch(secure.url)).status).toBe(200)
  })

  test("comes from the system's first file and its folders, unless a variable takes their place", async () => {
    const trusted = async (variables: Record<string, string>, files: Array<string>, folders: Array<string> = []) => {
      const all = (await Effect.runPromise(Trust.usual(variables, { files, folders }))).certificates()
      return [own.cert, other.cert, rootCertificates[0] ?? "none"].map((pem) => all.includes(pem.trim()))
    }
    const [ownFolder, otherFolder] = [dirname(own.file), dirname(other.file)]
    expect(await trusted({}, [`${own.file}.missing`, own.file, other.file])).toEqual([true, false, true])
    expect(await trusted({}, [own.file], [otherFolder])).toEqual([true, true, true])
    expect(await trusted({ SSL_CERT_FILE: other.file }, [own.file])).toEqual([false, true, true])
    expect(await trusted({ SSL_CERT_DIR: otherFolder }, [], [ownFolder])).toEqual([false, true, true])
    expect(await trusted({ SSL_CERT_FILE: own.file, SSL_CERT_DIR: otherFolder }, [])).toEqual([true, true, false])
  })

  test("is not read for plain HTTP, but at the first TLS connection", async () => {
    const late = `${other.file}.d`
    const fetch = await open({ NODE_EXTRA_CA_CERTS: late })
    await fetch(plain.url)
    writeFileSync(late, readFileSync(own.file))
    onTestFinished(() => writeFileSync(late, ""))
    expect((await fetch(secure.url)).status).toBe(200)
  })
})

describe("HTTP_PROXY", () => {
  test.each(["HTTP_PROXY", "http_proxy"])("as %s is handed a plain request whole", async (name) => {
    const fetch = await open({ [name]: plain.url.replace("http://", "me:p%40ss@") })
    expect(await echoed(fetch("http://a.test:8080/b?c#d"))).toMatchObject({
      url: "http://a.test:8080/b?c",
      headers: { host: "a.test:8080", "proxy-authorization": `Basic ${btoa("me:p@ss")}` }
    })
    const direct = await echoed(fetch(`${plain.url}/b`))
    expect([direct.url, direct.headers["proxy-authorization"]]).toEqual(["/b", undefined])
  })

  test("may be reached over TLS, under its own name", async () => {
    const fetch = await open({ HTTP_PROXY: secure.url, SSL_CERT_FILE: own.file })
    expect((await echoed(fetch("http://a.test/"))).url).toBe("http://a.test/")
  })

  test("that is malformed fails only a request that needs it", async () => {
    const fetch = await open({ HTTP_PROXY: "http://me:hunter2@:x" })
    expect((await fetch(plain.url)).status).toBe(200)
    const message = expect.stringMatching(/^HTTP_PROXY is not the URL of an HTTP proxy(?!.*hunter2)/)
    await expect(fetch("http://a.test/")).rejects.toMatchObject({ message, sent: false, transient: false })
  })

  test("is passed by for port 80 in NO_PROXY, and not for 443", () => {
    expect(["a.test:80", "a.test:443"].map((list) => isProxied(new URL("http://a.test"), list))).toEqual([false, true])
  })
})

describe("a SOCKS5 proxy", () => {
  test.each(["socks5", "socks5h"])("as %s:// carries HTTPS and HTTP, but not loopback", async (scheme) => {
    const { host, asked } = await socks(secure, plain)
    const proxy = `${scheme}://me:p%40ss@${host}`
    const fetch = await open({ HTTPS_PROXY: proxy, HTTP_PROXY: proxy, SSL_CERT_FILE: own.file })
    for (const url of ["https://graph.test", "https://graph.test", "http://a.test", secure.url, plain.url]) {
      expect((await echoed(fetch(url))).headers.host).toBe(new URL(url).host)
    }
    expect(asked).toEqual(["graph.test:443", "a.test:80"])
    await expect(fetch("https://a.test")).rejects.toThrow("ERR_TLS_CERT_ALTNAME_INVALID")
  })

  test.each([
    ["hunter2", "https://graph.test", "the proxy refused the user name and password"],
    ["p%40ss", "https://graph.test:444", "the proxy opened no tunnel"]
  ])("that refuses %s for %s is named, and nothing is sent", async (password, url, why) => {
    const fetch = await open({ HTTPS_PROXY: `socks5://me:${password}@${(await socks(secure, plain)).host}` })
    const message = expect.stringContaining(`HTTPS_PROXY): ${why}`)
    await expect(fetch(url)).rejects.toMatchObject({ message, sent: false, transient: false })
  })
})

describe("a connection", () => {
  test("to an https:// proxy is checked against the proxy's name, and the tunnel against the server's", async () => {
    await using proxy = await overTls(other, secure)
    const fetch = await open({ HTTPS_PROXY: proxy.url, SSL_CERT_FILE: own.file, NODE_EXTRA_CA_CERTS: other.file })
    expect((await fetch("https://graph.test")).status).toBe(200)
    await expect(fetch("https://a.test")).rejects.toThrow("ERR_TLS_CERT_ALTNAME_INVALID")
    expect(proxy.connections()).toBe(2)
  })

  test("that a proxy drops fails once, with nothing sent", async () => {
    const proxy = await tcp((socket) => socket.once("data", () => socket.end()))
    const fetch = await open({ HTTPS_PROXY: proxy.host })
    await expect(fetch("https://a.test")).rejects.toMatchObject({ sent: false, transient: true })
    expect(proxy.sockets).toHaveLength(1)
  })

  test.each(["a proxy", "TLS"])("that still waits for %s closes with the scope", async (what) => {
    const silent = await tcp((socket) => socket.resume())
    const scope = Scope.makeUnsafe()
    const fetch = await open({ HTTPS_PROXY: silent.host }, undefined, scope)
    const outcome = fetch(`https://${what === "TLS" ? silent.host : "a.test"}`).catch((error) => error)
    await vi.waitFor(() => expect(silent.sockets[0]?.bytesRead).toBeGreaterThan(0), { timeout: 30_000 })
    await Effect.runPromise(Scope.close(scope, Exit.void))
    expect(await outcome).toMatchObject({ name: "NetworkError", sent: false })
    await vi.waitFor(() => expect(silent.sockets.map(({ closed }) => closed)).toEqual([true]), { timeout: 30_000 })
  })

  test.each([
    ["101 Go\r\nConnection: upgrade\r\nUpgrade: other", "it switched to another protocol"],
    ["999 Odd\r\nContent-Length: 0", "the reply is not valid HTTP"]
  ])("that answers %j is not worth another try", async (head, why) => {
    const { host } = await tcp((socket) => socket.once("data", () => socket.write(`HTTP/1.1 ${head}\r\n\r\n`)))
    const message = `No whole reply came from ${host}: ${why}.`
    await expect((await open({}))(`http://${host}/a?b`)).rejects.toMatchObject({
      message,
      sent: true,
      transient: false
    })
  })

  test("leaves V8's flags as they were, or the compile cache would be refused", async () => {
    await (await open({}))(plain.url)
    expect(cachedDataVersionTag()).toBe(flags)
  })
})

test("a reply's clone keeps its URL and status text", async () => {
  expect((await (await open({}))(`${plain.url}/a#b`)).clone()).toMatchObject({
    url: `${plain.url}/a`,
    statusText: "OK"
  })
})

test("a signal ends the wait for a body that never ends", async () => {
  const stop = new AbortController()
  const body = new ReadableStream({ pull: () => stop.abort("stopped") }, { highWaterMark: 0 })
  const sending = (await open({}))(plain.url, { method: "POST", body, duplex: "half", signal: stop.signal })
  await expect(sending).rejects.toBe("stopped")
})

const library = `plansafe/${Release.libraryVersion}`
test.each([
  [undefined, "", library],
  [{ name: "a", version: undefined }, " \n", `${library} terraform-provider-a`],
  [undefined, " ci/7\r\n(日本)\n", `${library} ci/7 (??)`],
  [
    { name: "a", version: "1.2.3", cliVersion: "1.9.0" },
    "ci/7",
    `Terraform/1.9.0 (+https://www.terraform.io) ${library} terraform-provider-a/1.2.3 ci/7`
  ]
])("User-Agent for %j with TF_APPEND_USER_AGENT=%j is %s", async (release, TF_APPEND_USER_AGENT, expected) => {
  const fetch = await open({ TF_APPEND_USER_AGENT }, release)
  expect((await echoed(fetch(plain.url))).headers["user-agent"]).toBe(expected)
})
