/**
 * The first step of a plan: a configuration comes in, and a draft (`model/value/Draft.ts`) comes out. An attribute that is
 * not set takes the provider setting that it inherits, or else its default; a computed one that is still empty becomes
 * a slot.
 */
import type { Draft } from "../value/Draft.ts"
import * as Value from "../value/Value.ts"
import * as Field from "./Field.ts"
import * as Walk from "./Walk.ts"

export type SettingValue = (name: string) => Value.Value

/** For the `merge` option: an inherited map, such as default tags, with the entries of a sibling attribute on top. */
const merged = (inherited: Value.Value, own: Draft): Draft => {
  if (Value.isUnknown(inherited) || Value.isUnknown(own)) return Value.unknown
  if (!Value.isEntries(inherited) || !Value.isEntries(own)) return own ?? inherited
  return new Map<string, Draft>([...inherited, ...own])
}

/** A configuration with its defaults and inherited values in place, and a slot wherever the service decides. */
export const fill = (shape: Field.Shape, config: Draft, setting: SettingValue): Draft =>
  Walk.mapFields<Value.Slot>(shape, config, (field, value, parent) => {
    if (Value.bare(value) !== null) return value
    const { inherit, merge } = field.options
    const inherited = inherit ? setting(inherit.name) : null
    const given = merge === undefined ? inherited : merged(inherited, parent.get(merge) ?? null)
    if (given !== null) return Value.isUnknown(given) ? Value.unknown : given
    if (field.fallback !== null) return fill(field.shape, field.fallback, setting)
    return Field.isComputed(field) && merge === undefined ? Value.slot : value
  })

/** What is assumed of an object that the service has and state has not: its defaults, but none that no read could correct. */
export const assumed = (shape: Field.Shape, value: Value.Value, setting: SettingValue = () => null): Value.Value =>
  Walk.mapFields(shape, Value.openAsNull(fill(shape, value, setting)), (field, inner) =>
    field.options.unread ? Field.absent(field) : inner
  )
