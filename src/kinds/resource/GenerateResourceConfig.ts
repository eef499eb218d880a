/**
 * Says what `-generate-config-out` writes for an object: its state, less all that would be refused in a configuration or
 * that goes without saying. Left to itself the CLI writes both of two attributes that exclude each other.
 */
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import type { Rule } from "../../model/schema/References.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Equality from "../../model/value/Equality.ts"
import * as Value from "../../model/value/Value.ts"
import type { ResourceDefinition } from "./ResourceDefinition.ts"

/** Undefined for an attribute whose default cannot stand for it. An inherited setting would take the default's place. */
const defaultOf = ({ shape, options, fallback }: Field.Field): Value.Value | undefined =>
  fallback === null || options.inherit ? undefined : Value.openAsNull(Defaults.fill(shape, fallback, () => null))

/** Whether the plan is the same, or only then valid, if the configuration leaves the value out. */
const goesUnsaid = (field: Field.Field, value: Value.Value): boolean => {
  const { shape, mode, options } = field
  if (mode === "computed") return true
  if (mode === "optionalComputed")
    return options.deprecated !== undefined || value === "" || Invariants.ofValue(shape, value, []).length > 0
  const usual = defaultOf(field)
  return usual !== undefined && Equality.equals(shape.type, value, usual)
}

/** A rule about presence takes a default for not set, so this writes out the defaults that the rule needs to pass. */
const withDemanded = ({ fields }: Field.ObjectShape, rule: Rule<never>, object: Value.Value): Value.Value => {
  if (!["required-with", "at-least-one", "exactly-one"].includes(rule.kind)) return object
  const unset = rule.members.filter((name) => !Walk.isWritten(fields.get(name) as Field.Field, Value.get(object, name)))
  const defaults = unset.flatMap((name) => {
    const field = fields.get(name) as Field.Field
    const usual = Field.gateOf(field) ? undefined : defaultOf(field)
    return usual === undefined ? [] : [[name, usual] as const]
  })
  const [needy = ""] = rule.members
  const applies = rule.kind === "required-with" ? !unset.includes(needy) : unset.length === rule.members.length
  const demanded = new Map(rule.kind === "required-with" ? defaults : defaults.slice(0, 1))
  return applies ? Value.mapMembers(object, (value, name) => demanded.get(String(name)) ?? value) : object
}

/** The members of an object that its rules about presence do not allow. Leaving out a computed one changes nothing. */
const refused = ({ fields }: Field.ObjectShape, rule: Rule<never>, object: Value.Value): ReadonlyArray<string> => {
  const isComputed = (name: string): boolean => fields.get(name)?.mode === "optionalComputed"
  const set = rule.members.filter((name) => Walk.isWritten(fields.get(name) as Field.Field, Value.get(object, name)))
  if (rule.kind === "conflicts" || rule.kind === "exactly-one")
    return set.sort((a, b) => Number(isComputed(a)) - Number(isComputed(b))).slice(1)
  const [needy = ""] = rule.members
  return rule.kind === "required-with" && set.length < rule.members.length && isComputed(needy) ? [needy] : []
}

export const generate = ({ root, own }: ResourceDefinition, state: Value.Value): Value.Value => {
  const said = Walk.mapFields(root.shape, state, (field, value) =>
    value !== null && goesUnsaid(field, value) ? null : value
  )
  const without = (shape: Field.ObjectShape, object: Value.Value, names: ReadonlyArray<string>) =>
    Value.mapMembers(object, (value, name) =>
      names.includes(String(name)) ? Field.absent(shape.fields.get(String(name)) as Field.Field) : value
    )
  const allowed = Walk.transform(root.shape, said, (value, { shape, field, parent }) => {
    if (shape.kind !== "object") return value
    const rules = (parent ? (field ?? parent.field) : own)?.options.rules ?? []
    const demanded = rules.reduce((object, rule) => withDemanded(shape, rule, object), value)
    return rules.reduce((object, rule) => without(shape, object, refused(shape, rule, object)), demanded)
  })
  // SDKv2's `id` is optional only in name, and the CLI leaves it out too.
  const isId = (name: string): boolean => name === "id" && own.shape.fields.get(name)?.mode === "optionalComputed"
  return without(
    root.shape,
    allowed,
    [...root.shape.fields.keys()].filter((name) => isId(name) || !own.shape.fields.has(name))
  )
}
