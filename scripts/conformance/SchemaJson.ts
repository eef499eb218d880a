/** Schemas as `terraform providers schema -json` prints them. */
import * as Wire from "../../src/model/schema/Wire.ts"
import * as TypeJson from "../../src/model/value/json/TypeJson.ts"

export interface AttributeJson {
  readonly type?: unknown
  readonly nested_type?: {
    readonly nesting_mode: Exclude<Wire.Nesting, "group">
    readonly attributes?: Readonly<Record<string, AttributeJson>>
  }
  readonly required?: boolean
  readonly optional?: boolean
  readonly computed?: boolean
  readonly sensitive?: boolean
  readonly write_only?: boolean
}

export interface NestedBlockJson {
  readonly nesting_mode: Wire.Nesting
  readonly block: BlockJson
  readonly min_items?: number
  readonly max_items?: number
}

export interface BlockJson {
  readonly attributes?: Readonly<Record<string, AttributeJson>> | undefined
  readonly block_types?: Readonly<Record<string, NestedBlockJson>>
}

const mapped = <A, B>(record: Readonly<Record<string, A>> | undefined, convert: (json: A) => B): Map<string, B> =>
  new Map(Object.entries(record ?? {}).map(([name, json]) => [name, convert(json)]))

const toAttribute = (json: AttributeJson): Wire.Attribute => {
  const { required = false, optional = false, computed = false, sensitive = false, write_only = false } = json
  const flags = { required, optional, computed, sensitive, writeOnly: write_only }
  if (json.nested_type === undefined) return { ...flags, type: TypeJson.decode(json.type) }
  const nesting = json.nested_type.nesting_mode
  const inner = toBlock({ attributes: json.nested_type.attributes })
  const type = Wire.nestedType(nesting, Wire.impliedType(inner))
  return { ...flags, type, nested: { nesting, attributes: inner.attributes } }
}

const toNestedBlock = ({ nesting_mode, block, min_items, max_items }: NestedBlockJson): Wire.NestedBlock => ({
  nesting: nesting_mode,
  block: toBlock(block),
  ...(min_items === undefined ? {} : { minItems: min_items }),
  ...(max_items === undefined ? {} : { maxItems: max_items })
})

/** Descriptions and deprecations are left out. */
export const toBlock = (json: BlockJson): Wire.Block => ({
  attributes: mapped(json.attributes, toAttribute),
  blocks: mapped(json.block_types, toNestedBlock)
})
