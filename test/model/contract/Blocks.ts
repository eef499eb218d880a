/** A short way to write wire schemas and values in the tables of the plan and result checks. */
import type { AttributeJson, BlockJson } from "../../../scripts/conformance/SchemaJson.ts"
import type { Violation } from "../../../src/model/contract/PlanCheck.ts"
import type * as Wire from "../../../src/model/schema/Wire.ts"
import * as Path from "../../../src/model/value/Path.ts"
import type { Value } from "../../../src/model/value/Value.ts"

export { toBlock } from "../../../scripts/conformance/SchemaJson.ts"

export const text: AttributeJson = { type: "string", optional: true }
export const computed: AttributeJson = { type: "string", computed: true }

export const nested = (
  nesting_mode: Exclude<Wire.Nesting, "group">,
  attributes: Record<string, AttributeJson>
): AttributeJson => ({ optional: true, nested_type: { nesting_mode, attributes } })

/** A schema whose only member is the attribute `v`. */
export const attribute = (v: AttributeJson): BlockJson => ({ attributes: { v } })

/** A schema whose only member is the block `v`. */
export const blocks = (nesting_mode: Wire.Nesting, block: BlockJson): BlockJson => ({
  block_types: { v: { nesting_mode, block } }
})

export const o = (record: Record<string, Value>): Value => new Map(Object.entries(record))

export const paths = (violations: ReadonlyArray<Violation>): Array<string> =>
  violations.map(({ path }) => Path.format(path))
