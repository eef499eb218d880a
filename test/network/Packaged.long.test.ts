/** Proxies and CAs from a packaged provider, whose TLS and sockets are Bun's. The quick tests here show the same on Node. */
import { writeFileSync } from "node:fs"
import type * as Http from "node:http"
import { createServer } from "node:https"
import { delimiter, dirname, join } from "node:path"
import { gzipSync } from "node:zlib"
import { beforeAll, expect, onTestFinished, test } from "vitest"
import * as MsgPack from "../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../src/model/value/Type.ts"
import * as Value from "../../src/model/value/Value.ts"
import { launch } from "../server/plugin/Launched.ts"
import { fixture, runtimes, scratch } from "../support/Build.ts"
import * as Certificate from "../support/graph/Certificate.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import { overTls, socks, tcp } from "./Proxies.ts"

const received: Array<string | undefined> = []
const echo: Http.RequestListener = ({ url, headers }, reply) => {
  received.push(url)
  if (url === "/drop") reply.destroy()
  else if (url === "/cut") reply.write("part", () => reply.destroy())
  else reply.setHeader("content-encoding", "gzip").end(gzipSync(`${headers.host} ${url}`))
}
let executable: string
let own: Certificate.Certificate
let other: Certificate.Certificate
let plain: Loopback.Listening
let secure: Loopback.Listening

beforeAll(async () => {
  executable = await fixture("test/network/Dialer.ts")
  own = await Certificate.make()
  other = await Certificate.make()
  plain = await Loopback.serve(echo)
  secure = await Loopback.listen(createServer(own, echo))
  return () => Promise.all([plain[Symbol.asyncDispose](), secure[Symbol.asyncDispose](), own.remove(), other.remove()])
})

const type = Type.object([
  ["outcome", Type.string],
  ["url", Type.string]
])

/** Launches the provider, and gives a function that has it send a request. */
const open = async (env: NodeJS.ProcessEnv, settings = {}, from = executable) => {
  const { call } = await launch(from, { PATH: dirname(process.execPath), ...env }, { node: "/usr/bin/env" })
  await call("ConfigureProvider", { config: { json: JSON.stringify(settings) } })
  return async (url: string, typeName = "dialer_get") => {
    const config = { json: JSON.stringify({ url }) }
    const { value, diagnostics } = await call("ReadDataSource", { typeName, config })
    if (diagnostics) return diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join()
    return Value.get(MsgPack.decode(type, value?.msgpack ?? new Uint8Array()), "outcome")
  }
}

const answered = (url: string) => `200 ${new URL(url).host} /`
const wrongName = /^unsent, final: .*ERR_TLS_CERT_ALTNAME_INVALID/

test("a private CA is trusted through each variable, over one connection", async () => {
  const folder = scratch()
  writeFileSync(join(folder, "a.pem"), "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
  writeFileSync(join(folder, "saved"), `\uFEFF${own.cert}`.replaceAll("\n", "\r\n"))
  for (const env of [
    { SSL_CERT_FILE: own.file },
    { SSL_CERT_FILE: join(folder, "saved") },
    { SSL_CERT_DIR: [join(folder, "missing"), folder].join(delimiter) },
    { SSL_CERT_FILE: other.file, NODE_EXTRA_CA_CERTS: own.file }
  ]) {
    const [get, before] = [await open(env), secure.connections()]
    for (const _ of [1, 2, 3]) expect(await get(secure.url), JSON.stringify(env)).toBe(answered(secure.url))
    expect(secure.connections() - before).toBe(1)
  }
})

test("a server that no CA vouches for gets nothing, and the way out is named", async () => {
  received.length = 0
  for (const env of [{}, { SSL_CERT_FILE: other.file }])
    expect(await (await open(env))(secure.url)).toMatch(/^unsent, final: .*was refused.*name the CA in ca\.$/)
  expect(await (await open({ SSL_CERT_FILE: `${own.file}.missing` }))(secure.url)).toContain("cannot be read (ENOENT)")
  expect(received).toEqual([])
})

test.each(runtimes)("NODE_TLS_REJECT_UNAUTHORIZED=0 has no effect on any client of a %s provider", async (_, build) => {
  await using proxy = await Loopback.proxy(secure.url)
  const from = await build("test/network/Dialer.ts")
  const env = { NODE_TLS_REJECT_UNAUTHORIZED: "0", HTTPS_PROXY: proxy.url, NO_PROXY: "127.0.0.1" }
  const get = await open(env, { ca: other.cert }, from)
  received.length = 0
  for (const url of [secure.url, "https://graph.test"]) expect(await get(url)).toMatch(/^unsent, final: .*was refused/)
  expect(await get(secure.url, "dialer_others")).toBe("rejected,rejected,rejected")
  expect(received).toEqual([])
  const trusting = await open({ ...env, NODE_EXTRA_CA_CERTS: own.file }, {}, from)
  expect(await trusting(secure.url, "dialer_others")).toBe("fulfilled,fulfilled,fulfilled")
})

test("a provider's own CA is the only one trusted", async () => {
  expect(await (await open({}, { ca: other.cert + own.cert }))(secure.url)).toBe(answered(secure.url))
  const get = await open({ SSL_CERT_FILE: own.file, NODE_EXTRA_CA_CERTS: own.file }, { ca: other.cert })
  expect(await get(secure.url)).toMatch(/^unsent, final: .*name the CA in ca\.$/)
  expect(await (await open({}, { ca: own.file }))(secure.url)).toContain("ca holds no PEM certificate")
})

test.each(runtimes)("an intermediate CA can be the one that a %s provider trusts", async (_, build) => {
  const root = await Certificate.make(undefined, true)
  const [issuer, sibling] = [await Certificate.make(root, true), await Certificate.make(root, true)]
  const leaf = await Certificate.make(issuer)
  onTestFinished(async () => void (await Promise.all([root, issuer, sibling, leaf].map((one) => one.remove()))))
  await using server = await Loopback.listen(createServer({ key: leaf.key, cert: leaf.cert + issuer.cert }, echo))
  const from = await build("test/network/Dialer.ts")
  expect(await (await open({}, { ca: issuer.cert }, from))(server.url)).toBe(answered(server.url))
  expect(await (await open({}, { ca: sibling.cert }, from))(server.url)).toMatch(/^unsent, final: .*was refused/)
})

test("a client certificate is presented, and a key that does not fit it is named", async () => {
  await using server = await Loopback.listen(createServer({ ...own, ca: other.cert, requestCert: true }, echo))
  const get = async (identity: object) => (await open({}, { ca: own.cert, ...identity }))(server.url)
  expect(await get({ certificate: other.cert, key: other.key })).toBe(answered(server.url))
  expect(await get({})).toMatch(/^(un)?sent, /)
  expect(await get({ certificate: other.cert, key: own.key })).toContain("certificate and key are not a certificate")
})

test("HTTPS_PROXY carries many requests in one tunnel, in which the server's name is checked", async () => {
  await using proxy = await Loopback.proxy(secure.url)
  const get = await open({ SSL_CERT_FILE: own.file, HTTPS_PROXY: proxy.url.replace("http://", "me:p%40ss@") })
  for (const url of ["https://graph.test", "https://graph.test", secure.url]) expect(await get(url)).toBe(answered(url))
  expect(proxy.asked).toMatchObject([
    { target: "graph.test:443", headers: { "proxy-authorization": `Basic ${btoa("me:p@ss")}` } }
  ])
  expect(await get("https://a.test")).toMatch(wrongName)
  // The certificate holds the proxy's address, and not this one.
  expect(await get(secure.url.replace("127.0.0.1", "[::ffff:127.0.0.1]"))).toMatch(wrongName)
  for (const url of ["https://graph.test", secure.url, plain.url])
    for (const path of ["/drop", "/cut"]) expect(await get(url + path), url + path).toMatch(/^sent, transient: /)
})

test("a proxy that refuses or drops the tunnel is an error, with nothing sent", async () => {
  await using refusing = await Loopback.proxy()
  const dropping = await tcp((socket) => socket.once("data", () => socket.end()))
  const through = async (HTTPS_PROXY: string) => (await open({ HTTPS_PROXY }))("https://graph.test")
  expect(await through(refusing.url)).toMatch(/^unsent, final: .*HTTPS_PROXY\): the proxy answered 403/)
  expect(await through(dropping.host)).toMatch(/^unsent, transient: /)
  expect(dropping.sockets).toHaveLength(1)
})

test("a proxy may be reached over TLS, under its own name", async () => {
  await using proxy = await overTls(other, secure)
  const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: secure.url, SSL_CERT_FILE: own.file }
  const get = await open({ ...env, NODE_EXTRA_CA_CERTS: other.file })
  expect(await get("https://graph.test")).toBe("200 graph.test /")
  expect(await get("https://a.test")).toMatch(wrongName)
  expect(await get("http://a.test/b")).toBe("200 a.test http://a.test/b")
  expect(await (await open(env))("https://graph.test")).toMatch(/^unsent, final: .*was refused/)
})

test("HTTP_PROXY is handed a plain request whole, unless NO_PROXY lists its server", async () => {
  const url = new URL(plain.url.replace("127.0.0.1", "[::ffff:127.0.0.1]"))
  expect(await (await open({ HTTP_PROXY: plain.url }))(url.href)).toBe(`200 ${url.host} ${url.href}`)
  await using proxy = await Loopback.proxy()
  await (await open({ HTTP_PROXY: proxy.url, NO_PROXY: "a.test, ::ffff:7f00:0/120" }))(url.href)
  expect(proxy.connections()).toBe(0)
})

test("a SOCKS5 proxy carries HTTPS and HTTP, and its refusal is named", async () => {
  const { host, asked } = await socks(secure, plain)
  const proxy = `socks5://me:p%40ss@${host}`
  const get = await open({ HTTPS_PROXY: proxy, HTTP_PROXY: proxy, SSL_CERT_FILE: own.file })
  for (const url of ["https://graph.test", "https://graph.test", "http://a.test", secure.url])
    expect(await get(url)).toBe(answered(url))
  expect(asked).toEqual(["graph.test:443", "a.test:80"])
  expect(await get("https://a.test")).toMatch(wrongName)
  expect(await (await open({ HTTPS_PROXY: `socks5://me:wrong@${host}` }))("https://graph.test")).toMatch(
    /^unsent, final: .*the proxy refused the user name and password/
  )
})
