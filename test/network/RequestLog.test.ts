import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import type { LogLevel } from "effect/LogLevel"
import * as References from "effect/References"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import * as Placeholder from "../../src/model/diagnostic/Placeholder.ts"
import { scrubber } from "../../src/model/diagnostic/Scrubber.ts"
import * as LoggedUrl from "../../src/network/LoggedUrl.ts"
import * as RequestLog from "../../src/network/RequestLog.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import provider from "./Logging.ts"

const recording = (level: LogLevel) => {
  const lines: Array<string> = []
  const logger = Logger.map(Logger.formatStructured, ({ message }) => void lines.push(String(message)))
  const services = Context.empty().pipe(
    Context.add(References.CurrentLoggers, new Set([logger])),
    Context.add(References.MinimumLogLevel, level)
  )
  return { lines, services, requests: () => lines.filter((line) => line.startsWith("HTTP request: ")) }
}

const open = async (level: LogLevel = "Debug") => {
  const received: Array<string> = []
  const server = await Loopback.serve((request, response) => {
    received.push(request.url ?? "")
    if (request.url === "/cut") request.socket.destroy()
    else response.writeHead(request.url === "/sign-in" ? 201 : 200).end()
  })
  const log = recording(level)
  const harness = await Harness.open(provider, { services: log.services })
  const block = { url: server.url, token: "S3CRET/token", use_beta: true }
  return {
    ...log,
    received,
    url: server.url,
    apply: (resources: NonNullable<Parameters<typeof harness.apply>[0]["resources"]>) =>
      harness.apply({ provider: block, resources }),
    [Symbol.asyncDispose]: async () => {
      await harness.close()
      await server[Symbol.asyncDispose]()
    }
  }
}

test("every request has one line, with the type, the handler and the gate that sent it", async () => {
  await using shop = await open()
  const all = (name: string) => ({
    "shop_store.a": { name, risk: name },
    "shop_policy.stable": { name },
    "shop_policy.moved": { name, risk: name },
    "shop_coupon.a": { name },
    "data.shop_page.a": { path: "/none/data.shop_page/read" }
  })
  for (const resources of [all("a"), all("b"), {}]) expect((await shop.apply(resources)).diagnostics).toEqual([])

  expect(shop.requests()).toHaveLength(shop.received.length)
  const form = /^HTTP request: type=(\S+) operation=(\w+) gate=(\w+) method=GET url=(\S+) status=200 ms=\d+$/
  const handlers = shop.requests().filter((line) => !line.includes("/sign-in"))
  for (const line of handlers) {
    const [, type, operation, gate, url] = form.exec(line) ?? []
    expect(url, line).toBe(`${shop.url}/${gate}/${type}/${operation}`)
  }
  // Four handlers on each of four sides, the two of the store's gate, the data source and the sign-in.
  expect(new Set(shop.received).size).toBe(20)
})

test("a client's builder is logged under the call that needed it, and so is a failure", async () => {
  await using shop = await open()
  await shop.apply({ "data.shop_page.a": { path: "/cut" } })
  const start = "HTTP request: type=data.shop_page operation=read gate=none"
  expect(shop.requests().map((line) => line.replace(/ms=\d+/, "ms=N"))).toEqual([
    `${start} method=POST url=${shop.url}/sign-in status=201 ms=N`,
    `${start} method=GET url=${shop.url}/cut status=failed ms=N error="No whole reply came from ${new URL(shop.url).host}: ECONNRESET."`
  ])
})

test("the log has no secret, and its table no absent setting", async () => {
  await using shop = await open()
  await shop.apply({ "data.shop_page.a": { path: "/S3CRET%2Ftoken?api-version=2&sig=S3CRET2" } })
  expect(shop.requests().at(-1)).toContain(`url=${shop.url}/(sensitive)?api-version=2&sig=(sensitive) `)
  const log = shop.lines.join("\n")
  expect(log).toMatch(/^token +\(sensitive\) +provider block$/m)
  expect(log).not.toMatch(/S3CRET|region|\(absent\)/)
})

test("above the debug level nothing is logged", async () => {
  await using shop = await open("Info")
  await shop.apply({ "shop_coupon.a": {} })
  expect([shop.received.length, shop.lines]).toEqual([3, []])
})

test("calls that overlap keep their own labels, and a request from no call claims no gate", async () => {
  const { services, requests } = recording("Debug")
  const call = <A>(gate: string, run: () => Promise<A>) =>
    Effect.promise(() => Placeholder.guarding("attribute", [], run)).pipe(
      RequestLog.from({ type: "t", operation: "read", gate }, (text) => text),
      Effect.provideService(
        Placeholder.Current,
        Placeholder.watch(Placeholder.launch(false), [], () => {})
      ),
      Effect.runPromiseWith(services)
    )
  const pause = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis))
  const transport = () => pause(3).then(() => new Response())
  const fetch = await call("opener", async () => RequestLog.logged(transport, Placeholder.current()))
  const gates = ["a", "b", "c", "d"]
  await Promise.all(
    gates.map((gate, index) => call(gate, () => pause(4 - index).then(() => fetch(`https://api.test/${gate}`))))
  )
  await fetch("https://api.test/unknown")
  const pairs = requests().map((line) => / gate=(\w+) .*test\/(\w+)/.exec(line)?.slice(1))
  expect(pairs.sort()).toEqual([...gates, "unknown"].map((gate) => [gate, gate]))
})

test.each<[unknown, string]>([
  ["https://api.test/beta/$batch", "https://api.test/beta/$batch"],
  ["https://api.test/v1/../beta/a b", "https://api.test/beta/a%20b"],
  ["https://api.test/users/a@b.test", "https://api.test/users/a@b.test"],
  [new Request("https://api.test/a?%24select=id,b&$top=2"), "https://api.test/a?%24select=id,b&$top=2"],
  [new URL("https://user:pa@ss@api.test/a#access_token=x"), "https://api.test/a"],
  [
    "https://api.test/?access_token=x&$skiptoken=y",
    "https://api.test/?access_token=(sensitive)&$skiptoken=(sensitive)"
  ],
  ["https://api.test/?dG9rZW4&dG9rZW4=&dG9rZQ==", "https://api.test/?(sensitive)&(sensitive)&(sensitive)"],
  ["https://api.test/a;jsessionid=x?page=1;k=y", "https://api.test/a;jsessionid=(sensitive)?page=1;k=(sensitive)"],
  ["https://api.test/Known#Secret/a\nb", "https://api.test/(sensitive)/a%0Ab"],
  ["https://me:pw@api.test/a?$filter=Known#Secret", "https://api.test/a?$filter=(sensitive)"],
  ["https://hook.test/a?key=1&more=2", "(sensitive)&more=(sensitive)"],
  ["https://user:p/w@api.test", "(malformed)"],
  ["user:password@api.test", "(malformed)"],
  [null, "(malformed)"]
])("the URL %j is shown as %s", (input, shown) => {
  expect(LoggedUrl.of(input, scrubber(["Known#Secret", "https://hook.test/a?key=1"]))).toBe(shown)
})
