/** The `read` of a data source: by its path if the arguments give all of that, or else by a search of the collection. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Json } from "../Api.ts"
import { at, text } from "../Json.ts"
import type { Member } from "../Names.ts"
import type { RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Reading from "./Reading.ts"
import * as Result from "./Result.ts"
import type { Template } from "./Template.ts"

type Read = (known: Json, context: Endpoint.Context) => Effect.Effect<Json | null, RestError | Diagnostic.Failure>

const asText = (json: unknown): string | undefined => (typeof json === "boolean" ? String(json) : text(json))

/** The arguments that are set and are not in the path, each with the text that its property must equal. */
const criteria = ({ members }: Endpoint.Endpoint, { names }: Template, known: Json, gate: Gate | undefined) =>
  members.flatMap((member) => {
    const { name, field, keys } = member
    if (field.mode === "computed" || names.includes(name) || (field.options.gate ?? gate) !== gate) return []
    const wanted = asText(at(Body.of([member], { value: known }, { clears: false }), keys))
    return wanted === undefined ? [] : [{ member, wanted }]
  })

/** A service may ignore a filter, or take it for a prefix. An item that lacks the property does not match. */
const has = (object: Json, { keys, field }: Member, wanted: string): boolean => {
  const found = asText(at(object, keys))
  return field.options.compare === "ignore-case"
    ? found?.toLowerCase() === wanted.toLowerCase()
    : found?.normalize() === wanted
}

export const make = (endpoint: Endpoint.Endpoint, into: string | undefined, version: string, gate?: Gate): Read => {
  const { owner, members, path } = endpoint
  const list = (template: Template, known: Json, context: Endpoint.Context) =>
    Effect.gen(function* () {
      const given = criteria(endpoint, template, known, gate)
      const where = Object.fromEntries(given.map(({ member, wanted }) => [member.keys.join("."), wanted]))
      const items = yield* Endpoint.api(context, version).list(yield* template.fill(known), Schema.Unknown, {
        where,
        parameters: template.parameters(known)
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
      return Reading.get(endpoint, Endpoint.api(context, version), known, Endpoint.selecting(endpoint, gate))
    return Effect.flatMap(list(endpoint.collection, known, context), ({ given, objects }) => {
      const [first, ...more] = objects.filter((one) => given.every(({ member, wanted }) => has(one, member, wanted)))
      if (more.length === 0) return Effect.succeed(first ? Endpoint.resultOf(endpoint, first, known) : null)
      const names = given.map(({ member }) => member.name)
      const summary =
        names.length > 0 ? `More than one object has this ${Prose.list(names)}` : "There is more than one object"
      const detail = `${more.length + 1} ${endpoint.collection.segments.at(-1)} match. Set ${path.key} instead.`
      return Effect.fail(Diagnostic.failure(summary, detail, names.slice(0, 1)))
    })
  }
}
