import { expect } from "vitest"
import type { BlockJson } from "../../../scripts/conformance/SchemaJson.ts"
import * as Builder from "../../../src/model/schema/Declare.ts"
import * as Field from "../../../src/model/schema/Field.ts"
import * as ToWire from "../../../src/model/schema/ToWire.ts"
import type * as Wire from "../../../src/model/schema/Wire.ts"
import * as Declare from "../../support/Declare.ts"
import type { Shared } from "../../support/Shared.ts"

type Schemas = Record<string, { block: BlockJson }>
type Printed = {
  provider_schemas: Record<
    string,
    { provider: { block: BlockJson }; resource_schemas: Schemas; data_source_schemas?: Schemas }
  >
}

/** Without what the wire leaves out, which is false flags, and without prose. */
export const plain = (block: Wire.Block | undefined): unknown =>
  JSON.parse(
    JSON.stringify(block, (key, value) => {
      if (value instanceof Map) return Object.fromEntries(value)
      const prose = ["description", "deprecated", "deprecationMessage"].includes(key) && typeof value !== "object"
      return value === false || prose ? undefined : value
    })
  )

export const lowered = (json: BlockJson) =>
  ToWire.block(Field.make(Builder.object(Declare.fields(json), "block"), "block"))

export const released = (shared: Shared, file: string) =>
  Object.values(shared.json<Printed>(`provider-schemas/${file}`).provider_schemas)[0] ?? expect.fail(file)
