/** `config.prepare` and `config.configure`: resolving settings in a program that is not a served provider. */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import type * as Value from "../model/value/Value.ts"
import * as Alternatives from "./Alternatives.ts"
import { decide, type GateDecision } from "./Decision.ts"
import type { Declaration } from "./Declaration.ts"
import * as Needs from "./Needs.ts"
import * as Phases from "./Phases.ts"
import * as Resolver from "./Resolver.ts"
import type { Resolution } from "./Settings.ts"

/** What `config.prepare` gives. */
export interface Prepared<Input> {
  /** The block, with a default wherever no source has an answer. Secrets are redacted. */
  readonly block: Input
  readonly warnings: ReadonlyArray<Diagnostic.Diagnostic>
}

/** What `config.configure` gives: how each setting resolved. */
export interface Configured<Resolutions, Values> {
  readonly settings: Resolutions
  /** Each gate and feature, by its name. */
  readonly gates: Readonly<Record<string, GateDecision>>
  readonly warnings: ReadonlyArray<Diagnostic.Diagnostic>
  /** The values themselves. Fails if one of them is unknown, or if a required setting is absent. */
  values<const Name extends keyof Values & string>(
    ...names: ReadonlyArray<Name>
  ): Effect.Effect<Pick<Values, Name>, Diagnostic.Failure>
}

/** What each prepared block was made from, so that Configure still knows a default from what the operator wrote. */
const originals = new WeakMap<object, Value.Value>()

const run = (declaration: Declaration, block: object, late: boolean) =>
  Effect.gen(function* () {
    const problems: Array<Plain.Problem> = []
    const value = originals.get(block) ?? Plain.fromPlain(declaration.root.shape, block, { problems })
    const resolved = yield* Phases.resolve(declaration, value)
    const diagnostics = [
      ...problems.map(({ path, reason }) =>
        Diagnostic.error(
          `Invalid ${Path.format(path)}`,
          resolved.scrub(`${Path.format(path)} in the provider block ${reason}.`)
        )
      ),
      ...resolved.review.early,
      ...(late ? resolved.review.late : [])
    ]
    if (diagnostics.some(Diagnostic.isError)) return yield* Effect.fail(new Diagnostic.Failure(diagnostics))
    return { value, resolved, warnings: diagnostics }
  })

export const prepare = (declaration: Declaration, given: object): Effect.Effect<Prepared<object>, Diagnostic.Failure> =>
  Effect.map(run(declaration, given, false), ({ value, resolved, warnings }) => {
    const block = Object.freeze(Plain.toPlain(declaration.root.shape, Phases.prepared(resolved, value)) as object)
    originals.set(block, value)
    return { block, warnings }
  })

const resolution = (resolved: Phases.Resolved, name: string): Resolution<unknown> => {
  const ignored = resolved.unused.has(name) ? Resolver.flatten(resolved.setting(name)) : []
  if (ignored.some(({ answers }) => answers[0]?.problem)) return { _tag: "Absent", places: [] }
  const waitsFor = Needs.waiting(resolved, [name])
  if (waitsFor.length > 0) return { _tag: "Unknown", waitsFor }
  const choice = resolved.choices.get(name)
  const outcome = choice ? (choice._tag === "Chosen" ? choice.by : undefined) : resolved.setting(name)
  if (choice) {
    const { alternatives, unsupported } = resolved.declaration
    const method =
      choice._tag === "Chosen" && !unsupported.has(choice.method) && alternatives.get(name)?.[choice.method]
    const lacking = method ? Alternatives.lacking(method, resolved.setting) : []
    const places = lacking.flatMap((need) => resolved.setting(need).places)
    if (!method || lacking.length > 0) return { _tag: "Absent", places: [...new Set(places)] }
  } else if (outcome && outcome.field.mode !== "group" && !Walk.isWritten(outcome.field, Resolver.value(outcome))) {
    return { _tag: "Absent", places: outcome.places }
  }
  const answers = (outcome ? Resolver.flatten(outcome) : []).map((one) => one.answers)
  const own = answers.find(([first]) => first && first.origin.source !== "default") ?? []
  const [origin = Resolver.byDefault, ...overrides] = own.map(({ origin: { source, label, description } }) => ({
    source,
    label,
    description
  }))
  return { _tag: "Known", value: Needs.plain(resolved, name), origin, overrides }
}

export const configure = (
  declaration: Declaration,
  block: object
): Effect.Effect<Configured<object, Record<string, unknown>>, Diagnostic.Failure> =>
  Effect.map(run(declaration, block, true), ({ resolved, warnings }) => {
    const names = [...declaration.root.shape.fields.keys(), ...declaration.alternatives.keys()]
    return {
      settings: Object.fromEntries(names.map((name) => [name, resolution(resolved, name)])),
      gates: Object.fromEntries(
        declaration.gates.map((gate) => {
          const { state, reason, wayIn } = decide(gate, resolved.setting)
          return [gate.name, { state, reason, wayIn }]
        })
      ),
      warnings,
      values: (...listed) => {
        const found = Needs.values(resolved, listed)
        return found instanceof Diagnostic.Failure ? Effect.fail(found) : Effect.succeed(found as never)
      }
    }
  })
