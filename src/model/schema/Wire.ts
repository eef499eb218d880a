/**
 * A schema in the protocol's terms: blocks and attributes with their types and flags, and none of a declaration's
 * codecs, rules or gates. `ToWire.ts` makes one from a declaration. The checks in `contract/` take only this, so that
 * they know no more than the CLI does.
 */
import { memoize } from "effect/Function"
import * as Type from "../value/Type.ts"

/** A schema as the CLI sees it: what is left of a declaration without its codecs, sources, rules and gates. */
export interface Block {
  readonly attributes: ReadonlyMap<string, Attribute>
  readonly blocks: ReadonlyMap<string, NestedBlock>
  readonly description?: string
  readonly deprecated?: boolean
  readonly deprecationMessage?: string
}

export type Nesting = "single" | "group" | "list" | "set" | "map"

export interface Attribute {
  /** For a nested attribute, the type that `nested` implies. */
  readonly type: Type.Type
  readonly nested?: { readonly nesting: Exclude<Nesting, "group">; readonly attributes: ReadonlyMap<string, Attribute> }
  readonly required?: boolean
  readonly optional?: boolean
  readonly computed?: boolean
  readonly sensitive?: boolean
  readonly writeOnly?: boolean
  readonly deprecated?: boolean
  readonly deprecationMessage?: string
  readonly description?: string
}

export interface NestedBlock {
  readonly nesting: Nesting
  readonly block: Block
  readonly minItems?: number
  readonly maxItems?: number
}

export const nestedType = (nesting: Nesting, element: Type.Type): Type.Type =>
  nesting === "single" || nesting === "group" ? element : { kind: nesting, element }

/** Blocks with a dynamic attribute may differ in type, so a list of them travels as a tuple and a map as an object. */
export const nestedBlockType = (nesting: Nesting, element: Type.Type): Type.Type =>
  (nesting === "list" || nesting === "map") && Type.hasDynamic(element) ? Type.dynamic : nestedType(nesting, element)

/** Worked out once for each block. */
export const impliedType: (block: Block) => Type.Type = memoize((block: Block) =>
  Type.object([
    ...[...block.attributes].map(([name, { type }]) => [name, type] as const),
    ...[...block.blocks].map(
      ([name, nested]) => [name, nestedBlockType(nested.nesting, impliedType(nested.block))] as const
    )
  ])
)
