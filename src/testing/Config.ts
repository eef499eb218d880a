/** A Terraform configuration as plain values. */

import * as Identity from "../kinds/resource/Identity.ts"
import * as Merge from "../kinds/state/Merge.ts"
import { nearest } from "../model/diagnostic/Suggestion.ts"
import * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Kinds from "../provider/Kinds.ts"
import type { Provider } from "../provider/Provider.ts"

/** The arguments and blocks of one block. A repeated block is an array, and a labelled one a record. */
export type Body = Readonly<Record<string, unknown>>

/** A whole configuration. Any value in it may be a `later` or a `ref`. */
export interface Config {
  /** The provider block. */
  readonly provider?: Body
  /** The `provider_meta` block, which holds only constants. */
  readonly providerMeta?: Body
  /** By address: `acme_bucket.logs`, `data.acme_bucket.logs` or `ephemeral.acme_token.ci`. */
  readonly resources?: Readonly<Record<string, Body>>
  /** Import blocks: for each address, an id or an identity. */
  readonly import?: Readonly<Record<string, string | Body>>
  /** Moved blocks: the new address for each old one. */
  readonly moved?: Readonly<Record<string, string>>
  /** Laid over the harness's variables. `undefined` unsets one. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Another release of the provider, to run on the state so far. */
  readonly release?: Provider
  /** The path of a released provider, such as one in Go, to run on the state so far. It needs `cli`. */
  readonly executable?: string
}

/** What `later` gives. */
export class Later {
  readonly value: unknown
  /** @internal */
  constructor(value: unknown) {
    this.value = value
  }
}

/** What `ref` gives. */
export class Ref {
  readonly expression: string
  /** @internal */
  readonly address: string
  /** @internal */
  readonly path: Path.Path
  /** @internal */
  constructor(expression: string) {
    const match = /^((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)((?:\.\w+|\[\d+\])+)$/.exec(expression)
    if (match === null) throw new Error(`ref("${expression}") must name an attribute, as in acme_bucket.logs.id.`)
    this.expression = expression
    this.address = match[1] as string
    this.path = Array.from(match[2]?.matchAll(/\.(\w+)|\[(\d+)\]/g) ?? [], ([, name, index]) => name ?? Number(index))
  }
}

/** A value that is unknown during the plan, and `value` during the apply. */
export const later = (value: unknown): Later => new Later(value)

/** An attribute of another object, such as `ref("acme_bucket.logs.id")`. */
export const ref = (expression: string): Ref => new Ref(expression)

/** @internal The value that a `ref` names among these objects, which are by address. */
export const resolve = ({ address, path }: Ref, objects: Readonly<Record<string, Body | null>>): unknown =>
  path.reduce<unknown>((at, step) => (at as Body | null)?.[String(step)], objects[address])

export const isRecord = (plain: unknown): plain is Body =>
  typeof plain === "object" && plain !== null && [Object.prototype, null].includes(Object.getPrototypeOf(plain))

/** The same plain value with each `later` and `ref` replaced. */
export const substitute = (plain: unknown, f: (marker: Later | Ref) => unknown): unknown => {
  if (plain instanceof Later || plain instanceof Ref) return f(plain)
  if (Array.isArray(plain)) return plain.map((member) => substitute(member, f))
  return isRecord(plain)
    ? Object.fromEntries(Object.entries(plain).map(([key, at]) => [key, substitute(at, f)]))
    : plain
}

export const reveal = (plain: unknown): unknown =>
  substitute(plain, (marker) => (marker instanceof Later ? reveal(marker.value) : marker))

/** The configuration once its apply is over. */
export const applied = (config: Config): Config => ({
  ...config,
  provider: reveal(config.provider ?? {}) as Body,
  resources: reveal(config.resources ?? {}) as Record<string, Body>
})

/** The kind whose prefix the address has. A resource has none. */
export const kindOf = (address: string): Kinds.Key =>
  Kinds.keys.find((key) => Kinds.table[key].prefix !== "" && address.startsWith(Kinds.table[key].prefix)) ?? "resources"

export const isData = (address: string): boolean => kindOf(address) === "dataSources"

export const isEphemeral = (address: string): boolean => kindOf(address) === "ephemeralResources"

export const typeOf = (address: string): string => address.split(".").at(-2) ?? address

/** How a test uses a type of each kind. */
const usage: Readonly<Record<Kinds.Key, (type: string) => string>> = {
  resources: (type) => `write ${type}.NAME in resources`,
  dataSources: (type) => `write data.${type}.NAME in resources`,
  ephemeralResources: (type) => `write ephemeral.${type}.NAME in resources, or use harness.openEphemeral("${type}")`,
  listResources: (type) => `use harness.list("${type}")`,
  actions: (type) => `use harness.invoke("${type}")`,
  functions: (type) => `use harness.call("${type}")`
}

export const howToUse = (address: string): string => usage[kindOf(address)](typeOf(address))

/** What to do about a type that is not of the kind `key`. `written` gives a type as the test would have to write it. */
export const advice = (provider: Provider, key: Kinds.Key, type: string, written = (near: string) => near): string => {
  const listed = `Use a type that is among its ${key} in Provider.make.`
  const other = [key, ...Kinds.keys].find((one) => provider.types[one].has(type)) ?? key
  if (other !== key) return `${listed} ${type} is among its ${other}: ${usage[other](type)}.`
  const near = nearest(type, provider.types[key].keys())
  return near === undefined ? listed : `Did you mean ${written(near)}?`
}

export const rootOf = (provider: Provider, address: string): Field.Root => {
  const key = kindOf(address)
  const { prefix } = Kinds.table[key]
  const found = /^[\w-]+\.[\w-]+$/.test(address.slice(prefix.length)) && provider.types[key].get(typeOf(address))
  if (found) return found.root
  const hint = advice(provider, key, typeOf(address), (near) => `${prefix}${near}.NAME`)
  throw new Error(`${address} is not TYPE.NAME for a type of this provider. ${hint}`)
}

/** The identity of the resource at an address, as an import block takes it. */
export const identityShape = (provider: Provider, address: string): Field.ObjectShape => {
  const definition = provider.types.resources.get(typeOf(address))
  const identity = definition && Identity.of(definition)
  if (identity === undefined)
    throw new Error(`${address} has no identity. Import it by its id, or give its resource the option identity.`)
  const fields = identity.attributes.map(
    ({ name, shape, optional }) => [name, Field.make(shape, optional ? "optional" : "required")] as const
  )
  return Field.object(new Map(fields), true)
}

/** A field in a `dynamic` block over an unknown. The CLI takes a single block to be there, with unknown arguments. */
const unwritten = (field: Field.Field): Value.Value => {
  if (field.mode === "computed") return null
  if (!Field.isBlock(field) || field.shape.kind !== "object") return Value.unknown
  return new Map(Array.from(field.shape.fields, ([name, inner]) => [name, unwritten(inner)]))
}

/** What the CLI would send for a plain value that has no marker left in it. */
export const toValue = (shape: Field.Shape, plain: unknown, where: string): Value.Value => {
  const problems: Array<Plain.Problem> = []
  const value = Plain.fromPlain(shape, plain, { problems, encoded: true })
  const [problem] = problems
  if (problem) throw new Error(`In ${where}, ${Path.format(problem.path) || "the value"} ${problem.reason}.`)
  // One `dynamic` block over an unknown makes all blocks of its name unknown.
  const hoisted = Walk.mapFields(shape, value, (field, inner) => {
    if (!Field.isBlock(field)) return inner
    const hidden = field.shape.kind !== "object" && [...Value.members(inner)].some(([, one]) => Value.isUnknown(one))
    return hidden || Value.isUnknown(inner) ? unwritten(field) : inner
  })
  return Merge.distinct(shape, hoisted)
}
