/** Holds the gates of a provider's kit types against the descriptions of its API. */
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import * as Field from "../../model/schema/Field.ts"
import { innermost, type Pair, type Shape } from "../Description.ts"
import type { KitType, Types } from "./KitTypes.ts"
import * as Routes from "./Routes.ts"
import * as Sightings from "./Sightings.ts"

export interface Finding {
  readonly kind: "ungated" | "withdrawn" | "graduated" | "renamed" | "held" | "unmatched" | "excepted" | "stale"
  /** `acme_widget`, `data.acme_widget.size`, or for one value, `acme_widget.size=huge`. */
  readonly subject: string
  readonly detail: string
}

export const isFailure = ({ kind }: Finding): boolean => kind === "ungated" || kind === "withdrawn" || kind === "stale"

/** Whether something around an attribute has a gate, and if so, whether the stable API has that by now. */
type Cover = "none" | "gated" | "graduated"

const uncovered = (cover: Cover, subject: string, detail: string): ReadonlyArray<Finding> =>
  cover === "gated" ? [] : [{ kind: cover === "none" ? "ungated" : "held", subject, detail }]

const ofValues = ({ shape, options }: Field.Field, seen: Sightings.Sighting, subject: string, cover: Cover) => {
  const membersOf = (shapes: ReadonlyArray<Shape>) =>
    new Set(shapes.flatMap((one) => innermost(one).shape.members.map(String)))
  const [v1, beta] = [membersOf(seen.v1), membersOf(seen.beta)]
  const { gatedValues = [], rules = [] } = options
  const declared = Field.literals(shape) ?? rules.find(({ allowed }) => allowed)?.allowed?.map(String)
  const has = (members: ReadonlySet<string>, shapes: ReadonlyArray<Shape>, value: string) =>
    members.has(value) || (members.size === 0 && shapes.length > 0)
  return [...new Set([...(declared ?? beta), ...gatedValues])].flatMap((value): ReadonlyArray<Finding> => {
    const one = { subject: `${subject}=${value}`, detail: `a value of ${seen.property}` }
    if (gatedValues.includes(value) && v1.size + beta.size === 0)
      return [{ ...one, kind: "unmatched", detail: "the description lists no values" }]
    if (has(v1, seen.v1, value)) return gatedValues.includes(value) ? [{ ...one, kind: "graduated" }] : []
    if (!has(beta, seen.beta, value)) return [{ ...one, kind: "withdrawn" }]
    return gatedValues.includes(value) || seen.v1.length === 0 ? [] : uncovered(cover, one.subject, one.detail)
  })
}

const ofAttributes = (type: KitType, sightings: ReadonlyMap<string, Sightings.Sighting>, whole: Cover) => {
  const inside = (shape: Field.Shape, prefix: string, cover: Cover): ReadonlyArray<Finding> =>
    [...(Field.nested(shape)?.fields ?? [])].flatMap(([own, field]): ReadonlyArray<Finding> => {
      const [name, subject] = [prefix + own, `${type.address}.${prefix}${own}`]
      const seen = sightings.get(name)
      if (!seen) return inside(field.shape, `${name}.`, Field.gateOf(field) ? "gated" : cover)
      const { property, renamed, doubt } = seen
      if (seen.v1.length + seen.beta.length === 0) {
        if (type.inPath.includes(name)) return []
        const why = doubt ?? (type.searches && prefix === "" && !Field.isComputed(field) && "it may be a filter")
        if (why) return [{ kind: "unmatched", subject, detail: why }]
        const similar = nearest(property, seen.siblings)
        return [
          { kind: "withdrawn", subject, detail: similar ? `${property}. The nearest name is ${similar}` : property }
        ]
      }
      const isStable = seen.v1.length > 0
      const isGated = Field.gateOf(field) !== undefined && !field.options.gatedValues
      const found: Array<Finding> = []
      if (isGated && isStable) found.push({ kind: "graduated", subject, detail: property })
      if (!isGated && !isStable) found.push(...uncovered(cover, subject, property))
      if (renamed && !isStable) found.push({ kind: "renamed", subject, detail: `${property} is ${renamed} in v1` })
      const within = isStable ? (isGated ? "graduated" : cover) : "gated"
      const hasValues = field.mode !== "computed" && !seen.recoded
      return [
        ...found,
        ...(hasValues ? ofValues(field, seen, subject, within) : []),
        ...inside(field.shape, `${name}.`, within)
      ]
    })
  return inside(type.shape, "", whole)
}

const ofType = (pair: Pair, type: KitType): ReadonlyArray<Finding> => {
  const subject = type.address
  if (!pair.v1.root && pair.v1.operations.length + pair.beta.operations.length === 0)
    return [{ kind: "unmatched", subject, detail: "the descriptions have no paths" }]
  const found = type.requests.flatMap((request) => {
    const routes = Routes.find(pair, request.method, request.paths)
    return routes ? [[request, routes] as const] : []
  })
  const path = type.requests[0]?.paths.v1 ?? ""
  const described = found.filter(([, { v1, beta }]) => v1.length + beta.length > 0)
  if (described.length === 0 && found.length < type.requests.length)
    return [{ kind: "unmatched", subject, detail: `several paths end in ${path}` }]
  if (described.length === 0) return [{ kind: "withdrawn", subject, detail: path }]
  const [request] = described.find(([{ isStable }, { v1 }]) => isStable && v1.length === 0) ?? []
  const own: ReadonlyArray<Finding> = request
    ? uncovered(type.gated ? "gated" : "none", subject, `${request.method} ${request.paths.beta}`)
    : type.gated
      ? [{ kind: "graduated", subject, detail: path }]
      : []
  const cover = request ? "gated" : type.gated ? "graduated" : "none"
  return [...own, ...ofAttributes(type, Sightings.of(type, described), cover)]
}

/** `exceptions` gives the reason for each subject whose findings are to pass. One that covers none is a failure. */
export const of = (
  pair: Pair,
  { kit, others }: Types,
  exceptions: ReadonlyMap<string, string>
): ReadonlyArray<Finding> => {
  const found: ReadonlyArray<Finding> = [
    ...kit.flatMap((type) => ofType(pair, type)),
    ...others.map((subject): Finding => ({ kind: "unmatched", subject, detail: "it is not made with the REST kit" }))
  ]
  const subjects = new Set(found.map(({ subject }) => subject))
  return [
    ...found.filter(({ subject }) => !exceptions.has(subject)),
    ...Array.from(
      exceptions,
      ([subject, detail]): Finding => ({ kind: subjects.has(subject) ? "excepted" : "stale", subject, detail })
    )
  ]
}
