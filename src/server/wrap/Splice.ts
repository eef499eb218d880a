/** Makes the replies that list a provider's types from the child's and ours, without decoding the child's types. */

import type * as Wire from "../../model/schema/Wire.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import { nameOf } from "./ChildSchema.ts"

/**
 * The child's reply with our entries of these repeated fields, in place of any with the same name. `also` are fields of
 * ours that are only added, such as diagnostics.
 */
export const entries = (
  child: Uint8Array,
  own: Uint8Array,
  lists: ReadonlyArray<number>,
  also: ReadonlyArray<number>
): Uint8Array => {
  const ours = Protobuf.split(own).filter(({ number }) => lists.includes(number) || also.includes(number))
  if (ours.length === 0) return child
  const keyOf = ({ number, body }: Protobuf.RawField): string =>
    lists.includes(number) ? `${number} ${nameOf(body)}` : ""
  const taken = new Set(ours.map(keyOf).filter(Boolean))
  const kept = Protobuf.split(child).filter((field) => !taken.has(keyOf(field)))
  return Buffer.concat([...kept, ...ours].map(({ whole }) => whole))
}

const without = (message: Uint8Array, number: number): Uint8Array => Protobuf.rewrite(message, number, () => undefined)

/** The numbers of a schema's fields, as in `server/protocol/Messages.ts`. */
const at = { provider: 1, block: 2, attributes: 2, blocks: 3, required: 4, optional: 5, minItems: 4 } as const

const loosen = (block: Uint8Array, ours: Wire.Block): Uint8Array => {
  const attributes = Protobuf.rewrite(block, at.attributes, (attribute) =>
    ours.attributes.get(nameOf(attribute))?.optional
      ? Buffer.concat([without(attribute, at.required), Protobuf.single(at.optional, Protobuf.bool, true)])
      : attribute
  )
  return Protobuf.rewrite(attributes, at.blocks, (nested) => {
    const own = ours.blocks.get(nameOf(nested))
    if (own === undefined) return nested
    return Protobuf.rewrite(own.minItems ? nested : without(nested, at.minItems), at.block, (inner) =>
      loosen(inner, own.block)
    )
  })
}

/** The schema reply with each setting optional that a variable or a file can supply. The CLI would demand it in the block. */
export const optionalSettings = (reply: Uint8Array, ours: Wire.Block): Uint8Array =>
  Protobuf.rewrite(reply, at.provider, (schema) => Protobuf.rewrite(schema, at.block, (block) => loosen(block, ours)))
