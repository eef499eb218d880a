/**
 * A resource's identity: a few of its attributes, which the CLI stores beside the state and takes in an import block. It
 * is always worked out from the state, so no handler returns one and the two cannot disagree.
 */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import * as Declare from "../../model/schema/Declare.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Sync from "../../model/task/Sync.ts"
import * as ValueJson from "../../model/value/json/ValueJson.ts"
import * as Type from "../../model/value/Type.ts"
import * as Value from "../../model/value/Value.ts"
import * as Definition from "../runtime/Definition.ts"
import type * as Handlers from "../runtime/Handlers.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Raw } from "./ResourceRequests.ts"

export type Option = ReadonlyArray<string> | Handlers.Identity

type Resource = Definition.Definition<Definition.Options & { readonly identity?: Option }>

export interface Attribute {
  readonly name: string
  readonly shape: Field.Shape
  readonly optional: boolean
  readonly description: string | undefined
  /** The fields from the resource's root to the one that holds it. None for a constant. */
  readonly steps: ReadonlyArray<readonly [string, Field.Field]>
  readonly constant: string | undefined
}

export interface Identity {
  readonly version: number
  readonly type: Type.Type
  readonly attributes: ReadonlyArray<Attribute>
  readonly upgrades: NonNullable<Handlers.Identity["upgrades"]>
}

const isPrimitive = ({ kind }: Field.Shape): boolean => kind === "string" || kind === "number" || kind === "bool"

const attribute = (definition: Resource, name: string, given: string | Handlers.IdentityAttribute): Attribute => {
  const refuse = (why: string): never => Definition.refuse(definition, `cannot have ${name} in its identity: ${why}.`)
  if (!Declare.isName(name)) refuse("use lower-case letters, digits and underscores")
  const {
    optional = false,
    description,
    ...source
  } = typeof given === "string" ? ({ from: given } as Exclude<typeof given, string>) : given
  if ("value" in source)
    return {
      name,
      shape: { kind: "string", type: Type.string },
      optional,
      description,
      steps: [],
      constant: source.value
    }
  let field: Field.Field = definition.own
  const steps = source.from.split(".").map((step) => {
    const inner = Field.isSingle(field.shape) ? Field.nested(field.shape)?.fields.get(step) : undefined
    field = inner ?? refuse(`${source.from} is not an attribute of it, or is in a repeated block`)
    const { sensitive, writeOnly, unread } = field.options
    if (sensitive || writeOnly || unread || Field.gateOf(field)) refuse(`${step} is secret, unread or gated`)
    return [step, field] as const
  })
  const { shape } = field
  if (!isPrimitive(shape.kind === "list" ? shape.element : shape))
    refuse("it must be a string, a number, a boolean or a list of those")
  return { name, shape, optional, description: description ?? field.options.description, steps, constant: undefined }
}

const made = new WeakMap<Field.Root, Identity>()

/** Undefined for a type without one. Throws a `DeclarationError`. */
export const of = (definition: Resource): Identity | undefined => {
  const option = definition.options.identity
  if (option === undefined || made.has(definition.own)) return made.get(definition.own)
  const { attributes: given, upgrades = [] }: Handlers.Identity =
    "attributes" in option ? option : { attributes: Object.fromEntries(option.map((name) => [name, name])) }
  const attributes = Object.entries(given).map(([name, one]) => attribute(definition, name, one))
  if (attributes.every(({ steps }) => steps.length === 0))
    Definition.refuse(definition, "needs at least one of its attributes in its identity.")
  const type = Type.object(attributes.map(({ name, shape }) => [name, shape.type]))
  made.set(definition.own, { version: upgrades.length, type, attributes, upgrades })
  return made.get(definition.own)
}

const read = (state: Value.Value, { steps, constant }: Attribute): Value.Value =>
  constant ??
  steps.reduce((value: Value.Value, [name, { shape }]) => {
    const inner = Value.get(value, name)
    return shape.kind === "one" ? Value.get(inner, 0) : inner
  }, state)

/** Null for no object. */
export const fromState = ({ attributes }: Identity, state: Value.Value): Value.Value =>
  state === null ? null : new Map(attributes.map((one) => [one.name, read(state, one)]))

/**
 * Never holds an unknown: Terraform 1.15 would print no plan at all. Until the apply, a new object then has no identity,
 * and an updated one its old identity.
 */
export const fromPlan = (identity: Identity, prior: Value.Value, planned: Value.Value): Value.Value => {
  const next = fromState(identity, planned)
  return Value.isKnown(next) ? next : fromState(identity, prior)
}

/** The object with a value at the end of `steps`. A block on the way is made if it is not there. */
const write = (
  shape: Field.Shape,
  object: Value.Value,
  [step, ...rest]: Attribute["steps"],
  value: Value.Value
): Value.Value => {
  if (step === undefined) return value
  if (shape.kind === "one") return [write(shape.element, Value.get(object, 0), [step, ...rest], value)]
  const [name, field] = step
  const around = object ?? Defaults.assumed(shape, Field.blank(shape as Field.ObjectShape))
  return new Map(around as Value.Entries).set(name, write(field.shape, Value.get(around, name), rest, value))
}

/** Puts the identity of an import block into `blank`. Fails with a sentence for the operator. */
export const into = (
  { attributes }: Identity,
  shape: Field.ObjectShape,
  blank: Value.Value,
  identity: Value.Value
): Effect.Effect<Value.Value, string> => {
  let stub = blank
  for (const { name, shape: held, optional, steps, constant } of attributes) {
    const value = Value.get(identity, name)
    const wrong = (reason: string) => Effect.fail(Prose.sentence(`In the identity, ${name} ${reason}`))
    if (value === null && optional) continue
    if (value === null || value === "") return wrong("is empty. Give it a value")
    if (constant !== undefined && value !== constant) return wrong(`must be ${Prose.quote(constant)} for this type`)
    // As with an id, an object that exists may have a name that a check would refuse for a new one.
    const [problem] = held.kind === "string" && !held.codec?.transforms ? [] : Invariants.ofValue(held, value, [])
    if (problem) return wrong(problem.reason)
    if (constant === undefined) stub = write(shape, stub, steps, value)
  }
  return Effect.succeed(stub)
}

/** Null if the state has no identity, as after any apply by a CLI that does not keep them. The next read gives one. */
export const upgrade = (
  type: string,
  { upgrades, type: current }: Identity,
  { version, json }: Raw
): Effect.Effect<Value.Value, Diagnostic.Failure> =>
  Effect.try({
    try: () => {
      const stored = json === "" ? null : ValueJson.parse(json)
      if (stored === null) return null
      const upgraded = upgrades
        .slice(version)
        .reduce((identity, step) => Sync.result("it", step(identity)), Plain.untyped(stored) as Handlers.StoredState)
      return ValueJson.conform(current, Plain.infer(upgraded)?.value ?? null, { dropUnknownAttributes: true })
    },
    catch: (error) =>
      Diagnostic.failure(
        `Cannot upgrade the identity of ${type}`,
        `From version ${version}: ${Thrown.describe(error)}\n\nThe state is untouched. ${ProviderFault.advice}`
      )
  })
