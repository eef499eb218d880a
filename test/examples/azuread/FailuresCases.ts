/** A service principal with a stable and a beta property, on a Graph that fails. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Emulator from "../../support/graph/Emulator.ts"

export const address = "azuread_service_principal.app"
export const appId = "33333333-3333-4333-8333-333333333333"

const values = (name: string) => ({ notes: name, saml_metadata_url: `https://example.com/${name}` })
type Values = ReturnType<typeof values>
const [first, second] = [values("first"), values("second")]
const config = (wanted: Values | undefined) => ({
  resources: wanted ? { [address]: { application_id: appId, ...wanted } } : {}
})

const requestLimit = Duration.toMillis("30 seconds")
const operationLimit = Duration.toMillis("20 minutes")

/** A clock on which a back-off takes no time, and a time limit runs out only when `expire` names its length. */
const impatient = () => {
  const limits = new Map([requestLimit, operationLimit].map((millis) => [millis, Latch.makeUnsafe()]))
  const sleep = (duration: Duration.Duration) => limits.get(Duration.toMillis(duration))?.await ?? Effect.yieldNow
  const clock: Clock.Clock = Object.assign(Object.create(Effect.runSync(Clock.Clock)), { sleep })
  const expire = (millis: number) => Effect.runSync(limits.get(millis)?.release ?? Effect.void)
  return { services: Context.make(Clock.Clock, clock), expire }
}

const line = ({ method, version, path }: Emulator.Request) =>
  version === "login" ? "sign-in" : `${method} ${version} ${path.replace(/[0-9a-f-]{36}/, "{id}")}`
const post = "POST v1.0 /servicePrincipals"

const errors = ({ diagnostics }: Harness.Result) =>
  diagnostics.flatMap(({ severity, detail }) => (severity === "error" ? [detail] : [])).join("\n")

const start = async (cli: string | undefined, existing?: Values) => {
  const graph = await Emulator.start()
  const { services, expire } = impatient()
  const harness = await Harness.open(provider, { cli, services, env: { ...graph.env, AAD_USE_BETA_FEATURES: "true" } })
  if (existing) expect(errors(await harness.apply(config(existing)))).toBe("")
  graph.take()
  const held = () =>
    graph.objects("servicePrincipals").map((one) => ({
      id: one.id,
      notes: one.notes,
      saml_metadata_url: one.samlMetadataUrl
    }))
  const fail = (fault: Emulator.Fault, matches: (request: Emulator.Request) => boolean, limit = requestLimit) => {
    graph.fault = (request) => {
      if (!matches(request)) return undefined
      if (fault === "hang") expire(limit)
      return fault
    }
  }
  /** With Graph healthy again, one apply leaves nothing to do, and Graph holds what is wanted and the `orphans`. */
  const converges = async (wanted: Values | undefined, orphans: ReturnType<typeof held> = [], more = {}) => {
    graph.fault = undefined
    expect(errors(await harness.apply({ ...config(wanted), ...more }))).toBe("")
    const plan = await harness.plan(config(wanted))
    expect([errors(plan), plan.changes]).toEqual(["", {}])
    const id = harness.state()[address]?.attributes.id
    expect(held()).toEqual([...orphans, ...(wanted ? [{ id, ...wanted }] : [])])
    if (!wanted) expect(harness.state()).toEqual({})
  }
  const close = () => harness.close().then(() => graph.close())
  return { graph, harness, held, fail, converges, [Symbol.asyncDispose]: close }
}

const operations = {
  create: { from: undefined, to: first, writes: [post, "PATCH beta /servicePrincipals/{id}"] },
  update: {
    from: first,
    to: second,
    writes: ["PATCH v1.0 /servicePrincipals/{id}", "PATCH beta /servicePrincipals/{id}"]
  },
  delete: { from: first, to: undefined, writes: ["DELETE v1.0 /servicePrincipals/{id}"] }
}
type Operation = keyof typeof operations

/** What a plan and an apply send when nothing fails. */
const cleanRun = async (cli: string | undefined, operation: Operation) => {
  const { from, to, writes } = operations[operation]
  await using azure = await start(cli, from)
  expect(errors(await azure.harness.apply(config(to)))).toBe("")
  const lines = azure.graph.take().map(line)
  expect(lines).toEqual(expect.arrayContaining(["sign-in", ...writes]))
  return lines
}

export type Way = 400 | 429 | 500 | "drop" | "drop-after" | "hang"

interface Case {
  readonly operation: Operation
  readonly way: Way
  /** Whether every later request of the same form fails too. */
  readonly lasting: boolean
  /** The request that fails, and how many of its form go through before it. */
  readonly target: string
  readonly spared?: number
}

export const survives = async (cli: string | undefined, { operation, way, lasting, target, spared = 0 }: Case) => {
  const { from, to } = operations[operation]
  await using azure = await start(cli, from)
  const { graph, harness, held } = azure
  let seen = 0
  azure.fail(way, (request) => line(request) === target && (lasting ? seen++ >= spared : seen++ === spared))
  const result = await harness.apply(config(to))
  const said = errors(result)
  const requests = graph.take()
  const saved = harness.state()[address]
  const [object] = held()
  const acknowledged = (start: string) =>
    requests.some((request) => line(request).startsWith(start) && [201, 204].includes(request.status))

  // Only a refusal shows that Graph did not act on a POST. Anything else that may pass is tried again.
  const inDoubt = target === post && way !== 400 && way !== 429
  const repeated = way !== 400 && !inDoubt
  const recovered = repeated && !lasting
  expect(result.ok, said).toBe(recovered)
  expect(seen).toBeGreaterThan(spared + Number(repeated))
  if (!repeated) expect(seen).toBe(spared + 1)
  if (recovered) expect(result.diagnostics).toEqual([])
  const shown = JSON.stringify(result.diagnostics)
  const named = target === "sign-in" ? "Could not sign in" : target.replace(/ (\S+) /, " /$1").replace("{id}", "")
  if (!recovered) expect(shown).toContain(named)
  expect(shown).not.toContain(Emulator.clientSecret)

  expect(held().length).toBeLessThanOrEqual(1)
  expect(said.includes("terraform import ADDRESS ID"), said).toBe(inDoubt)
  expect(said.includes("The reply to this request was lost"), said).toBe(inDoubt && way !== 500)

  const known = operation === "create" ? acknowledged(post) : operation === "update" || !result.ok
  expect(saved !== undefined).toBe(known)
  if (operation === "delete" && !saved) expect(held()).toEqual([])
  if (saved) {
    // State has exactly the writes that Graph acknowledged and then showed, and Graph has those too.
    const shown = (version: string) =>
      acknowledged(`PATCH ${version}`) && (result.ok || !target.startsWith(`GET ${version}`))
    const written = {
      ...((acknowledged(post) || shown("v1.0")) && { notes: to?.notes }),
      ...(shown("beta") && { saml_metadata_url: to?.saml_metadata_url })
    }
    expect(saved.attributes).toMatchObject({ saml_metadata_url: null, ...from, ...written })
    if (operation !== "delete") expect(object).toMatchObject({ id: saved.attributes.id, ...written })
  }
  const tainted = operation === "create" && known && !result.ok
  expect(saved?.tainted ?? false).toBe(tainted)
  expect(/next apply replaces it.*untaint/s.test(said), said).toBe(tainted)

  const orphans = known ? [] : held()
  expect(orphans).toHaveLength(Number(target === post && way === "drop-after"))
  await azure.converges(to, orphans)
  if (operation === "update") expect(held()[0]?.id).toBe(object?.id)
}

/** Fails each request of each operation in turn, in process. */
export const matrix = async (ways: ReadonlyArray<Way>, lasting: boolean) => {
  for (const operation of ["create", "update", "delete"] as const) {
    const lines = await cleanRun(undefined, operation)
    for (const [index, target] of lines.entries()) {
      const spared = lines.slice(0, index).filter((one) => one === target).length
      test.each(ways)(`${operation}, request ${index + 1} (${target}): %s ${lasting ? "for good" : "once"}`, (way) =>
        survives(undefined, { operation, way, lasting, target, spared })
      )
    }
  }
}

export const lostReplyIsImported = async (cli: string | undefined) => {
  await using azure = await start(cli)
  const { graph, harness, held } = azure
  azure.fail("drop-after", (request) => line(request) === post)
  expect(errors(await harness.apply(config(first)))).toMatch(/reply to this request was lost.*import block/s)
  expect(harness.state()).toEqual({})
  await azure.converges(first, [], { import: { [address]: held()[0]?.id } })
  expect(graph.take().filter((request) => line(request) === post)).toHaveLength(1)
}

/** The create's own time limit runs out while Graph is silent about `method`. */
export const timesOut = async (cli: string | undefined, method: "POST" | "PATCH") => {
  await using azure = await start(cli)
  azure.fail("hang", (request) => line(request).startsWith(method), operationLimit)
  const said = errors(await azure.harness.apply(config(first)))
  const outcome = { said, saved: azure.harness.state()[address], held: azure.held() }
  await azure.converges(first)
  return outcome
}
