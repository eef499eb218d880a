/**
 * Gives its default to a `replace` attribute that stored state lacks because a later release added it. Otherwise the
 * first plan would go from null to the default, and replace every object.
 */
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"

const canReplace = (field: Field.Field): boolean =>
  [field, ...Field.declarations(field.shape).map(([, inner]) => inner)].some(({ options }) => options.replace)

/** `stored` is the state as the file has it, in which a key that is lacking can still be told from a null. */
export const fill = (shape: Field.Shape, state: Value.Value, stored: Value.Value): Value.Value =>
  Walk.beside({ shape, value: state, other: stored, context: false }, (pair) => {
    const { field, value, key, parent, context: inReplacing } = pair
    if (field && value === null && field.fallback !== null && (inReplacing || canReplace(field))) {
      const around = parent?.other ?? null
      // A stored null stays: for an unread attribute it says that the object was imported.
      if (Value.isEntries(around) && around.has(String(key))) return null
      return Value.openAsNull(Defaults.fill(field.shape, field.fallback, () => null))
    }
    return Field.nested(pair.shape) ? pair.descend({ context: inReplacing || Boolean(field?.options.replace) }) : value
  })
