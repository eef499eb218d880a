/** What users stored with a release opens, whole, in this one. See stored/README.md. */

import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Lossless from "lossless-json"
import { Host } from "plansafe"
import type { Body } from "plansafe/testing"
import { beforeAll, describe, expect, test } from "vitest"
import * as Target from "../../src/guard/Target.ts"
import * as Private from "../../src/kinds/state/Private.ts"
import { isError } from "../../src/model/diagnostic/Diagnostic.ts"
import * as Plain from "../../src/model/schema/Plain.ts"
import * as Equality from "../../src/model/value/Equality.ts"
import * as ValueJson from "../../src/model/value/json/ValueJson.ts"
import * as Value from "../../src/model/value/Value.ts"
import * as Marks from "../../src/server/wrap/Marks.ts"
import { open } from "./Opened.ts"
import * as Farm from "./providers/Farm.ts"
import { config } from "./providers/ZooConfig.ts"
import { fillServices, read, states, stored } from "./Releases.ts"

const decode = (bytes: Uint8Array) => Effect.runSync(Private.decode(bytes))

const run = Effect.runPromise
const deferralAllowed = false

interface StateFile {
  readonly resources: ReadonlyArray<{
    readonly type: string
    readonly name: string
    readonly instances: ReadonlyArray<{ schema_version: unknown; attributes: object; private: string }>
  }>
}

beforeAll(fillServices)

const gatesUsed: Record<string, unknown> = {
  "zoo_enclosure.full": { beta: ["camera", "climate"] },
  "zoo_enclosure.sparse": {},
  "zoo_keeper.stable": {},
  "zoo_keeper.beta": { beta: ["badge"] },
  "zoo_tour.gated": { labs: [] }
}

const files = states.flatMap((one) => ["terraform.tfstate", "tofu.tfstate"].map((file) => ({ ...one, file })))

describe.each(files)("$file in $folder", ({ folder, file, provider, configuration }) => {
  const { resources } = Lossless.parse(read(folder, file)) as StateFile

  test.each(Object.entries<Body>(configuration.resources))(
    "%s keeps every value, and plans no change",
    async (at, body) => {
      const object = resources.find(({ type, name }) => `${type}.${name}` === at)?.instances[0] ?? expect.fail()
      const { calls, value } = await open(provider, configuration.provider, at)
      const json = Lossless.stringify(object.attributes) ?? ""
      const upgraded = await run(calls.upgrade({ version: Number(object.schema_version), json }))
      const bytes = Buffer.from(object.private, "base64")
      const fresh = await run(calls.read({ state: upgraded.state, private: bytes, deferralAllowed }))
      for (const { diagnostics, state } of [upgraded, fresh]) {
        expect(diagnostics).toEqual([])
        // A later release may add attributes of its own.
        const kept = Lossless.parse(ValueJson.encode(calls.type, state)) as object
        expect(kept).toEqual({ ...kept, ...object.attributes })
      }
      // The time of the create is kept only until a refresh has found the object.
      const { created: _, ...lasting } = decode(bytes)
      expect(decode(fresh.private)).toMatchObject(lasting)

      // With a refresh and without one.
      for (const { state: prior, private: kept } of [fresh, { state: upgraded.state, private: bytes }]) {
        const plan = await run(calls.plan({ prior, private: kept, config: value(body), deferralAllowed }))
        expect([plan.diagnostics.filter(isError), plan.replace]).toEqual([[], []])
        expect(Equality.equals(calls.type, plan.planned, prior)).toBe(true)
      }
      expect(Plain.untyped(Value.get(fresh.state, "provider_gates"))).toEqual(gatesUsed[at] ?? null)
    }
  )
})

const kindsIn = (file: string, meaning: (bytes: Uint8Array) => unknown) =>
  Object.fromEntries(
    Object.entries<string>(JSON.parse(read(file))).map(([kind, text]) => [kind, meaning(Buffer.from(text))])
  )

test("each kind of private state of 0.1 keeps its meaning", () => {
  expect(kindsIn("v0.1/private.json", decode)).toEqual({
    plain: {},
    home: { home: "beta" },
    imported: { imported: true },
    pending: { pending: ["beta"] },
    homeAndPending: { home: "beta", pending: ["beta"] }
  })
})

test("each kind of private state that holds a plan's decisions keeps its meaning", () => {
  expect(kindsIn("decisions/private.json", decode)).toEqual({
    created: { created: 1_000_000, spelling: Target.digest('[["url","https://a.invalid/"]]') },
    closed: { closed: ["beta"] },
    undecided: { undecided: ["beta"] },
    successor: { pending: ["beta"], waivers: [["tier:one-of", "tier"]], settings: [["region", Target.digest("eu")]] }
  })
})

test("each kind of private state of 64d577d keeps its meaning", () => {
  const spelling = Target.digest('[["endpoint","https://EU.zoo.invalid/api/"]]')
  expect(kindsIn("64d577d/private.json", decode)).toEqual({
    home: { home: "beta", spelling },
    created: { origin: "created", created: 1798884562777, data: [["etag", 'W/"1"']] },
    imported: { imported: true },
    closed: { closed: ["beta"], spelling },
    undecided: { undecided: ["beta"], spelling },
    successor: {
      spelling,
      pending: ["beta"],
      waivers: [["species:one-of", "species"]],
      settings: [
        ["region", Target.digest("eu")],
        ["default_tags", "fab979e72498065a"]
      ]
    },
    hooked: { hooked: ["season"] },
    sdkv2: { origin: "sdkv2" }
  })
})

test("each of a wrapper's private keys of 64d577d keeps its meaning, and the child gets its own bytes", () => {
  const taken = (bytes: Uint8Array) => {
    const [marks, own] = Effect.runSync(Marks.take(bytes))
    return [marks, Buffer.from(own).toString()]
  }
  expect(kindsIn("64d577d/random/private.json", taken)).toEqual({
    object: [{ target: { realm: "north" }, spelling: Target.digest('[["realm","North/"]]') }, ""],
    sdkv2: [{ target: { realm: "north" } }, "null"],
    successor: [{ gates: ["beta"], waivers: ["random_pet.length"] }, '{"schema_version":"1"}']
  })
})

/** What a provider finds in a stored working directory, whose `home` and `etc` stand in for `~` and `/etc`. */
const settingsIn = async (folder: string, declared: typeof config | typeof Farm.config) => {
  const configured: Effect.Effect<{ settings: object; warnings: unknown }, unknown> = declared.configure({})
  const { settings, warnings } = await configured.pipe(
    Effect.provideService(Host.Environment, {}),
    Effect.provideService(Host.WorkingDirectory, stored(folder)),
    Effect.provideService(Host.HomeDirectory, stored(folder, "home")),
    Effect.provideService(Host.MachineDirectory, stored(folder, "etc")),
    run
  )
  expect(warnings).toEqual([])
  const known = Object.entries(settings).flatMap(([key, one]) =>
    one._tag === "Known" ? [[key, Redacted.isRedacted(one.value) ? Redacted.value(one.value) : one.value]] : []
  )
  return Object.fromEntries(known)
}

const eu = { region: "eu", endpoint: "https://eu.zoo.invalid" }
const oidc = { use_oidc: true, scopes: ["read", "write"] }

test.each(
  Object.entries({
    dotenv: { region: "012", endpoint: "https://zoo.invalid", token: "made-up #$token", use_beta: true, retries: 3 },
    yaml: {
      ...eu,
      profile: "work",
      retries: 7,
      token: "made-up-token",
      token_file_path: "token.txt",
      use_beta: true,
      default_tags: { account: "012345678901", note: "two\nlines\n" }
    },
    yml: { ...oidc, region: "no", endpoint: "https://no.zoo.invalid", client_id: "1e3", retries: 3 },
    json: { ...eu, ...oidc, client_id: "me", retries: 0, stable_only: false, default_tags: { café: "" } }
  })
)("a settings file of 0.1 gives the same values, without a warning: %s", async (name, expected) => {
  // Where no file has tags, the provider's custom source gives these.
  const others = { default_tags: { region: expected.region }, auth: expect.anything() }
  expect(await settingsIn(`v0.1/settings/${name}`, config)).toEqual({ ...others, ...expected })
})

test.each(
  Object.entries({
    dotenv: { host: "farm.invalid:8443", token: "Xk#9$fT", season: "late summer" },
    layered: {
      profile: "work",
      host: "https://work.farm.invalid",
      token: "made-up-token",
      tenant_id: "012",
      season: "spring",
      retries: 7,
      stable_only: true
    }
  })
)("the settings files of 64d577d give the same values, without a warning: %s", async (name, expected) => {
  expect(await settingsIn(`64d577d/settings/${name}`, Farm.config)).toEqual(expected)
})
