/**
 * Protocol 5 has nested blocks, but no way to describe a nested attribute (`Attribute.object`). This finds them, so that
 * an old CLI is refused by name and a release lists only the protocols that it can serve.
 */

import type * as Wire from "../../model/schema/Wire.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Session } from "../../provider/Session.ts"
import type { Protocol } from "./Protocol.ts"

const within = (block: Wire.Block, prefix: string): ReadonlyArray<string> => [
  ...[...block.attributes].flatMap(([name, { nested }]) => (nested === undefined ? [] : [`${prefix}.${name}`])),
  ...[...block.blocks].flatMap(([name, nested]) => within(nested.block, `${prefix}.${name}`))
]

/** The addresses of the attributes that this version cannot describe. */
export const uncarried = (session: Session, { version }: Protocol): ReadonlyArray<string> =>
  version !== 5
    ? []
    : [
        ...within(session.provider.block, `provider.${session.name}`),
        ...(session.meta ? within(session.meta.block, `provider_meta.${session.name}`) : []),
        ...Kinds.keys
          .filter((kind) => kind !== "functions")
          .flatMap((kind) =>
            [...session[kind]].flatMap(([name, { block }]) => within(block, `${Kinds.table[kind].prefix}${name}`))
          )
      ]
