/** Steps that are applied one after another to one state. A failure is an `AssertionError`, which any runner reports. */
import * as Effect from "effect/Effect"
import { unknown } from "../model/value/Value.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import * as ConfigGraph from "./ConfigGraph.ts"
import type { Action } from "./Engine.ts"
import * as Expect from "./Expect.ts"
import * as Harness from "./Harness.ts"
import * as VerifyImport from "./VerifyImport.ts"

/**
 * By address. Attributes that are left out may be anything, a `RegExp` matches text, a `ref` stands for that attribute,
 * and null is no object.
 */
export type Objects = Readonly<Record<string, Config.Body | null>>

/** What a step must give. What is left out is not looked at, except errors. */
export interface Expectation {
  /** Every change in the plan. */
  readonly changes?: Readonly<Record<string, Action>>
  /** With `unknown` for what is known after apply. */
  readonly planned?: Objects
  readonly state?: Objects
  /** Text that the errors hold, between them. Without this, any error fails the step. */
  readonly errors?: ReadonlyArray<Expect.Pattern>
  /** Like `errors`, but without this no warning fails the step. */
  readonly warnings?: ReadonlyArray<Expect.Pattern>
}

/** A configuration to plan and apply, and what to expect of it. */
export interface Step extends Config.Config, Harness.PlanOptions {
  /** Shown if the step fails. */
  readonly name?: string
  readonly planOnly?: boolean
  /** Laid over the step's variables for the apply alone, as when a saved plan is applied on another machine. */
  readonly applyEnv?: Config.Config["env"]
  /** After the apply, imports each address into an empty state, by an id or an identity, which may hold a `ref`. It must equal the state. */
  readonly verifyImport?: Readonly<Record<string, string | Config.Ref | Config.Body>>
  /** Attributes that `verifyImport` does not compare: dotted names without indexes, such as `rule.token`. */
  readonly verifyImportIgnore?: ReadonlyArray<string>
  readonly expect?: Expectation
  /** Runs first: for changing an object behind the provider's back. */
  readonly before?: (harness: Harness.Harness) => unknown
  /** Runs after the apply, before the next plan is checked: for assertions of your own. */
  readonly after?: (result: Harness.Result, harness: Harness.Harness) => unknown
}

/** Awaits what a hook returned, and runs it if it is an Effect, so that the assertions in it count. */
const finish = async (task: unknown): Promise<void> => {
  const result = await task
  if (Effect.isEffect(result)) await finish(Effect.runPromise(result as Effect.Effect<unknown>))
}

const attributesIn = (harness: Harness.Harness): Readonly<Record<string, Config.Body>> =>
  Object.fromEntries(Object.entries(harness.state()).map(([address, { attributes }]) => [address, attributes]))

const compare = (
  provider: Provider,
  where: "plan" | "state",
  expected: Objects = {},
  actual: Objects
): ReadonlyArray<string> => {
  const fill = (marker: Config.Later | Config.Ref): unknown => {
    if (marker instanceof Config.Later) return where === "plan" ? unknown : Config.substitute(marker.value, fill)
    return Config.resolve(marker, actual)
  }
  return Object.entries(expected)
    .flatMap(([address, body]) => {
      const { shape } = Config.rootOf(provider, address)
      return Expect.differences(shape, Config.substitute(body, fill), actual[address] ?? null, [address])
    })
    .map(({ place, actual, expected }) => `in the ${where}, ${place} is ${actual}, not ${expected}`)
}

/** What a plan that should be empty would change, attribute by attribute. */
const drift = (provider: Provider, { changes, prior, planned }: Harness.Result): ReadonlyArray<string> =>
  Object.entries(changes).map(([address, action]) => {
    if (action === "create") return `create ${address}: read says that it is gone`
    if (action === "read") return `read ${address}: it waits for what it refers to`
    const found = Expect.differences(Config.rootOf(provider, address).shape, prior[address], planned[address], [])
    // Computed attributes become unknown because something else changes.
    const causes = found.filter(({ actual }) => actual !== "unknown")
    const reasons = (causes.length > 0 ? causes : found).map(
      ({ place, expected, actual }) => `${place} is read as ${expected}, but planned as ${actual}`
    )
    return `${action} ${address}: ${reasons.join("; ")}`
  })

/** The attributes behind each update or replacement that the step does not expect. */
const unexpected = (provider: Provider, expected: Expectation["changes"], result: Harness.Result) => {
  const changes = Object.entries(result.changes).filter(
    ([address, action]) => (action === "update" || action === "replace") && action !== expected?.[address]
  )
  return drift(provider, { ...result, changes: Object.fromEntries(changes) })
}

const check = async (
  provider: Provider,
  harness: Harness.Harness,
  step: Step,
  label: string,
  result: Harness.Result
): Promise<void> => {
  const { expect = {}, release = provider } = step
  Expect.insist(label, Expect.diagnostics("error", expect.errors ?? [], result.diagnostics))
  Expect.insist(label, [
    ...(expect.warnings ? Expect.diagnostics("warning", expect.warnings, result.diagnostics) : []),
    ...(expect.changes
      ? [...Expect.changes(expect.changes, result.changes), ...unexpected(release, expect.changes, result)]
      : []),
    ...compare(release, "plan", expect.planned, result.planned),
    ...compare(release, "state", expect.state, attributesIn(harness))
  ])
  await finish(step.after?.(result, harness))
  if (step.planOnly || step.destroy || !result.ok) return
  const next = await harness.plan(Config.applied(step))
  Expect.insist(`${label}: the plan after it failed`, Expect.diagnostics("error", [], next.diagnostics))
  Expect.insist(`${label}: the plan after it is not empty`, drift(release, next))
}

/**
 * Destroys every object. A step may spoil the provider's settings on purpose, so those of each applied step are tried,
 * the latest first. Gives a line for each object that is left, for each error that left it, and for any crash of the CLI.
 */
const destroy = async (
  provider: Provider,
  harness: Harness.Harness,
  applied: ReadonlyArray<Step>
): Promise<ReadonlyArray<string>> => {
  const left = (): ReadonlyArray<string> =>
    Object.entries(harness.state())
      .filter(([address]) => !Config.isData(address))
      .map(([address, { attributes }]) => {
        const secret = Config.rootOf(applied.at(-1)?.release ?? provider, address).shape.fields.get("id")?.holdsSecret
        return `${address}${attributes.id && !secret ? ` (id ${attributes.id})` : ""} is left behind`
      })
  const [reasons, broken] = [new Set<string>(), new Set<string>()]
  for (const step of applied.toReversed()) {
    if (left().length === 0) break
    const config = Config.applied(step)
    const needed = ConfigGraph.openedFirst(config).map((address) => [address, config.resources?.[address]])
    try {
      const { diagnostics } = await harness.apply({
        ...config,
        resources: Object.fromEntries(needed),
        import: {},
        moved: {}
      })
      for (const one of diagnostics) if (one.severity === "error") reasons.add(Expect.format(one))
    } catch (error) {
      broken.add(String(error))
    }
  }
  return [...(left().length === 0 ? [] : [...left(), ...reasons]), ...broken]
}

/**
 * Each step is a whole configuration. It is planned and applied, and then the next plan must be empty. Whatever is left
 * at the end is destroyed, after a failure too.
 */
export const run = async (
  provider: Provider,
  steps: ReadonlyArray<Step>,
  options: Harness.Options = {}
): Promise<void> => {
  const harness = await Harness.open(provider, options)
  const applied: Array<Step> = []
  const play = async (): Promise<void> => {
    for (const [index, step] of steps.entries()) {
      await finish(step.before?.(harness))
      const plan = await harness.plan(step, step)
      if (plan.ok && !step.planOnly) {
        if (step.applyEnv) applied.push({ ...step, env: { ...step.env, ...step.applyEnv } })
        applied.push(step)
      }
      const label = `Step ${index + 1}${step.name ? ` (${step.name})` : ""}`
      await check(provider, harness, step, label, step.planOnly ? plan : await plan.apply({ env: step.applyEnv }))
      if (step.verifyImport) {
        const { verifyImport: ids, verifyImportIgnore: ignore = [] } = step
        const problems = await VerifyImport.problems(provider, step, attributesIn(harness), { ids, ignore }, options)
        Expect.insist(`${label}: the import after it`, problems)
      }
    }
  }
  try {
    await play().catch(async (error: unknown) => {
      Expect.insist(
        `${error instanceof Error ? error.message : error}\nThe destroy after that`,
        await destroy(provider, harness, applied)
      )
      throw error
    })
    Expect.insist("The destroy after the last step", await destroy(provider, harness, applied))
  } finally {
    await harness.close()
  }
}
