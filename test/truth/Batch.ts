/** Takes cases through their steps side by side, as the resources of one provider. Each has its own gate and target. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig } from "plansafe"
import { Harness, later } from "plansafe/testing"
import { Case } from "./Case.ts"
import type { Tree } from "./Design.ts"
import * as Handlers from "./Handlers.ts"
import * as Kit from "./Kit.ts"
import type { Settings } from "./Steps.ts"

export interface Options {
  readonly cli?: string | undefined
  /** Whether the REST kit makes the handlers, and the service is behind HTTP. */
  readonly kit?: boolean
}

export interface Report {
  /** One for each case that failed, with its seed and history. */
  readonly failures: ReadonlyArray<string>
  readonly events: ReadonlySet<string>
}

/** A short wait moves the time on at once. A time-out never runs out. */
const fakeClock = () => {
  let time = Date.UTC(2030, 0)
  const now = () => time
  const nanos = () => BigInt(Math.round(time)) * 1_000_000n
  const clock: Clock.Clock = Object.create(
    Effect.runSync(Clock.Clock),
    Object.getOwnPropertyDescriptors({
      currentTimeMillisUnsafe: now,
      currentTimeMillis: Effect.sync(now),
      currentTimeNanosUnsafe: nanos,
      currentTimeNanos: Effect.sync(nanos),
      monotonicTimeNanosUnsafe: nanos,
      monotonicTimeNanos: Effect.sync(nanos),
      sleep: (duration: Duration.Duration) =>
        Duration.toMillis(duration) > 60_000
          ? Effect.never
          : Effect.sync(() => {
              time += Duration.toMillis(duration)
            })
    })
  )
  return { now, services: Context.make(Clock.Clock, clock) }
}

type Server = Awaited<ReturnType<typeof Kit.serve>> | undefined

const providerOf = (cases: ReadonlyArray<Case>, server: Server) => {
  const settings = cases.flatMap(({ seed }) => [
    [`use_beta${seed}`, Attribute.optional(Schema.Boolean, { env: `BETA${seed}` })],
    [`host${seed}`, Attribute.optional(Schema.String, { env: `HOST${seed}`, target: true })]
  ])
  const config = ProviderConfig.make(Object.fromEntries(settings) as Record<never, never>)
  const resources = cases.map((one) => {
    const { seed, design, service } = one
    const wiring: Handlers.Wiring = {
      name: `case${seed}`,
      gate: config.gate(`beta${seed}`, { enable: `use_beta${seed}` as never, default: "closed" }),
      client: (build) => config.client([`host${seed}` as never], (given: Tree) => build(String(given[`host${seed}`]))),
      service,
      file: () => one.file
    }
    return server && design.wire ? server.resource(design, design.wire, wiring) : Handlers.resource(design, wiring)
  })
  return Provider.make("gen", { config, resources } as never)
}

const envOf = (cases: ReadonlyArray<Case>, when: "atPlan" | "atApply"): Record<string, string | undefined> => {
  const list = (entry: (settings: Settings, one: Case) => string | false) =>
    cases.flatMap((one) => entry(one.attempt[when], one) || []).join() || undefined
  const ruled = ({ design }: Case) => design.shape.members.some(({ role }) => role === "ruled")
  return Object.fromEntries([
    ["GEN_IGNORE_VALIDATION", list(({ waived }, one) => waived && ruled(one) && `${one.type}.tier`)],
    ["GEN_ACCEPT_TARGET_CHANGE", list(({ accepted, host }) => accepted && host)],
    ...cases.flatMap(({ seed, attempt }) => [
      [`BETA${seed}`, String(attempt[when].open)],
      [`HOST${seed}`, attempt[when].host]
    ])
  ])
}

/** The settings that are unknown until the apply. */
const blockOf = (cases: ReadonlyArray<Case>): Tree =>
  Object.fromEntries(
    cases.flatMap(({ seed, attempt: { unknown, atApply } }) =>
      unknown
        ? [unknown === "host" ? [`host${seed}`, later(atApply.host)] : [`use_beta${seed}`, later(atApply.open)]]
        : []
    )
  )

/** The errors of each case. The CLIs give no address with the error of a delete, so there the text has to tell. */
const errorsOf = (cases: ReadonlyArray<Case>, { diagnostics }: Harness.Result): Map<Case, Array<string>> => {
  const found = new Map<Case, Array<string>>()
  for (const { severity, summary, detail, address } of diagnostics) {
    if (severity !== "error") continue
    const text = `${summary}: ${detail}`.replace(/\s+/g, " ")
    const seed = /(?:case|beta|host|home)(\d+)/i.exec(`${address} ${text}`)?.[1]
    const one = cases.length === 1 ? cases[0] : cases.find((other) => String(other.seed) === seed)
    if (!one) throw new Error(`An error names no case: ${text}`)
    found.set(one, [...(found.get(one) ?? []), text])
  }
  return found
}

/** Stops at the first round in which a case fails, since its object could hold up every later plan. */
const play = async (seeds: ReadonlyArray<number>, cli: Options["cli"], server: Server) => {
  const { now, services } = fakeClock()
  const cases = seeds.map((seed) => new Case(seed, now, { overHttp: server !== undefined, alone: cli === undefined }))
  await using harness = await Harness.open(providerOf(cases, server), { cli, services })
  let state = harness.state()
  const objectsOf = ({ type }: Case): ReadonlyArray<Tree> =>
    Object.entries(state).flatMap(([address, { attributes }]) => (address.startsWith(`${type}.`) ? [attributes] : []))
  const each = <A>(part: (one: Case) => A | undefined): Record<string, A> =>
    Object.fromEntries(cases.flatMap((one) => (part(one) === undefined ? [] : [[one.address, part(one) as A]])))
  const plan = async (): Promise<Harness.Plan | undefined> => {
    for (const { service, attempt } of cases) service.expect(attempt.planFault)
    const config = { resources: each(({ attempt }) => attempt.body), import: each((one) => one.importAs) }
    const replace = cases.flatMap(({ attempt, address }) => (attempt.replace ? [address] : []))
    const made = await harness.plan({ ...config, provider: blockOf(cases), env: envOf(cases, "atPlan") }, { replace })
    if (made.ok) return made
    const called = [...errorsOf(cases, made)].map(([one, errors]) => one.planFailed(errors))
    return called.every(Boolean) ? plan() : undefined
  }
  while (cases.some(({ done }) => !done) && cases.every(({ problems }) => problems.length === 0)) {
    for (const one of cases) one.advance()
    const saved = await plan()
    if (!saved) break
    for (const one of cases) one.planned(objectsOf(one), saved.changes[one.address])
    const errors = errorsOf(cases, await saved.apply({ env: envOf(cases, "atApply") }))
    state = harness.state()
    for (const one of cases) one.applied(objectsOf(one), errors.get(one) ?? [])
  }
  return cases
}

/** Plays the seeds in batches. Cases that a neighbour's failure cut short are played again without it. */
export const run = async (seeds: ReadonlyArray<number>, { cli, kit }: Options = {}): Promise<Report> => {
  await using server = kit ? await Kit.serve() : undefined
  // A CLI is slow to start. In process a neighbour only adds plans, since one failed refresh fails them all.
  const size = cli ? 50 : 1
  const failures: Array<string> = []
  const events = new Set<string>()
  const left = [...seeds]
  while (left.length > 0) {
    for (const one of await play(left.splice(0, size), cli, server)) {
      if (one.problems.length > 0) failures.push(one.report())
      else if (!one.done) left.unshift(one.seed)
      for (const event of one.events) events.add(event)
    }
  }
  return { failures, events }
}

/** `count` seeds from `from`, unless TRUTH_SEED gives just one, or TRUTH_FROM and TRUTH_CASES another range. */
export const seeds = (from: number, count: number): ReadonlyArray<number> => {
  const { TRUTH_SEED: seed, TRUTH_FROM: start = from, TRUTH_CASES: length = count } = process.env
  return seed ? [Number(seed)] : Array.from({ length: Number(length) }, (_, index) => Number(start) + index)
}
