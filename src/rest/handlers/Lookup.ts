/** The `read` of a data source: by its path if the arguments give all of that, or else by a search of the collection. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Json, Path, Query } from "../Api.ts"
import { at, text } from "../Json.ts"
import type { RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Reading from "./Reading.ts"
import * as Result from "./Result.ts"
import type { Template } from "./Template.ts"

type Read = (known: Json, context: Endpoint.Context) => Effect.Effect<Json | null, RestError | Diagnostic.Failure>

const asText = (json: unknown): string | undefined => (typeof json === "boolean" ? String(json) : text(json))

/** The request for a list, with the query and headers of the type's read. Its items are told apart by their key. */
export const address = (
  endpoint: Endpoint.Endpoint,
  template: Template,
  known: Json
): Effect.Effect<{ readonly path: Path; readonly query: Query }, RestError> => {
  const { forms, path, objectIn } = endpoint
  const keyOf = Endpoint.keyReader(endpoint)
  // Where a list spans parents, two objects may have the same key.
  const isUnique = path.names.every((name) => (name === path.key) !== template.names.includes(name))
  const key = (item: unknown) => (path.key && isUnique ? keyOf(objectIn(item) ?? {}) : undefined)
  return Effect.map(forms.read.address(known, template), ({ path, query }) => ({ path, query: { ...query, key } }))
}

/** The arguments that are set and are not in the path, each with the text that its property must equal. */
const criteria = (
  { members, forms }: Endpoint.Endpoint,
  { names, segments }: Template,
  known: Json,
  gate: Gate | undefined
) =>
  members.flatMap((member) => {
    const { name, field, keys } = member
    const isInPath = segments.some((one) => one.includes(`{${name}}`))
    if (field.mode === "computed" || isInPath || (field.options.gate ?? gate) !== gate) return []
    const wanted = asText(at(Body.of([member], { value: known }, { clears: false }), keys))
    return wanted === undefined ? [] : [{ member, wanted, isSent: [...names, ...forms.read.holes].includes(name) }]
  })

/**
 * A service may ignore a filter, or take it for a prefix. An item that lacks the property does not match, unless the
 * declaration puts the argument in the query, where it may be no property at all, such as `search`.
 */
const has = (
  object: Json,
  { member: { keys, field }, wanted, isSent }: ReturnType<typeof criteria>[number]
): boolean => {
  const found = asText(at(object, keys))
  if (isSent && at(object, keys) === undefined) return true
  return field.options.compare === "ignore-case"
    ? found?.toLowerCase() === wanted.toLowerCase()
    : found?.normalize() === wanted
}

export const make = (endpoint: Endpoint.Endpoint, into: string | undefined, version: string, gate?: Gate): Read => {
  const { owner, members, path } = endpoint
  const list = (template: Template, known: Json, context: Endpoint.Context) =>
    Effect.gen(function* () {
      const given = criteria(endpoint, template, known, gate)
      const filters = given.flatMap(({ member, wanted, isSent }) => (isSent ? [] : [[member.keys.join("."), wanted]]))
      const { path, query } = yield* address(endpoint, template, known)
      const items = yield* Endpoint.api(context, version).list(path, Schema.Unknown, {
        ...query,
        where: Object.fromEntries(filters)
      })
      return { given, objects: items.flatMap<Json>((item) => endpoint.objectIn(item) ?? []) }
    })

  if (into !== undefined) {
    const target = members.find(({ name, field }) => name === into && Field.nested(field.shape))
    if (!target || !["list", "set"].includes(target.field.shape.kind))
      return Declare.refuse(`${owner} reads into ${into}, which is not one of its lists or sets of objects.`)
    return (known, context) =>
      Effect.map(list(path, known, context), ({ objects }) =>
        Result.of([{ ...target, keys: ["all"] }], { all: objects })
      )
  }

  return (known, context) => {
    if (path.key === undefined || path.textOf(known, path.key) !== undefined)
      return Reading.get(endpoint, Endpoint.api(context, version), known, gate)
    return Effect.flatMap(list(endpoint.collection, known, context), ({ given, objects }) => {
      const [first, ...more] = objects.filter((one) => given.every((criterion) => has(one, criterion)))
      if (more.length === 0) return Effect.succeed(first ? Endpoint.resultOf(endpoint, first, known) : null)
      const names = given.map(({ member }) => member.name)
      const summary =
        names.length > 0 ? `More than one object has this ${Prose.list(names)}` : "There is more than one object"
      const detail = `${more.length + 1} ${endpoint.collection.segments.at(-1)} match. Set ${path.key} instead.`
      return Effect.fail(Diagnostic.failure(summary, detail, names.slice(0, 1)))
    })
  }
}
