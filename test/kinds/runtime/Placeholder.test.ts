/** A secret that an author's code turns into text without `Redacted.value` never silently reaches the service. */
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text as readAll } from "node:stream/consumers"
import { inspect } from "node:util"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Formatter from "effect/Formatter"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, Network, Provider, ProviderConfig, Resource, Source } from "plansafe"
import { Harness } from "plansafe/testing"
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"
import { said, text } from "../resource/Records.ts"

const received: Array<string> = []
const server = createServer(async (request, response) => {
  received.push(await readAll(request))
  response.end()
})
let url: string
beforeAll(async () => {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
})
beforeEach(() => void received.splice(0))
afterAll(() => void server.close())

const secret = Attribute.optional(Schema.String, { sensitive: true })
const fields = {
  note: text,
  password: secret,
  once: Attribute.optional(Schema.String, { sensitive: true, writeOnly: true }),
  user: Block.list({ key: secret })
}
interface Input {
  readonly note: string | null
  readonly password: Redacted.Redacted | null
  readonly once: Redacted.Redacted | null
  readonly user: ReadonlyArray<{ readonly key: Redacted.Redacted | null }>
}
interface Client {
  readonly fetch: typeof fetch
  readonly token: unknown
}
interface Options {
  readonly token?: (token: unknown) => unknown
  readonly layer?: (token: unknown) => unknown
  readonly source?: (token: unknown) => unknown
  readonly plan?: (input: Input) => unknown
  readonly notes?: ReadonlyArray<string>
}

const apply = async (create: (input: Input, client: Client) => unknown, options: Options = {}) => {
  const { token = (one) => one, notes = ["hello"] } = options
  const load = (settings: { readonly token: unknown }) => {
    options.source?.(settings.token)
    return {}
  }
  const config = ProviderConfig.make(
    { token: secret },
    { sources: [Source.make({ name: "s", needs: ["token"], load })] }
  )
  const client = config.client(["token"], (settings) =>
    Effect.map(Network.fetch, (fetch): Client => ({ fetch, token: token(settings.token) }))
  )
  const layer = config.layer(["token"], ({ token }) => Layer.effectDiscard(Effect.sync(() => options.layer?.(token))))
  const resource = Resource.make("login", fields, {
    client,
    plan: (input) => {
      options.plan?.(input as Input)
      return {}
    },
    create: (input, { client }) => {
      const work = create(input, client)
      return Effect.isEffect(work) ? Effect.as(work as Effect.Effect<void>, {}) : Promise.resolve(work).then(() => ({}))
    },
    read: (state: object) => state,
    update: () => {},
    delete: () => {}
  })
  await using harness = await Harness.open(Provider.make("db", { config, layer, resources: [resource] }))
  const body = (note: string): Body => ({ note, password: "S3CRET-1", once: "S3CRET-2", user: [{ key: "S3CRET-3" }] })
  const resources = Object.fromEntries(notes.map((note, index) => [`db_login.n${index}`, body(note)]))
  const result = await harness.apply({ provider: { token: "S3CRET-4" }, resources })
  expect(said(result)).not.toContain("S3CRET")
  return { ok: result.ok, message: said(result), count: result.diagnostics.length }
}

describe.each<[string, (secret: unknown) => string]>([
  ["a template", (one) => `'${one}'`],
  ["String", String],
  ["join", (one) => ["a", one].join()],
  ["JSON.stringify", (one) => JSON.stringify({ one })],
  ["a replacer", (one) => JSON.stringify([one], (_, value) => value)],
  ["URLSearchParams", (one) => `${new URLSearchParams({ one: one as string })}`]
])("a secret in %s", (_, toText) => {
  test("is an error, which names it and the cure", async () => {
    const { ok, message } = await apply(({ password }) => toText(password))
    expect([ok, message]).toEqual([false, expect.stringMatching(/attribute password .*Redacted\.value/)])
  })
})

describe("a secret", () => {
  test.each<[string, string, Parameters<typeof apply>[0], Options]>([
    ["a block", "attribute user[0].key ", ({ user }) => JSON.stringify(user), {}],
    ["a write-only attribute", "attribute once ", ({ once }) => `${once}`, {}],
    ["a plan hook", "attribute password ", () => {}, { plan: ({ password }) => `${password}` }],
    ["a client's builder", "setting token ", () => {}, { token: String }],
    ["a client, later on", "setting token ", (_, { token }) => `${token}`, {}],
    ["a layer", "setting token ", () => {}, { layer: String }],
    ["a source", "setting token ", () => {}, { source: String }]
  ])("the secret of %s is named", async (_, name, create, options) => {
    expect(await apply(create, options)).toMatchObject({
      ok: false,
      message: expect.stringContaining(name)
    })
  })

  test("logging, comparing and unwrapping a secret pass in silence", async () => {
    const lines: Array<string> = []
    const loggers = [Logger.formatJson, Logger.formatLogFmt].map((one) => Logger.map(one, (line) => lines.push(line)))
    const create = (input: Input) => {
      const password = input.password as Redacted.Redacted
      lines.push(inspect(input), Formatter.format(input), Formatter.formatJson(input), Cause.pretty(Cause.fail(input)))
      lines.push(Cause.pretty(Cause.fail(password)))
      expect([Equal.equals(password, Redacted.make("S3CRET-1")), Redacted.value(password)]).toEqual([true, "S3CRET-1"])
      return Effect.log(password, input).pipe(Effect.annotateLogs({ password }), Effect.provide(Logger.layer(loggers)))
    }
    expect(await apply(create)).toEqual({ ok: true, count: 0, message: "" })
    expect(lines.map((line) => line.includes("<redacted>") && !/S3CRET|threw/.test(line))).toEqual(Array(7).fill(true))
  })
})

describe("Network.fetch", () => {
  const post = (body: string): RequestInit => ({ method: "POST", body })

  test.each<[string, (input: Input, client: Client) => Parameters<typeof fetch>]>([
    ["a URL", ({ password }) => [`${url}?p=${password}`]],
    ["a header", ({ password }) => [url, { headers: { key: password as never } }]],
    ["Basic auth", ({ password }) => [url, { headers: { authorization: `Basic ${btoa(`user:${password}`)}` } }]],
    ["JSON", (input) => [url, post(JSON.stringify(input))]],
    ["a Request", (input) => [new Request(url, post(JSON.stringify(input)))]],
    ["a logger's text", (input) => [url, post(Formatter.formatJson(input))]],
    ["a setting's header", (_, { token }) => [url, { headers: { authorization: `Bearer ${token}` } }]]
  ])("sends no placeholder in %s", async (_, request) => {
    const { ok, message } = await apply(async (input, client) => {
      await Promise.resolve()
      await client.fetch(...request(input, client))
    })
    expect([ok, received, message]).toEqual([false, [], expect.stringMatching(/Cannot create.*Redacted\.value/)])
  })

  test("sends no placeholder that the client's builder made, whatever the operator wrote", async () => {
    const create = (_: Input, { fetch, token }: Client) => fetch(url, { headers: { key: token as string } })
    const { ok } = await apply(create, { token: String, notes: ["a", "<redacted>"] })
    expect([ok, received]).toEqual([false, []])
  })

  test.each(["a promise", "an Effect"])("sends an operator's text from %s while another call slips", async (style) => {
    const send = ({ note, password }: Input, { fetch }: Client) =>
      fetch(url, post(note === "slip" ? `slip ${password}` : `${note}`))
    const create = (input: Input, client: Client) => {
      inspect(input)
      return style === "a promise"
        ? new Promise((resolve) => setImmediate(resolve)).then(() => send(input, client))
        : Effect.andThen(
            Effect.yieldNow,
            Effect.tryPromise(() => send(input, client))
          )
    }
    await apply(create, { notes: ["slip", "<redacted>"] })
    expect(received).toEqual(["<redacted>"])
  })
})
