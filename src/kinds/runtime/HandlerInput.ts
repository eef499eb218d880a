/** Turns an object into the plain values that a handler gets, without the gated attributes that it must not see. */
import * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"

type View = Readonly<Record<string, unknown>>

const nothing: ReadonlySet<Field.Field> = new Set()

const holdsUnread = Field.anywhere(({ options }) => options.unread)

/** An imported object keeps null for an unread default, but an input's type promises a value. */
const withDefaults = (shape: Field.Shape, value: Value.Value): Value.Value =>
  holdsUnread(shape)
    ? Walk.mapFields(shape, value, ({ options, fallback }, inner) => inner ?? (options.unread ? fallback : null))
    : value

/** What the operator decides. What is still unknown is the service's to decide, and reads as null. */
export const input = (own: Field.Root, value: Value.Value, withheld: ReadonlySet<Field.Field>): View =>
  Plain.toPlain(own.shape, withDefaults(own.shape, Value.openAsNull(value)), {
    omit: (field) => withheld.has(field) || (field.mode === "computed" && !field.options.inherit)
  }) as View

/** The whole object. An attribute of which only values are gated is always there. */
export const state = (own: Field.Root, value: Value.Value, withheld: ReadonlySet<Field.Field> = nothing): View =>
  Plain.toPlain(own.shape, Value.openAsNull(value), {
    omit: (field) => withheld.has(field) && !field.options.gatedValues
  }) as View

/** What `whole()` gives in the context of a write: the object with all that an input leaves out. */
export interface Whole {
  /** Null for a new object. */
  readonly prior: View | null
  /** With computed, gated and write-only values. What is still unknown is null. */
  readonly planned: View
  /** As the operator wrote it, with no default and nothing that the service chose. */
  readonly config: View
  /** Whether the object was made elsewhere, so that it may hold an `unread` value where state has null. */
  readonly adopted: boolean
  /** The names of the gates that are not open, and behind which the object holds a value. */
  readonly closed: ReadonlyArray<string>
}
