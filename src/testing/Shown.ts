/** Values as a test sees them: plain, as Terraform has them, and the same whichever engine gave them. */
import type * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Value from "../model/value/Value.ts"
import type { Body } from "./Config.ts"

/** Gives every set one order, whoever wrote it. */
const sorted = (shape: Field.Shape, value: Value.Value): Value.Value =>
  Walk.transform(shape, value, (inner, { shape }) => {
    if (shape.kind !== "set" || !Value.isArray(inner)) return inner
    const keyed = inner.map((member) => ({
      member,
      key: typeof member === "string" ? member : Equality.key(shape.element.type, member)
    }))
    return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ member }) => member)
  })

const withoutRefinements = (value: Value.Value): Value.Value => Value.mapOpen(value, () => Value.unknown)

export const plain = (shape: Field.Shape, value: Value.Value): unknown =>
  Plain.toPlain(shape, sorted(shape, withoutRefinements(value)), { encoded: true })

export const body = ({ shape }: Field.Root, value: Value.Value): Body => plain(shape, value) as Body
