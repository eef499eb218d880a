/** Decides the attributes for the properties of an object, from its schemas in both versions and the author's corrections. */
import { isSecretName } from "../../config/Secrecy.ts"
import { identityOf, innermost, type Pair, type Property, plain, refuse, type Shape } from "../Description.ts"
import { membersBeyond } from "../Differences.ts"
import { isNode } from "../readers/Node.ts"
import { type Draft, distinct, fieldsOf, type Holds, type Roles } from "./AttributeDraft.ts"
import { type Code, call, code, snake } from "./Code.ts"
import * as Corrections from "./Corrections.ts"
import { fromJson } from "./Literals.ts"
import { rulesOf } from "./RuleText.ts"

export type Versions = Readonly<Record<keyof Pair, Roles<Shape>>>

/** What holds for all of one resource. */
export interface Subject {
  readonly corrections: Corrections.Corrections
  readonly seen: Corrections.Seen
  /** What is known of a family of APIs, which the author's corrections are laid over. */
  known(schemas: ReadonlyArray<string>, property: Property): Known
  /** Whether a path has a gate: it is only in beta, or had one before and the author has not removed it. */
  gated(path: string, isBetaOnly: boolean, wish: boolean | undefined): boolean
  readonly gate: { readonly name: Code; readonly api: boolean }
  /** Counts the attributes, and refuses too many. */
  count(): void
  /** Tells the author of something that was not generated. */
  note(text: string): void
}

export interface Known extends Corrections.OfProperty {
  readonly options?: Readonly<Record<string, unknown>>
  readonly mapping?: Readonly<Record<string, unknown>>
}

/** Where an object stands. */
export interface Place {
  /** Its name in corrections, unless it is declared with one. */
  readonly schema: string
  /** The properties that lead to it, each with a dot after it. */
  readonly path: string
  readonly above: ReadonlyArray<unknown>
  readonly within: Readonly<Partial<Record<"gate" | "collection" | "computed" | "replace" | "unread", boolean>>>
}

const each = <A, B>({ create, update, read }: Roles<A>, step: (one: A) => B | undefined): Roles<B> => ({
  create: create && step(create),
  update: update && step(update),
  read: read && step(read)
})

const present = <A>({ create, update, read }: Roles<A>): ReadonlyArray<A> =>
  [create, update, read].flatMap((one) => one ?? [])

const inside = ({ v1, beta }: Versions, step: (shape: Shape) => Shape | undefined): Versions => ({
  v1: each(v1, step),
  beta: each(beta, step)
})

const scalars = { string: "String", boolean: "Boolean", integer: "Int", number: "Number" } as const

/** Deeper than this, a value is given as JSON. */
const deepest = 16

/** An object with a discriminator as one attribute for each form, if every form can be an object that has attributes. */
const formsOf = (subject: Subject, shape: Shape, versions: Versions, place: Place): Holds | undefined => {
  const discriminator = place.within.computed ? undefined : shape.forms?.()?.discriminator
  if (discriminator === undefined || place.above.length >= deepest) return undefined
  const byForm = inside(versions, (one) => {
    const forms = one.forms?.()
    const properties = Array.from(
      forms?.discriminator === discriminator ? forms.shapes : [],
      ([name, shape]) => [name, { name, shape, required: false, navigation: false }] as const
    )
    return { ...plain("object"), name: one.name, properties: new Map(properties) }
  })
  const isFit = ({ shape }: Property) => shape.properties.size > 0 && !place.above.includes(identityOf(shape))
  const all = [...present(byForm.v1), ...present(byForm.beta)]
  if (!all.every(({ properties }) => properties.size > 0 && [...properties.values()].every(isFit))) return undefined
  const schema = shape.name ?? place.schema
  const fields = of(subject, byForm, place).map((one) => {
    const [value] = one.at
    if (one.holds.kind !== "object" || one.mode !== "optional" || one.options.default !== undefined)
      refuse(
        Corrections.file,
        `the form ${schema}.${value} must be optional, with a property and no default. Mend or omit it.`
      )
    return { ...one, mapping: { when: { [discriminator]: value } } }
  })
  return fields.length > 0 ? { kind: "oneOf", schema, fields } : undefined
}

const holdsOf = (subject: Subject, shape: Shape, versions: Versions, place: Place): Holds => {
  const { kind, element, facts, members } = shape
  const asJson: Holds = { kind: place.within.collection ? "json" : "Unknown" }
  const isRecursive = place.above.includes(identityOf(shape)) || place.above.length > deepest
  const above = [...place.above, identityOf(shape)]
  if (kind === "any" || isRecursive) return asJson
  if (kind === "object") {
    const forms = formsOf(subject, shape, versions, { ...place, above })
    if (forms) return forms
    const fields = of(subject, versions, { ...place, above })
    return fields.length > 0 ? { kind, schema: shape.name ?? place.schema, fields } : asJson
  }
  if (kind !== "array" && kind !== "map")
    return { kind: kind === "integer" && facts.format === "int64" && members.length === 0 ? "BigInt" : scalars[kind] }
  // Terraform cannot nest attributes in a collection of collections.
  if (!element || (element.element && innermost(element).shape.kind === "object")) return asJson
  const within = { ...place.within, collection: true }
  const held = holdsOf(
    subject,
    element,
    inside(versions, (one) => one.element),
    { ...place, above, within }
  )
  return held.kind === "json" ? asJson : { kind: kind === "map" ? kind : "list", element: held }
}

/** Whether what a reply shows can be compared with what was written. An id that comes back as an object cannot. */
const isComparable = (written: Shape, shown: Shape): boolean => {
  const [ours, theirs] = [innermost(written), innermost(shown)]
  const isObject = ({ shape }: typeof ours) => shape.kind === "object"
  if (ours.shape.kind === "any" || theirs.shape.kind === "any") return true
  return ours.steps === theirs.steps && isObject(ours) === isObject(theirs)
}

/** What a Go service has where nothing was set. */
const zeroOf = ({ kind, members, facts }: Shape): Known => {
  if (members.length > 0) return { mode: "optionalComputed" }
  if (kind === "boolean") return { default: false }
  if (kind === "integer" || kind === "number") return { default: 0 }
  return kind === "array" ? { unset: [] } : kind === "string" && !facts.format ? { unset: "" } : {}
}

/** A computed value that an update is taken not to change. Any other is unknown in the plan of one. */
const lastingName = /^(id|uid|uuid|created(_.*)?|creat(e|ion)_time(stamp)?)$/

/** Whether the service puts something inside an object of its own accord. */
const isFilled = (holds: Holds): boolean =>
  holds.kind === "object" &&
  holds.fields.some(({ mode, options }) => mode === "optionalComputed" || options.default !== undefined)

const draftOf = (subject: Subject, outer: Versions, place: Place, key: string): Draft | undefined => {
  const has = {
    v1: each(outer.v1, (one) => one.properties.get(key)),
    beta: each(outer.beta, (one) => one.properties.get(key))
  }
  const isBetaOnly = present(has.v1).length === 0
  const side = isBetaOnly ? "beta" : "v1"
  const [sent, property] = [has[side], present(has[side])[0]]
  if (!property) return undefined
  const { shape } = property
  const holders = [...present(outer.v1), ...present(outer.beta)].filter(({ properties }) => properties.has(key))
  const schemas = [...new Set(holders.map(({ name }) => name ?? place.schema))]
  const bases = holders
    .flatMap((one) => one.bases?.() ?? [])
    .flatMap(({ name, properties }) => (name !== undefined && properties.has(key) ? name : []))
  const given = Corrections.of(subject.corrections, subject.seen, [...bases.reverse(), ...schemas], key)
  const says = (fact: "readOnly" | "writeOnly" | "immutable" | "deprecated" | "zeroed") =>
    present(sent).some((one) => one.shape.facts[fact])
  const isWritten = (sent.create ?? sent.update) !== undefined && !says("readOnly") && !place.within.computed
  const isRequired = sent.create?.required === true && !(isBetaOnly && !place.within.gate)
  const isShown = sent.read !== undefined && !says("writeOnly") && isComparable(shape, sent.read.shape)
  const isZeroed = says("zeroed") && isWritten && isShown && !isRequired && shape.facts.default === undefined
  const zero = isZeroed && !("default" in given) ? zeroOf(shape) : {}
  const fix: Known = { ...zero, ...subject.known(schemas, property), ...given }
  if (fix.omit) return undefined
  subject.count()

  const [path, where] = [place.path + key, `${schemas[0]}.${key}`]
  const declared =
    fix.mode ?? (!isWritten ? "computed" : isRequired && given.default === undefined ? "required" : "optional")
  const isComputed = declared === "computed" || place.within.computed === true
  if (isBetaOnly && fix.gate === false && !place.within.gate)
    refuse(Corrections.file, `${where} is still only in beta, so it keeps its gate. Remove gate: false.`)
  // No operator sets a computed attribute, so only a gate with an API of its own can stand before one.
  const canGate = !place.within.gate && (!isComputed || subject.gate.api)
  if (isBetaOnly && !canGate && !place.within.gate) {
    subject.note(
      `${where} is left out: it is computed and only in beta, and beta has no API of its own. To silence this, give it omit: true`
    )
    return undefined
  }
  const isGated = canGate && subject.gated(path, isBetaOnly, fix.gate)
  const unread = fix.unread ?? (!isComputed && !isShown && !fix.readAs && !place.within.unread)
  const isFixed = says("immutable") || (sent.create !== undefined && sent.update === undefined)
  const replace = fix.replace ?? (!isComputed && isFixed && !place.within.replace)

  const within = {
    ...place.within,
    gate: place.within.gate === true || isGated,
    computed: isComputed,
    replace: place.within.replace === true || replace || isFixed,
    unread: place.within.unread === true || unread
  }
  const versions = inside(outer, (one) => one.properties.get(key)?.shape)
  const found = holdsOf(subject, shape, versions, { schema: where, path: `${path}.`, above: place.above, within })
  const holds: Holds = fix.set && found.kind === "list" ? { ...found, kind: "set" } : found

  const fitted = (option: "default" | "unset", json: unknown): unknown => {
    const value = json === undefined || json === null ? undefined : fromJson(holds, json)
    if (value === undefined && (given[option] ?? null) !== null)
      refuse(Corrections.file, `the ${option} of ${where} does not fit its type, ${shape.label}. Remove or mend it.`)
    return value
  }
  const fallback = "default" in fix ? fix.default : shape.facts.default
  const saysNothing = isNode(fallback) && Object.keys(fallback).length === 0 && !isFilled(holds)
  const usual = saysNothing ? undefined : fitted("default", fallback)
  // One form's default must not be sent with another form, so the service is left to fill it in.
  const isWithheld = property.inForm === true && given.default === undefined
  const isFilledIn = declared === "optional" && usual !== undefined && isWithheld && !unread
  // State has null for an implied value, so writing that value out would replace an object that cannot be updated.
  const isImplied = isFilledIn && !within.replace && fieldsOf(holds).length === 0
  const optional = isFilledIn && !isImplied ? "optionalComputed" : declared
  const mode = isComputed ? "computed" : isGated && optional === "required" ? "optional" : optional

  const [stable = shape, beta = shape] = [versions.v1, versions.beta].map(
    (roles) => present(roles).map((one) => innermost(one).shape)[0]
  )
  const added = versions.v1.create || versions.v1.update ? membersBeyond(beta, stable) : []
  const values = [...innermost(shape).shape.members, ...added]
  const gatedValues = (isComputed || within.gate || stable.kind !== "string" ? [] : values)
    .filter((value) => subject.gated(`${path}=${value}`, added.includes(value), fix.gate === false ? false : undefined))
    .map(String)
  const rules =
    isComputed || fix.rules === false
      ? []
      : rulesOf(holds, shape, within.gate || stable.kind === "string" ? values : stable.members)
  const name = fix.name ?? (snake(key) || "property")
  const sensitive =
    fix.sensitive ?? (holds.kind === "String" && (shape.facts.format === "password" || isSecretName(name)))
  const isVolatile = isComputed
    ? !place.within.computed && !unread && !lastingName.test(name)
    : mode === "optionalComputed" && property.inForm
  const unset = fitted("unset", fix.unset)
  return {
    name,
    at: [key],
    mode,
    holds,
    sent,
    readAs: fix.readAs,
    options: {
      description: fix.description ?? present(sent).find((one) => one.shape.facts.description)?.shape.facts.description,
      deprecated: says("deprecated") ? "The API's description marks this as deprecated." : undefined,
      default: mode === "optional" && !isWithheld ? usual : undefined,
      implied: mode === "optional" && isImplied ? usual : undefined,
      replace: replace || undefined,
      sensitive: sensitive || undefined,
      unread: unread || undefined,
      volatile: fix.volatile ?? (isVolatile || undefined),
      compare: fix.compare ?? (holds.kind === "json" && !isComputed ? "json" : undefined),
      ignoreExtraKeys: fix.ignoreExtraKeys,
      ...fix.options,
      gate: isGated || gatedValues.length > 0 ? subject.gate.name : undefined,
      gatedValues: gatedValues.length > 0 ? gatedValues : undefined,
      rules: rules.length > 0 ? rules : undefined
    },
    mapping: {
      echo: fix.echo,
      unset: sensitive && unset !== undefined ? call("Redacted.make", unset) : unset,
      ...(holds.kind === "json" && { encode: code("Rest.json.encode"), decode: code("Rest.json.decode") }),
      ...fix.mapping
    }
  }
}

export const of = (subject: Subject, versions: Versions, place: Place): ReadonlyArray<Draft> => {
  const shapes = [...present(versions.v1), ...present(versions.beta)]
  const keys = new Set(shapes.flatMap(({ properties }) => [...properties.keys()]))
  const drafts = [...keys].flatMap((key) => draftOf(subject, versions, place, key) ?? [])
  for (const one of drafts.filter(({ name, at }) => name !== (snake(at.join()) || "property"))) {
    const other = drafts.find((draft) => draft !== one && draft.name === one.name)
    if (other)
      refuse(
        Corrections.file,
        `${one.at} and ${other.at} of ${place.schema} would both be named ${one.name}. Give another name.`
      )
  }
  return distinct(drafts)
}
