/** Two servers judge what the settings led to. SETTINGS_CASES and SETTINGS_SEED make a longer or another search. */
import { once } from "node:events"
import { mkdirSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs"
import { createServer, request } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource, Source } from "plansafe"
import { Harness, later } from "plansafe/testing"
import { expect, onTestFinished, test } from "vitest"
import { scratch } from "../support/Build.ts"
import { oneCli } from "../support/Programs.ts"
import { type Deal, deal, random, type Server } from "./Deals.ts"

const cases = Number(process.env.SETTINGS_CASES ?? 2000)
const firstSeed = Number(process.env.SETTINGS_SEED ?? 1)

interface Heard {
  readonly server: Server
  readonly method: string
  readonly path: string
  readonly token: string | undefined
}

/** Each server has an object of every name, so that nothing but the provider keeps a write from the wrong one. */
const listen = async (server: Server, heard: Array<Heard>) => {
  const http = createServer(({ method = "", url: path = "", headers }, response) => {
    heard.push({ server, method, path, token: headers.authorization })
    response.end()
  })
  await once(http.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void http.close().closeAllConnections())
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}`
}

/** It sets no safety option. */
const make = (usual: string | undefined) => {
  const config = ProviderConfig.make(
    {
      host: usual
        ? Attribute.optional(Schema.String, { env: "ACME_HOST", default: usual })
        : Attribute.required(Schema.String, { env: "ACME_HOST" }),
      token: Attribute.optional(Schema.String, { env: "ACME_TOKEN", sensitive: true }),
      profile: Attribute.optional(Schema.String, { env: "ACME_PROFILE" }),
      use_beta: Attribute.optional(Schema.Boolean),
      disable_beta: Attribute.optional(Schema.Boolean, { env: "ACME_DISABLE_BETA" })
    },
    { sources: [Source.dotenv(), Source.files("acme", { profile: "profile" })] }
  )
  const gate = config.gate("beta", { enable: "use_beta", disable: "disable_beta", default: "closed" })
  const client = config.client(
    ["host", "token"],
    ({ host, token }) =>
      async <A>(method: string, path: string, result: A) => {
        // `fetch` costs several times as much for each request.
        const sent = request(`${host}${path}`, {
          method,
          headers: token ? { authorization: Redacted.value(token) } : {}
        })
        const [response] = await once(sent.end(), "response")
        await once(response.resume(), "end")
        return result
      }
  )
  const fields = { note: Attribute.required(Schema.String), tint: Attribute.optional(Schema.String, { gate }) }
  const thing = Resource.make("thing", fields, {
    client,
    create: (input, { client }) => client("PUT", "/v1", input),
    read: (state, { client }) => client("GET", "/v1", state),
    update: (input, { client }) => client("PUT", "/v1", input),
    delete: (_, { client }) => client("DELETE", "/v1", undefined),
    beta: {
      read: (state, { client }) => client("GET", "/beta", state),
      write: (changes, { client }) => client("PUT", "/beta", changes)
    }
  })
  return Provider.make("acme", { config, resources: [thing] })
}

const faults = ({ tokens, killed, server: meant }: Deal, heard: ReadonlyArray<Heard>): ReadonlyArray<string> =>
  heard.flatMap(({ server, path, token }) => [
    ...(token !== undefined && !tokens.has(token) ? ["a secret was sent that nobody meant"] : []),
    ...(token !== undefined && tokens.get(token)?.includes(server) === false
      ? ["a secret reached another server"]
      : []),
    ...(killed && path === "/beta" ? ["beta was reached under a kill switch"] : []),
    ...(meant !== undefined && server !== meant ? ["another server answered than the one that was meant"] : [])
  ])

test("no secret strays, no kill switch fails, and no object is written to a second server", {
  timeout: 600_000
}, async () => {
  const heard: Array<Heard> = []
  const urls = [await listen(0, heard), await listen(1, heard)]
  const providers = [make(undefined), make(urls[0])]
  // Making and removing folders is slow, so the cases share them, and a harness serves until it holds an object.
  const kept = scratch()
  for (const folder of [".config", "home/.config/acme", "etc/acme"]) mkdirSync(join(kept, folder), { recursive: true })
  const harnesses: Array<Harness.Harness | undefined> = []
  onTestFinished(async () => void (await Promise.all(harnesses.map((one) => one?.close()))))
  const harnessFor = async (index: number) => {
    const last = harnesses[index]
    if (last && Object.keys(last.state()).length === 0) return last
    await last?.close()
    const fresh = await Harness.open(providers[index] as Provider.Provider)
    for (const folder of [".config", "home", "etc"]) symlinkSync(join(kept, folder), join(fresh.directory, folder))
    harnesses[index] = fresh
    return fresh
  }
  const failed = new Map<number, object>()
  const counts = { applied: 0, beta: 0, updated: 0 }
  for (let seed = firstSeed; seed < firstSeed + cases; seed++) {
    const next = random(seed)
    const harness = await harnessFor(seed % 2)
    const written = new Set<Server>()
    for (const note of ["first", "second"]) {
      const dealt = deal(next, urls, seed % 2 === 1)
      const paths = Object.entries(dealt.files).map(([name, content]) => {
        const path = join(harness.directory, name)
        writeFileSync(path, content)
        return path
      })
      const resources = { "acme_thing.a": { note, ...(next() < 0.5 && { tint: note }) } }
      const { ok } = await harness.apply({ provider: dealt.provider, env: dealt.env, resources } as never)
      for (const path of paths) unlinkSync(path)
      const requests = heard.splice(0)
      for (const { server, method } of requests) if (method !== "GET") written.add(server)
      const found = [
        ...faults(dealt, requests),
        ...(written.size > 1 ? ["an object was written to a second server"] : [])
      ]
      if (found.length > 0 && !failed.has(seed))
        failed.set(seed, { seed, found: [...new Set(found)], requests, ...dealt })
      counts[note === "first" ? "applied" : "updated"] += Number(ok)
      counts.beta += Number(requests.some(({ path }) => path === "/beta"))
      if (written.size === 0) break
    }
  }
  expect([...failed.values()].slice(0, 1), `${failed.size} of ${cases} cases fail`).toEqual([])
  // Refusing everything would pass too.
  expect(counts.applied).toBeGreaterThan(cases / 4)
  expect(Math.min(counts.beta, counts.updated)).toBeGreaterThan(cases / 25)
})

oneCli("a host that is unknown in the plan", (cli) => {
  test("gets the shell's token at apply only if it turns out to be the shell's server", async () => {
    const heard: Array<Heard> = []
    const [production, other] = [await listen(0, heard), await listen(1, heard)]
    const env = { ACME_HOST: production, ACME_TOKEN: "hunter2" }
    await using harness = await Harness.open(make(undefined), { cli, env })
    const apply = (host: string) =>
      harness.apply({ provider: { host: later(host) }, resources: { "acme_thing.a": { note: "a" } } })
    const { diagnostics } = await apply(other)
    expect([diagnostics.map(({ summary }) => summary), heard]).toEqual([["token belongs to another server"], []])
    expect((await apply(production)).diagnostics).toEqual([])
    expect(heard[0]).toMatchObject({ server: 0, token: "hunter2" })
  })
})
