import { expect, test } from "vitest"
import { toBlock } from "../../../scripts/conformance/SchemaJson.ts"
import { withShared } from "../../support/Shared.ts"

import { lowered, plain, released } from "./Lowered.ts"

withShared("released schemas", (shared) => {
  test.each(["azuread.json", "aws.json.gz"])("no resource or data source of %s is beyond the builder", (file) => {
    const { resource_schemas, data_source_schemas = {} } = released(shared, file)
    const all = [...Object.entries(resource_schemas), ...Object.entries(data_source_schemas)]
    expect(all.length).toBeGreaterThan(50)
    for (const [name, { block }] of all) expect(plain(lowered(block)), name).toEqual(plain(toBlock(block)))
  })
})
