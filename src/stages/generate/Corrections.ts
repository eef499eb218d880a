/** The author's one file beside generated source: which types to generate, and what the description gets wrong. */
import * as Schema from "effect/Schema"
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import { refuse } from "../Description.ts"
import { key, literal } from "./Code.ts"

export const file = "corrections.ts"

const optional = Schema.optionalKey
const flag = optional(Schema.Boolean)
const name = Schema.String.check(Schema.isPattern(/^[a-z_][a-z0-9_]*$/))

const OfProperty = Schema.Struct({
  omit: flag,
  name: optional(name),
  mode: optional(Schema.Literals(["required", "optional", "optionalComputed", "computed"])),
  default: optional(Schema.Unknown),
  unset: optional(Schema.Unknown),
  readAs: optional(Schema.String),
  set: flag,
  echo: flag,
  rules: optional(Schema.Literal(false)),
  gate: flag,
  description: optional(Schema.String),
  replace: flag,
  sensitive: flag,
  unread: flag,
  volatile: flag,
  ignoreExtraKeys: flag,
  compare: optional(Schema.Literals(["ignore-case", "json"]))
})

const OfType = Schema.Struct({
  from: Schema.String,
  key: optional(Schema.String),
  gate: flag,
  requests: optional(Schema.Record(Schema.String, Schema.Unknown))
})

const All = Schema.Struct({
  stable: Schema.String,
  beta: optional(Schema.String),
  types: Schema.Record(Schema.String, OfType),
  schemas: optional(Schema.Record(Schema.String, Schema.Record(Schema.String, OfProperty)))
})

export type OfProperty = typeof OfProperty.Type
export type OfType = typeof OfType.Type
export type Corrections = typeof All.Type

/** The same for the author's editor, which also gets the names that can be corrected. */
export const declaration = (seen: Seen): string => `interface OfProperty {
  /** Leaves it out of the provider. */
  omit?: boolean
  /** The attribute's name. */
  name?: string
  /** "optionalComputed" suits what the service chooses where the operator does not. */
  mode?: "required" | "optional" | "optionalComputed" | "computed"
  /** What the service fills in, as its JSON. Null takes a default away. */
  default?: unknown
  /** What clears it, where the service takes no null. */
  unset?: unknown
  /** Its name in a reply, where that is another. */
  readAs?: string
  /** The order of its elements means nothing. */
  set?: boolean
  /** It is computed, and writes send it back, as for the id of a list's element. */
  echo?: boolean
  /** Leaves out the description's bounds, pattern and values. */
  rules?: false
  /** False removes the gate once it has graduated. True gates it although the stable description has it. */
  gate?: boolean
  // The rest are the options of an attribute.
  description?: string
  replace?: boolean
  sensitive?: boolean
  unread?: boolean
  volatile?: boolean
  ignoreExtraKeys?: boolean
  compare?: "ignore-case" | "json"
}

interface OfType {
  /** The path of one object, or a Kubernetes kind. */
  from: string
  /** The property whose value ends that path. */
  key?: string
  /** As for a property. */
  gate?: boolean
  /** Laid over the option of Rest.resource. */
  requests?: Record<string, unknown>
}

export interface Corrections {
  /** The descriptions: files or folders, from the project's folder. */
  stable: string
  beta?: string
  /** By each resource's name. */
  types: Record<string, OfType>
  /** By schema name and property, so that one correction serves every type with that schema. */
  schemas?: { [Name in keyof Properties]?: Partial<Record<Properties[Name], OfProperty>> }
}

interface Properties {
${Array.from(seen, ([schema, names]) => `  ${key(schema)}: ${Array.from(names, literal).join(" | ")}\n`).join("")}}
`

const hint = (given: string, names: Iterable<string>): string => {
  const similar = nearest(given, names)
  return similar === undefined ? "" : ` Did you mean ${similar}?`
}

/** The default export of the author's file. */
export const decode = (exported: unknown): Corrections => {
  try {
    return Schema.decodeUnknownSync(All)(exported, { onExcessProperty: "error" })
  } catch (error) {
    const message = (error as Error).message.replace(/\s*\n\s*/g, " ")
    const [, problem, at] = /^(.*?) at \["(.*)"\]$/.exec(message) ?? []
    if (!problem || !at) return refuse(file, message)
    const path = at.split('"]["')
    if (!problem.includes("excess")) return refuse(file, `${path.join(".")}: ${problem}.`)
    const { fields } = path.length === 1 ? All : path[0] === "types" ? OfType : OfProperty
    return refuse(file, `${path.join(".")} is not an option.${hint(path.at(-1) ?? "", Object.keys(fields))}`)
  }
}

/** The properties of each schema that the chosen types have. */
export type Seen = Map<string, Set<string>>

const own = <A>(table: Readonly<Record<string, A>> | undefined, name: string): A | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined

/** The correction of a property that these schemas share, such as those of a request and its reply. */
export const of = (
  { schemas }: Corrections,
  seen: Seen,
  among: ReadonlyArray<string>,
  property: string
): OfProperty => {
  for (const schema of among) seen.set(schema, (seen.get(schema) ?? new Set<string>()).add(property))
  return Object.assign({}, ...among.map((schema) => own(own(schemas, schema), property)))
}

/** Refuses every correction that met nothing. */
export const demandUsed = ({ schemas = {} }: Corrections, seen: Seen): void => {
  const stale = Object.entries(schemas).flatMap(([schema, properties]) => {
    const names = seen.get(schema)
    if (!names)
      return `${schema}.${Object.keys(properties)}: no generated type has the schema ${schema}.${hint(schema, seen.keys())}`
    return Object.keys(properties)
      .filter((property) => !names.has(property))
      .map((property) => `${schema}.${property}: the schema has no such property.${hint(property, names)}`)
  })
  if (stale.length > 0) refuse(file, `these corrections no longer apply. Remove or mend them.\n  ${stale.join("\n  ")}`)
}
