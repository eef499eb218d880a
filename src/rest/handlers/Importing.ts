/** The `import` option of a kit type: the attributes in its path, after any parent that only another request names. */
import * as Effect from "effect/Effect"
import * as ImportId from "../../kinds/resource/ImportId.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import type { Json } from "../Api.ts"
import type { Endpoint } from "./Endpoint.ts"
import type { Step } from "./Sending.ts"
import * as Template from "./Template.ts"

const parentsOf = ({ root, path, placing }: Endpoint): ReadonlyArray<string> =>
  placing.filter((name) => !path.names.includes(name) && Template.fieldAt(root.shape, name)?.mode !== "computed")

/** The id by which this object is imported. Undefined if the author has given another form. */
export const idOf = (endpoint: Endpoint, object: Json): string | undefined => {
  const { path, type } = endpoint
  if ("import" in type) return undefined
  const parts = [...parentsOf(endpoint), ...path.names].map((name) => path.textOf(object, name) ?? "")
  const escaped = (part: string): string => part.replace(/%(?=(25)*2F)|\//gi, encodeURIComponent)
  return parts.length === 1 ? parts[0] : parts.map(escaped).join("/")
}

export const option = <C>(
  type: string,
  endpoint: Endpoint,
  read: (known: Json, context: C) => Step<unknown>
): unknown => {
  const { root, path, forms } = endpoint
  const fieldOf = (name: string) => Template.fieldAt(root.shape, name) as Field.Field
  const parents = parentsOf(endpoint)
  const all = [...parents, ...path.names]
  if (all.length === 0) return () => ({})
  const isPlain =
    parents.length === 0 || (forms.listed && !parents.every((name) => !forms.read.path.names.includes(name)))
  if (isPlain && all.every((name) => !name.includes("."))) return all.length === 1 ? all[0] : all

  const shape = Field.object(new Map(all.map((name) => [name, fieldOf(name)])), false)
  return (id: string, context: C) =>
    Effect.gen(function* () {
      // The id need not have a parent that the object shows.
      const names = !isPlain && id.split("/").length === path.names.length ? path.names : all
      const known = (yield* ImportId.parse(type, shape, names, id)).reduce<Json>(
        (object, [name, value]) => Template.withValue(object, name, Plain.toPlain(fieldOf(name).shape, value)),
        {}
      )
      const found = names === all ? null : ((yield* read(known, context)) as Json | null)
      const lacking = parents.filter((name) => found && !path.textOf(found, name))
      if (lacking.length === 0) return known
      const detail = `The object does not show its ${Prose.list(lacking)}, so the id must have the form ${ImportId.form(all)}.`
      return yield* Effect.fail(Diagnostic.failure(`Cannot import ${type}`, detail))
    })
}
