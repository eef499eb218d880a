/** The attributes of a resource that a `read` may leave out without saying that they are empty. */

import { memoize } from "effect/Function"
import * as Field from "../../model/schema/Field.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"
import type { Definition } from "../runtime/Definition.ts"
import * as ImportId from "./ImportId.ts"
import * as WriteOnly from "./WriteOnly.ts"

export interface Silence {
  /** What a service need not show: the parts of an import id, and the versions of write-only values. */
  readonly unshown: ReadonlySet<Field.Field>
  /** Each field that has `replace`, and those inside it. */
  readonly fixed: ReadonlySet<Field.Field>
  /** The same, and the fields around them. */
  readonly replacing: ReadonlySet<Field.Field>
}

const replacingIn = (shape: Field.Shape, within: boolean, around: boolean): ReadonlyArray<Field.Field> =>
  [...(Field.nested(shape)?.fields.values() ?? [])].flatMap((field) => {
    const replaces = within || Boolean(field.options.replace)
    const inside = replacingIn(field.shape, replaces, around)
    return replaces || (around && inside.length > 0) ? [field, ...inside] : inside
  })

export const of: (definition: Definition) => Silence = memoize(({ own, options }: Definition) => ({
  unshown: new Set([
    ...ImportId.parts(own.shape, "import" in options ? options.import : undefined),
    ...WriteOnly.versions(own)
  ]),
  fixed: new Set(replacingIn(own.shape, false, false)),
  replacing: new Set(replacingIn(own.shape, false, true))
}))

/** The dotted names of the `replace` attributes that are `among` these, if given, and that a read's result has nowhere. */
export const leftOut = (
  definition: Definition,
  result: unknown,
  among?: ReadonlyArray<string>
): ReadonlyArray<string> => {
  const { fixed } = of(definition)
  const { shape } = definition.own
  if (fixed.size === 0 || among?.length === 0) return []
  const shown = new Set<Field.Field | undefined>()
  Walk.walk(
    shape,
    Plain.fromPartial(shape, result, { problems: [] }),
    (value, { field }) => !Value.isMissing(value) && shown.add(field)
  )
  return Field.descendants(shape)
    .filter(([, field]) => fixed.has(field) && !shown.has(field) && field.mode !== "computed" && !field.options.unread)
    .map(([name]) => name)
    .filter((name) => among?.includes(name) ?? true)
}
