/**
 * Checks the `config` of one `list` block. The provider may not be configured yet, and any value may be unknown.
 */
import * as Checking from "../Checking.ts"

export const ValidateListResourceConfig: Checking.Checking = Checking.make(
  { name: "ValidateListResourceConfig" },
  "listResources",
  (type, config) => type.validate({ config })
)
