/** Checks a wrapping declaration against the child's schema, when the provider is built. */

import * as Identity from "../../kinds/resource/Identity.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as TypeJson from "../../model/value/json/TypeJson.ts"
import * as Type from "../../model/value/Type.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Provider } from "../../provider/Provider.ts"
import type { ChildSchema } from "./ChildSchema.ts"
import * as Gating from "./Gating.ts"
import * as Places from "./Places.ts"

const suggestion = (name: string, names: Iterable<string>): string => {
  const near = nearest(name, names)
  return near === undefined ? "" : ` Did you mean ${near}?`
}

/** What is wrong with a name of a type, and of a path in it, if anything. */
export const unknownName = (
  schema: ChildSchema,
  { kind, type, path }: ReturnType<typeof Gating.parse>
): string | undefined => {
  if (kind === "functions") return "A function is called where no setting is known."
  const block = schema.of(kind, type)?.block
  if (block === undefined)
    return `The wrapped provider has no ${Kinds.table[kind].noun} ${type}.${suggestion(type, schema.names(kind))}`
  const at = path.findIndex((_, index) => Places.at(block, path.slice(0, index + 1)) === undefined)
  if (at < 0) return undefined
  const around = at === 0 ? block : Places.at(block, path.slice(0, at))?.inner
  return `${[type, ...path.slice(0, at)].join(".")} has no ${path[at]}. A path is dotted, without indexes.${suggestion(path[at] ?? "", around ? Places.names(around) : [])}`
}

const settings = ({ declaration }: Provider, schema: ChildSchema): ReadonlyArray<string> =>
  [...declaration.root.shape.fields].flatMap(([name, field]) => {
    const { block, type } = schema.provider()
    const theirs = Places.member(block, name)
    if (theirs === undefined) return []
    const [ours, wanted] = [field.shape.type, Type.member(type, name)].map(TypeJson.encode)
    if (ours !== wanted) return `The setting ${name} has the type ${ours}, and the wrapped provider's is ${wanted}.`
    return Places.isSecret(theirs) && !field.holdsSecret
      ? `The setting ${name} must be sensitive, as it is in the wrapped provider.`
      : []
  })

const gated = ({ wrapping }: Provider, schema: ChildSchema): ReadonlyArray<string> =>
  (wrapping?.gated ?? []).flatMap((one) =>
    ("only" in one ? one.only : one.allExcept).flatMap((name) => {
      const parsed = Gating.parse(name)
      const problem =
        "allExcept" in one && parsed.path.length > 0 ? "allExcept takes only types." : unknownName(schema, parsed)
      return problem ? `The gate ${one.gate.name} names ${Prose.quote(name)}. ${problem}` : []
    })
  )

const connection = ({ wrapping }: Provider, schema: ChildSchema): ReadonlyArray<string> => {
  const names = Places.names(schema.provider().block)
  const listed = wrapping?.connection ?? []
  return ("allExcept" in listed ? [] : listed).flatMap((name) =>
    names.includes(name)
      ? []
      : `connection names ${name}, which the wrapped provider's block does not have.${suggestion(name, names)}`
  )
}

const identify = ({ wrapping }: Provider, schema: ChildSchema): ReadonlyArray<string> => {
  const source = wrapping?.identify
  const problem =
    source && unknownName(schema, { kind: "dataSources", type: source.dataSource, path: [source.attribute] })
  return problem ? [`identify cannot be read. ${problem}`] : []
}

/** The CLI refuses state whose schema or identity has a higher version than the provider's. */
const replaced = (
  { types }: Provider,
  schema: ChildSchema,
  identities: ReadonlyMap<string, number>
): ReadonlyArray<string> =>
  [...types.resources].flatMap(([type, definition]) => {
    const [theirs, identity] = [schema.of("resources", type)?.version, identities.get(type)]
    if (theirs === undefined) return []
    return [
      (definition.options.upgrades?.length ?? 0) < theirs &&
        `${type} replaces a type at schema version ${theirs}, so it needs as many upgrades.`,
      identity !== undefined &&
        (Identity.of(definition)?.version ?? -1) < identity &&
        `${type} replaces a type with an identity at version ${identity}, so it needs that identity.`
    ].filter((problem) => problem !== false)
  })

/** A sentence for the author about each mismatch. `identities` has the version of each of the child's identity schemas. */
export const problems = (
  provider: Provider,
  schema: ChildSchema,
  identities: ReadonlyMap<string, number>
): ReadonlyArray<string> => [
  ...settings(provider, schema),
  ...connection(provider, schema),
  ...identify(provider, schema),
  ...gated(provider, schema),
  ...replaced(provider, schema, identities)
]
