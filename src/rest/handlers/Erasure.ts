/**
 * Refuses a write of a whole object or array that would change more than the plan showed: erase a value that neither state nor
 * a read has, or undo an edit that was made since the plan.
 */
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Changes from "../../gates/Changes.ts"
import * as Merge from "../../kinds/state/Merge.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import type { Json } from "../Api.ts"
import { at, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import * as Foreign from "./Foreign.ts"
import { type Form, replaces } from "./Form.ts"
import type { Change } from "./Payload.ts"
import type { Found } from "./Reading.ts"
import type { Means, Step } from "./Sending.ts"
import * as Template from "./Template.ts"

interface Compared {
  readonly name: string
  readonly member: Member
  readonly was: unknown
  readonly is: unknown
  /** Whether it is in an element of an array, which any write of that array replaces. */
  readonly isInArray: boolean
}

/** Each attribute with its dotted name and both its values, through the objects and elements that are in both. */
const within = (
  members: ReadonlyArray<Member>,
  prior: unknown,
  object: unknown,
  prefix = "",
  isInArray = false
): ReadonlyArray<Compared> =>
  members.flatMap((member) => {
    const [was, is] = [prior, object].map((one) => reveal(at(one, member.name)) ?? null)
    const [name, { shape }] = [prefix + member.name, member.field]
    const pairs = (): ReadonlyArray<readonly [unknown, unknown]> => {
      if (Field.isSingle(shape)) return [[was, is]]
      if (!Array.isArray(is)) return Object.entries(is as Json).map(([key, one]) => [at(was, key), one])
      const counterparts = Foreign.counterparts(member, shape, { value: is, prior: was, held: [] })
      return is.map((one, index) => [counterparts(index).prior, one])
    }
    const inner = was !== null && is !== null && Field.nested(shape) ? pairs().filter(([one]) => one) : []
    const isListed = isInArray || Array.isArray(is)
    return [
      { name, member, was, is, isInArray },
      ...inner.flatMap(([was, is]) => within(member.members, was, is, `${name}.`, isListed))
    ]
  })

/** Whether it is a value that a PUT can erase, that no read shows, and that is not to be set. */
const isUnset = ({ member: { keys, field, permanent }, is }: Compared): boolean => {
  const { unread, gate, replace } = field.options
  return (
    is === null &&
    unread === true &&
    !(gate || replace === true || permanent || Field.isComputed(field)) &&
    keys.length > 0
  )
}

const clearedKey = (name: string): string => `plansafe.cleared.${name}`

/** The attributes that the service drops unless this request has them. */
const atRisk = ({ whole }: Means, form: Form, { object, changes }: Change): ReadonlyArray<Compared> => {
  const sent = form.members.filter(
    ({ name }) => form.sends !== "changes" || name in changes || form.always.includes(name)
  )
  return within(sent, whole.prior, object).filter(({ isInArray }) => isInArray || replaces(form))
}

/** Once an operator has removed an unread value, its null means that the service has none. */
export const remember = (means: Means, form: Form, change: Change): void => {
  for (const one of means.whole.adopted ? atRisk(means, form, change) : []) {
    if (isUnset(one) && one.was !== null) means.privateData.set(clearedKey(one.name), "")
  }
}

export const refuse = (means: Means, form: Form, change: Change): Step<void> => {
  const { endpoint, whole, privateData } = means
  if (!whole.adopted && whole.closed.length === 0) return Effect.void
  const { members, method, path } = form
  const risked = atRisk(means, form, change)
  const fail = (name: string, why: string) =>
    Effect.fail(
      Diagnostic.failure(
        `The update would erase ${name}`,
        `The service replaces the whole ${method === "PATCH" ? "array" : "object"}, ${why} Nothing was written.`,
        Template.pathOf(name)
      )
    )
  // A PUT that names what it sends still replaces all that is at its address.
  const isWhole = replaces(form) || (method === "PUT" && path.text === endpoint.path.text)
  const isBehind = (gate: string, { member: { field } }: Compared): boolean =>
    field.options.gate?.name === gate && field.mode !== "computed"
  const isErased = (gate: string): boolean => {
    if (isWhole) return true
    if (method === "PUT") return members.some(({ field }) => field.gates.some(({ name }) => name === gate))
    const own = risked.filter((one) => isBehind(gate, one))
    // A value that has left the state is surely in the array only if the gate has no other place for one.
    const places = Field.descendants(endpoint.root.shape).filter(
      ([, field]) => field.options.gate?.name === gate && !Field.isComputed(field)
    )
    return (
      own.some(({ was }) => was !== null) ||
      (!held(gate) && own.length > 0 && places.every(([, field]) => own.some(({ member }) => member.field === field)))
    )
  }
  const held = (gate: string) =>
    [...risked, ...within(endpoint.members, whole.prior, whole.prior)].find(
      (one) => isBehind(gate, one) && one.was !== null
    )
  const gate = whole.closed.find(isErased)
  if (gate !== undefined) {
    const name = held(gate)?.name ?? `its ${gate} values`
    return fail(name, `and what is behind the closed gate ${gate} cannot be sent again. Open the gate for this change.`)
  }
  const name = (whole.adopted ? risked : []).find(
    (one) => isUnset(one) && one.was === null && !privateData.has(clearedKey(one.name))
  )?.name
  return name
    ? fail(
        name,
        `and never shows ${name}, so the import could not learn it. Set it in the configuration. If the object is to have none, remove it again afterwards.`
      )
    : Effect.void
}

/** The error for an attribute that the plan leaves alone, and that the service no longer has as state does. */
export const editedMeanwhile = (
  { endpoint, whole }: Means,
  form: Form,
  { object, changes }: Change,
  { result }: Found
): Step<never> | undefined => {
  if (form.sends !== "all") return undefined
  const { shape } = endpoint.root
  const gated = new Set(
    Field.descendants(shape).flatMap(([, field]) => (field.options.gate || field.options.volatile ? [field] : []))
  )
  const before = Plain.fromPlain(shape, whole.prior, { problems: [] })
  const read = Plain.fromPartial(shape, result, { problems: [] })
  const now = Merge.merge(shape, before, read, { from: "read", zeroIsNull: "in the result", except: gated })
  const isOverwritten = ({ name, field, permanent }: Member): boolean =>
    !(name in changes) && !((permanent || Field.isComputed(field)) && (object[name] ?? null) === null)
  const sent = form.members.filter(isOverwritten)
  // A block that changes may hold other attributes that do not.
  const inBlock = () =>
    within(form.members, Plain.toPlain(shape, before), Plain.toPlain(shape, now)).find(
      ({ name, member: { field, permanent }, was, is }) =>
        name.includes(".") &&
        Template.fieldAt(shape, name) &&
        ["string", "number", "bool"].includes(field.shape.kind) &&
        !(permanent || Field.isComputed(field) || Equal.equals(was, is)) &&
        Equal.equals(was, Template.valueAt(object, name))
    )?.name
  const name =
    Changes.stable(shape, before, now, gated).find((name) => sent.some((one) => one.name === name)) ?? inBlock()
  if (name === undefined) return undefined
  const detail =
    "The service's value has changed since it was last read, and this update would undo that. Nothing was written. Plan again."
  return Effect.fail(Diagnostic.failure(`${name} changed meanwhile`, detail, Template.pathOf(name)))
}
