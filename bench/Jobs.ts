/** `Jobs.ts NAME SIZE` does some work with plansafe as a library, and prints its cost. Each job has a process to itself. */
import assert from "node:assert/strict"
import { randomBytes } from "node:crypto"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Host, Provider, ProviderConfig, Resource, Source } from "plansafe"
import { Rest } from "plansafe/http"
import { ref, Scenario } from "plansafe/testing"
import { launch } from "../src/provider/Launch.ts"
import * as Config from "../src/testing/Config.ts"
import type { Cost } from "./Measure.ts"
import * as Usage from "./Usage.ts"

/** Sets the work up, which is not measured. The work throws unless it was all done. */
type Job = (size: number, url: string) => () => Promise<unknown>

const range = (size: number): ReadonlyArray<number> => Array.from({ length: size }, (_, index) => index)

/** Creates, updates, imports and destroys each object. Half of them refer to another. */
const scenario: Job = (size) => {
  const stored = new Map<string, object>()
  const save = (input: { readonly name: string }) => {
    stored.set(input.name, input)
    return {}
  }
  const site = Resource.make(
    "site",
    {
      name: Attribute.required(Schema.String, { replace: true }),
      note: Attribute.optional(Schema.String),
      parent: Attribute.optional(Schema.String)
    },
    {
      import: "name",
      create: save,
      read: ({ name }) => stored.get(name) ?? null,
      update: save,
      delete: ({ name }) => stored.delete(name)
    }
  )
  const each = <A>(make: (index: number) => A) =>
    Object.fromEntries(range(size).map((index) => [`acme_site.s${index}`, make(index)]))
  const resources = (note: string) =>
    each((index) => ({
      name: `s${index}`,
      note,
      ...(index % 2 === 1 && { parent: ref(`acme_site.s${index - 1}.name`) })
    }))
  return async () => {
    await Scenario.run(Provider.make("acme", { resources: [site] }), [
      { resources: resources("first"), after: () => assert.equal(stored.size, size) },
      {
        resources: resources("second"),
        expect: { changes: each(() => "update" as const) },
        verifyImport: each((index) => `s${index}`)
      }
    ])
    assert.equal(stored.size, 0)
  }
}

/** Declares settings, and resolves a quarter each from the block, the environment, `.env` and a YAML file, 10 times over. */
const configure: Job = (size) => {
  const folder = mkdtempSync(join(tmpdir(), "plansafe-bench-"))
  process.on("exit", () => rmSync(folder, { recursive: true }))
  const quarter = (which: number, prefix: string) =>
    range(size).flatMap((index) => (index % 4 === which ? [[`${prefix}${index}`, `value-${index}`] as const] : []))
  writeFileSync(
    join(folder, ".env"),
    quarter(0, "ACME_SETTING_")
      .map((pair) => `${pair.join("=")}\n`)
      .join("")
  )
  writeFileSync(
    join(folder, ".acmerc.yaml"),
    quarter(1, "setting_")
      .map((pair) => `${pair.join(": ")}\n`)
      .join("")
  )
  return async () => {
    const fields = range(size).map(
      (index) => [`setting_${index}`, Attribute.optional(Schema.String, { env: `ACME_SETTING_${index}` })] as const
    )
    const config = ProviderConfig.make(Object.fromEntries(fields), { sources: [Source.dotenv(), Source.files("acme")] })
    const both = config.prepare(Object.fromEntries(quarter(2, "setting_"))).pipe(
      Effect.flatMap(({ block }) => config.configure(block)),
      Effect.provideService(Host.Environment, Object.fromEntries(quarter(3, "ACME_SETTING_"))),
      Effect.provideService(Host.WorkingDirectory, folder)
    )
    for (const _ of range(10)) {
      const { settings } = await Effect.runPromise(both)
      for (const index of range(size)) {
        const found = settings[`setting_${index}`]
        assert.equal(found?._tag === "Known" && found.value, `value-${index}`)
      }
    }
  }
}

/** Refreshes resources that each have a secret, and scrubs a log line that quotes it. */
const secrets: Job = (size) => {
  const login = Resource.make(
    "login",
    { password: Attribute.required(Schema.String, { sensitive: true, replace: true }) },
    { create: () => ({}), read: (state) => state, delete: () => {} }
  )
  const provider = Provider.make("scaled", { resources: [login] })
  const session = Effect.runSync(launch(provider))
  const calls = session.resources.get("scaled_login") ?? assert.fail()
  return async () => {
    const config = Config.toValue(provider.declaration.root.shape, {}, "provider")
    await Effect.runPromise(session.configure({ config }))
    for (const _ of range(size)) {
      const password = randomBytes(18).toString("base64")
      const state = Config.toValue(login.definition.root.shape, { password }, "login")
      const reply = await Effect.runPromise(calls.read({ state, private: new Uint8Array(), deferralAllowed: false }))
      assert.deepEqual(reply.diagnostics, [])
      assert.equal(session.scrub(`GET /login?p=${encodeURIComponent(password)}`), "GET /login?p=(sensitive)")
    }
  }
}

const hasItems = (reply: unknown, size: number): void =>
  assert.equal((reply as { items: Array<unknown> }).items.length, size)

/** Gets one reply of `size` items with the kit's client. */
const reply: Job = (size, url) => async () => {
  const get = Effect.flatMap(Rest.client({ versions: { stable: url } }), ({ stable }) =>
    stable.get(["sites", "large"], Schema.Unknown)
  )
  hasItems(await Effect.runPromise(Effect.scoped(get)), size)
}

/** The same with Node's own `fetch` and `JSON.parse`. */
const bareReply: Job = (size, url) => async () =>
  hasItems(JSON.parse(await (await fetch(`${url}/sites/large`)).text()), size)

const jobs = { scenario, configure, secrets, reply, bareReply }
export type Name = keyof typeof jobs

const [name, size, url = ""] = process.argv.slice(2)
const work = jobs[name as Name](Number(size), url)
const before = process.cpuUsage()
await work()
const { user, system } = process.cpuUsage(before)
console.log(JSON.stringify({ time: (user + system) / 1000, memory: Usage.peak(process.pid) } satisfies Cost))
