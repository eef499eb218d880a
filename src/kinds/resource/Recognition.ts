/** Whether a handler's result is about the object that it was asked for. A 200 may hold nothing, an error or another object. */
import { memoize } from "effect/Function"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Compare from "../../model/schema/Compare.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Matching from "../../model/schema/Matching.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Zero from "../../model/schema/Zero.ts"
import * as Value from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import * as ImportId from "./ImportId.ts"
import * as Silence from "./Silence.ts"

type Members = Readonly<Record<string, unknown>>

/** The attributes and blocks for which a result has a value, or null. */
export const shown = ({ fields }: Field.ObjectShape, result: unknown): ReadonlyArray<Field.Field> =>
  [...fields].flatMap(([name, field]) =>
    Object.hasOwn(Object.prototype, name) || (result as Members | null | undefined)?.[name] === undefined ? [] : field
  )

const elsewhere =
  "Something other than the service may have answered, such as a gateway. Check the provider's address and any proxy. If the service did answer, report this to the provider's authors."

const showsNothing = (type: string): Diagnostic.Diagnostic =>
  Diagnostic.error(
    `The reply shows nothing of this ${type}`,
    `It has none of the object's attributes, so it was not believed. ${elsewhere}`
  )

/** An error if a read's result shows nothing of an object that has something to show. */
export const blank = (
  { type, definition }: Call,
  object: Value.Value,
  result: unknown
): Diagnostic.Diagnostic | undefined => {
  const { fields } = definition.own.shape
  if (typeof result !== "object" || result === null || Array.isArray(result)) return undefined
  if (shown(definition.own.shape, result).some((field) => !field.options.writeOnly)) return undefined
  // Where every attribute is fixed by the create, a read has only to say that the object exists.
  if ([...fields.values()].every(({ options }) => options.replace === true)) return undefined
  const { unshown } = Silence.of(definition)
  const lacks = ([name, field]: readonly [string, Field.Field]): boolean => {
    const { unread, writeOnly } = field.options
    if (name === "id" && name in result) return true
    if (unread || writeOnly || field.gates.length > 0 || Field.isComputed(field) || unshown.has(field)) return false
    // A handler that names an optional attribute and has no value for it says that it is empty.
    return field.mode === "required" || (!(name in result) && !Zero.is(Value.get(object, name)))
  }
  return [...fields].some(lacks) ? showsNothing(type) : undefined
}

const identifying = memoize(({ own, options }: Call["definition"]): Field.Named => {
  const { import: how, identity } = options as { readonly import?: unknown; readonly identity?: unknown }
  const names = new Set(["id", ...(ImportId.names(how) ?? []), ...(Array.isArray(identity) ? identity : [])])
  return [...own.shape.fields].filter(
    ([name, { options }]) => names.has(name) && !options.volatile && !options.unread && !options.gate
  )
})

/** The known attributes that stay the same for one object: those that the service chose, or else those that it is found by. */
const keys = ({ definition }: Call, object: Value.Value): Field.Named => {
  const named = identifying(definition).filter(([name]) => Value.openAsNull(Value.get(object, name)) !== null)
  const chosen = named.filter(([, field]) => Field.isComputed(field))
  return chosen.length > 0 ? chosen : named
}

/** Another letter case is the same id. */
const isOther = ([name, field]: readonly [string, Field.Field], object: Value.Value, result: unknown): boolean => {
  const [ours, given] = [Value.get(object, name), (result as Members | null | undefined)?.[name]]
  if (given === undefined) return false
  const theirs = Plain.fromPlain(field.shape, given, { problems: [] })
  return ![Compare.of(field, Compare.exactly), Compare.ignoringCase].some((text) =>
    Matching.fits(field.shape, ours, theirs, text)
  )
}

/** An error if a result has another id than `object`. */
export const foreign = (call: Call, object: Value.Value, result: unknown): Diagnostic.Diagnostic | undefined => {
  const other = keys(call, object).find((key) => isOther(key, object, result))
  if (other === undefined) return undefined
  const [name, field] = other
  const cure = Field.isComputed(field) ? ` If ${name} can change, they can declare it with \`volatile: true\`.` : ""
  return Diagnostic.error(
    `The reply is about another ${call.type}`,
    `Its ${name} is not this object's, so it was not believed. ${elsewhere}${cure}`
  )
}

/** Whether an object of a type that has an id lacks it, so that no handler could find the object again. */
export const isNameless = (call: Call, object: Value.Value): boolean =>
  call.definition.own.shape.fields.has("id") && keys(call, object).length === 0

/** Whether a result shows what an import asked for as another attribute, as when a service finds an object by its name too. */
const isAlias = (call: Call, stub: Value.Value, result: unknown): boolean => {
  const texts = Object.values(result ?? {}).flatMap((value) => (typeof value === "string" ? value.toLowerCase() : []))
  return keys(call, stub).every(([name]) => texts.includes(String(Value.get(stub, name)).toLowerCase()))
}

/** Whether a result has the names that the type is imported by, as an object has that was made anew under them. */
const isNamesake = ({ definition: { own, options } }: Call, object: Value.Value, result: unknown): boolean => {
  const names = ImportId.names("import" in options ? options.import : undefined) ?? []
  const named = [...own.shape.fields].filter(([name]) => names.includes(name))
  return (
    (result as Members | undefined)?.[names.at(-1) ?? ""] !== undefined &&
    named.every((key) => !Field.isComputed(key[1]) && !isOther(key, object, result))
  )
}

/** An error if the result of a refresh, or of the read that follows an import, is not about the object. */
export const ofRead = (
  call: Call,
  object: Value.Value,
  result: unknown,
  imported: boolean
): Diagnostic.Diagnostic | undefined => {
  const other = foreign(call, object, result)
  return (
    blank(call, object, result) ??
    (other && (imported ? isAlias : isNamesake)(call, object, result) ? undefined : other)
  )
}

/** An error if a gate's read has keys, and none that is an attribute. An empty result says that its values are empty. */
export const unrelated = (call: Call, result: unknown): Diagnostic.Diagnostic | undefined => {
  const names = Object.keys(result ?? {})
  return names.length > 0 && !names.some((name) => call.definition.own.shape.fields.has(name))
    ? showsNothing(call.type)
    : undefined
}
