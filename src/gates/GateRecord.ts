/**
 * `provider_gates`: the computed attribute that says which gates an object uses, so that a policy can read it in
 * `terraform show -json`. It maps each gate's name to the sorted, dotted paths of the object's values behind it.
 */
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Uses from "./Uses.ts"

export const attribute = "provider_gates"

interface Declared {
  readonly own: Field.Root
  /** The gate that the whole type is behind. */
  readonly gate: Gate | undefined
  readonly recordsGates?: false
}

/** Whether the library adds the attribute to a type. An author's own attribute of that name wins. */
export const isKept = ({ own, gate, recordsGates }: Declared): boolean =>
  recordsGates !== false &&
  (gate !== undefined || own.gates.length + own.features.length > 0) &&
  !own.shape.fields.has(attribute)

/** One gated attribute in a record. */
export interface Entry {
  readonly gate: Gate
  readonly field: Field.Field
  readonly name: string
}

const recordOf = (own: Field.Root, state: Value.Value): Value.Value =>
  own.shape.fields.has(attribute) ? null : Value.get(state, attribute)

/** Whether a state's record has this gate, even with no attribute. */
export const lists = (own: Field.Root, state: Value.Value, gate: Gate | undefined): boolean =>
  gate !== undefined && Value.get(recordOf(own, state), gate.name) !== null

/** The attributes behind a gate's API that a state's record lists, whatever value the state has for them. */
export const entries = (own: Field.Root, state: Value.Value): ReadonlyArray<Entry> => {
  const recorded = recordOf(own, state)
  if (Value.size(recorded) === 0) return []
  return Field.descendants(own.shape).flatMap(([name, field]) => {
    const { gate } = field.options
    return gate && [...Value.members(Value.get(recorded, gate.name))].some(([, one]) => one === name)
      ? [{ gate, field, name }]
      : []
  })
}

export const unknown: Value.Unknown = new Value.Unknown({ isNull: false })

/**
 * The record for these uses in `object`. `whole` are the gates that the whole object lives behind. A use that may yet
 * turn out to be none, such as an unknown that may be null, makes the record unknown as far as it decides it: a plan
 * that listed it could not take that back. `lingering` is what the service holds although `object` does not.
 */
export const ofUses = (
  whole: ReadonlyArray<Gate | undefined>,
  uses: ReadonlyArray<Uses.Use>,
  object: Value.Value,
  lingering: ReadonlyArray<Entry> = []
): Value.Value => {
  const isSure = ({ field, path, certain }: Uses.Use): boolean => {
    const value = Value.bare(Walk.at(object, path))
    if (!certain || field.options.gatedValues) return certain
    if (field.mode === "group") return Walk.isWritten(field, Value.openAsNull(value))
    return !Value.isUnknown(value) || (!Field.isBlock(field) && value.refinements.isNull === false)
  }
  const paths = new Map(whole.flatMap((gate) => (gate ? [[gate.name, new Set<string>()] as const] : [])))
  const sure = uses.filter(isSure).map(({ gate, path }) => ({ gate, name: Path.names(path) }))
  for (const { gate, name } of [...sure, ...lingering])
    paths.set(gate.name, (paths.get(gate.name) ?? new Set<string>()).add(name))
  const open = new Set(
    uses.filter(({ gate, path }) => !paths.get(gate.name)?.has(Path.names(path))).map(({ gate }) => gate.name)
  )
  if ([...open].some((name) => !paths.has(name))) return unknown
  return new Map(Array.from(paths, ([name, all]) => [name, open.has(name) ? unknown : [...all].sort()]))
}

/**
 * The state with its record brought up to date. A state cannot tell a default, or what the service chose, from what the
 * operator wrote, so for those the record that it has decides. Without one, what the service may have chosen counts.
 */
export const update = (
  declared: Declared,
  home: Gate | undefined,
  state: Value.Value,
  lingering: ReadonlyArray<Entry>
): Value.Value => {
  if (!isKept(declared) || !Value.isEntries(state)) return state
  const recorded = Value.get(state, attribute)
  const wasRecorded = ({ gate, path }: Uses.Use): boolean =>
    [...Value.members(Value.get(recorded, gate.name))].some(([, name]) => name === Path.names(path))
  const uses = (["gate", "feature"] as const).flatMap((sort) => [
    ...Uses.uses(declared.own, state, sort).filter(wasRecorded),
    ...Uses.usesInState(declared.own, state, sort).filter(
      ({ field }) => recorded === null || field.options.gatedValues || !Field.isComputed(field)
    )
  ])
  return new Map(state).set(attribute, ofUses([declared.gate, home], uses, state, lingering))
}

/** The object with this record, if its type keeps one. */
export const set = (declared: Declared, object: Value.Value, record: () => Value.Value): Value.Value =>
  isKept(declared) && Value.isEntries(object) ? new Map(object).set(attribute, record()) : object
