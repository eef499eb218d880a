/** Gives a client or a layer the settings that it listed, as plain values, or says which of them are still unknown. */
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import type * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Value from "../model/value/Value.ts"
import type { Resolved } from "./Phases.ts"
import * as Resolver from "./Resolver.ts"

const ofMethod = ({ declaration, choices }: Resolved, group: string) => {
  const choice = choices.get(group)
  if (choice?._tag !== "Chosen") return undefined
  const { needs = [], takes = [] } = declaration.alternatives.get(group)?.[choice.method] ?? {}
  return { tag: choice.method, names: [...needs, ...takes] }
}

/** The unknown settings among `names` and behind them. A name may be that of a group of alternatives. */
export const waiting = (resolved: Resolved, names: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...new Set(
    names.flatMap((name) => {
      const choice = resolved.choices.get(name)
      if (choice)
        return choice._tag === "Unknown" ? choice.waitsFor : waiting(resolved, ofMethod(resolved, name)?.names ?? [])
      const outcome = resolved.setting(name)
      return Value.isKnown(Resolver.value(outcome)) ? [] : [name, ...Resolver.waitsFor(outcome)]
    })
  )
]

/** "tenant_id is not known until apply". */
export const notKnown = (names: ReadonlyArray<string>): string =>
  `The provider ${names.length === 1 ? "setting" : "settings"} ${Prose.are(names)} not known until apply`

/** Defaults and variables can make two elements of a set the same. */
const distinct = ({ shape }: Field.Field, value: Value.Value): Value.Value =>
  shape.kind === "set" && Value.isArray(value) ? Equality.distinct(shape.element.type, value) : value

/** A setting as its declared type, with a secret redacted, or a group of alternatives as a tagged union. */
export const plain = (resolved: Resolved, name: string): unknown => {
  if (!resolved.choices.has(name)) {
    const outcome = resolved.setting(name)
    const { field } = outcome
    return Plain.ofField(field, distinct(field, Walk.mapFields(field.shape, Resolver.value(outcome), distinct)))
  }
  const method = ofMethod(resolved, name)
  return method ? { _tag: method.tag, ...record(resolved, method.names) } : null
}

const record = (resolved: Resolved, names: ReadonlyArray<string>): Readonly<Record<string, unknown>> =>
  Object.fromEntries(names.map((name) => [name, plain(resolved, name)]))

export const values = (
  resolved: Resolved,
  names: ReadonlyArray<string>
): Readonly<Record<string, unknown>> | Diagnostic.Failure => {
  if (resolved.review.missing.length > 0) return new Diagnostic.Failure(resolved.review.missing)
  const unknown = waiting(resolved, names)
  if (unknown.length === 0) return record(resolved, names)
  const detail = `${notKnown(unknown)}, and nothing stands in for an unknown value. Apply what it depends on first, with -target.`
  return Diagnostic.failure(`${Prose.are(unknown)} not known yet`, detail)
}
