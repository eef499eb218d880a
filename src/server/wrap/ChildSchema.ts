/** The child's schema, as the bytes of its reply. It may have many megabytes, so a type is decoded only when it is asked for. */

import type { Described } from "../../kinds/runtime/Reply.ts"
import * as Wire from "../../model/schema/Wire.ts"
import * as TypeJson from "../../model/value/json/TypeJson.ts"
import * as Kinds from "../../provider/Kinds.ts"
import { kindFields } from "../protocol/KindFields.ts"
import * as Messages from "../protocol/Messages.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import type { Protocol } from "../protocol/Protocol.ts"

export interface ChildSchema {
  readonly bytes: Uint8Array
  provider(): Described
  names(kind: Kinds.Key): ReadonlyArray<string>
  has(kind: Kinds.Key, name: string): boolean
  /** Not for a function, which has no block. */
  of(kind: Kinds.Key, name: string): Described | undefined
}

const nestings = new Map(
  Object.entries(Messages.nesting).map(([name, number]) => [number as number, name as Wire.Nesting])
)

const nesting = (number = 0): Wire.Nesting => nestings.get(number) ?? "single"

const toAttributes = (attributes: ReadonlyArray<Messages.Attribute> = []): Wire.Block["attributes"] =>
  new Map(
    attributes.map(({ name = "", type = "", nestedType, ...flags }) => {
      if (nestedType === undefined)
        return [name, { ...flags, type: TypeJson.decode(JSON.parse(type)) } as Wire.Attribute]
      const nested = { nesting: nesting(nestedType.nesting), attributes: toAttributes(nestedType.attributes) }
      const element = Wire.impliedType({ attributes: nested.attributes, blocks: new Map() })
      return [name, { ...flags, nested, type: Wire.nestedType(nested.nesting, element) } as Wire.Attribute]
    })
  )

const toBlock = ({ attributes, blocks = [], ...notes }: Messages.Block = {}): Wire.Block =>
  ({
    ...notes,
    attributes: toAttributes(attributes),
    blocks: new Map(
      blocks.map(({ name = "", ...one }) => [
        name,
        { ...one, nesting: nesting(one.nesting), block: toBlock(one.block) }
      ])
    )
  }) as Wire.Block

const text = new TextDecoder()

/** The bytes of one field of a message, or none. */
export const bodyOf = (message: Uint8Array, number: number): Uint8Array =>
  Protobuf.split(message).findLast((field) => field.number === number)?.body ?? new Uint8Array()

/** The name in an entry of a map, or in a message that starts with one. */
export const nameOf = (entry: Uint8Array): string => text.decode(bodyOf(entry, 1))

export const make = (protocol: Protocol, bytes: Uint8Array): ChildSchema => {
  const fields = Protobuf.split(bytes)
  const entries = Kinds.record(
    (kind) =>
      new Map(
        fields.flatMap(({ number, body }) =>
          number === kindFields[kind].GetProviderSchema ? [[nameOf(body), body] as const] : []
        )
      )
  )
  const decoded = new Map<Uint8Array, Described>()
  const decode = (key: Uint8Array, schema: () => Uint8Array): Described => {
    if (!decoded.has(key)) {
      const { version = 0, block: sent } = Messages.schema(protocol).decode(schema())
      const block = toBlock(sent)
      decoded.set(key, { version, block, type: Wire.impliedType(block) })
    }
    return decoded.get(key) as Described
  }
  return {
    bytes,
    provider: () => decode(bytes, () => bodyOf(bytes, 1)),
    names: (kind) => [...entries[kind].keys()],
    has: (kind, name) => entries[kind].has(name),
    of: (kind, name) => {
      const entry = entries[kind].get(name)
      // An action's schema is one message deeper.
      return entry && decode(entry, () => (kind === "actions" ? bodyOf(bodyOf(entry, 2), 1) : bodyOf(entry, 2)))
    }
  }
}
