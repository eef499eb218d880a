/** Refuses a PUT that would erase a value which it cannot send back, because neither state nor a read has it. */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Json } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import type { Form } from "./Form.ts"
import type { Means, Step } from "./Sending.ts"

/** Each attribute with its dotted name and its value, through the objects and elements that are there. */
const within = (
  members: ReadonlyArray<Member>,
  object: unknown,
  prefix = ""
): ReadonlyArray<readonly [string, Member, unknown]> =>
  members.flatMap((one) => {
    const value = reveal(isObject(object) ? object[one.name] : undefined) ?? null
    const { shape } = one.field
    const inner =
      value === null || !Field.nested(shape) ? [] : Field.isSingle(shape) ? [value] : Object.values(value as object)
    const name = prefix + one.name
    return [[name, one, value] as const, ...inner.flatMap((each) => within(one.members, each, `${name}.`))]
  })

const unsetSecrets = (members: ReadonlyArray<Member>, object: unknown): ReadonlyArray<string> =>
  within(members, object).flatMap(([name, { keys, field, permanent }, value]) =>
    field.options.unread &&
    !field.options.gate &&
    !Field.isComputed(field) &&
    keys.length > 0 &&
    !permanent &&
    value === null
      ? [name]
      : []
  )

const clearedKey = (name: string): string => `plansafe.cleared.${name}`

/** Once an operator has removed an unread value, its null means that the service has none. */
export const remember = ({ whole, privateData }: Means, { members, method }: Form, changes: Json): void => {
  if (!whole.adopted || method !== "PUT") return
  const changed = members.filter(({ name }) => name in changes)
  const before = unsetSecrets(changed, whole.prior)
  for (const name of unsetSecrets(changed, changes)) if (!before.includes(name)) privateData.set(clearedKey(name), "")
}

export const refuse = ({ whole, privateData }: Means, { members }: Form, object: Json): Step<void> => {
  const fail = (name: string, why: string) =>
    Effect.fail(
      Diagnostic.failure(
        `The update would erase ${name}`,
        `The service replaces the whole object, ${why} Nothing was written.`,
        name.split(".").slice(0, 1)
      )
    )
  const [gate] = whole.closed
  if (gate !== undefined) {
    const [name = `its ${gate} values`] =
      within(members, whole.prior).find(
        ([, { field }, value]) => field.options.gate?.name === gate && value !== null
      ) ?? []
    return fail(name, `and what is behind the closed gate ${gate} cannot be sent again. Open the gate for this change.`)
  }
  const before = whole.adopted && whole.prior ? unsetSecrets(members, whole.prior) : []
  const name = unsetSecrets(members, object).find((one) => before.includes(one) && !privateData.has(clearedKey(one)))
  return name
    ? fail(
        name,
        `and never shows ${name}, so the import could not learn it. Set it in the configuration. If the object is to have none, remove it again afterwards.`
      )
    : Effect.void
}
