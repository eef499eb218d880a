/** A value that the service cannot unset is let go when the operator removes it: from then on it reads as null. */
import * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import type { Member } from "../Names.ts"
import * as Template from "./Template.ts"

const key = (name: string): string => `plansafe.released.${name}`

const isNull = (object: unknown, name: string): boolean => (Template.valueAt(object, name) ?? null) === null

/** The dotted names of the attributes with `permanent`, outside collections. */
export const names = (members: ReadonlyArray<Member>): ReadonlyArray<string> =>
  members.flatMap(({ name, field, permanent, members }) => {
    if (permanent) return Field.isComputed(field) ? [] : [name]
    return Field.isSingle(field.shape) ? names(members).map((inner) => `${name}.${inner}`) : []
  })

export const release = (
  names: ReadonlyArray<string>,
  prior: unknown,
  planned: Json,
  privateData: Map<string, string>
): void => {
  for (const name of names) if (!isNull(prior, name) && isNull(planned, name)) privateData.set(key(name), "")
}

/** A result without the values that have been let go, and that `known` does not have again. */
export const hidden = (
  names: ReadonlyArray<string>,
  result: Json,
  known: Json,
  privateData: ReadonlyMap<string, string>
): Json =>
  names
    .filter((name) => privateData.has(key(name)) && isNull(known, name) && !isNull(result, name))
    .reduce((object, name) => Template.withValue(object, name, null), result)
