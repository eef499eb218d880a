/**
 * Checks the `config` of one `action` block, once, before the provider is configured. Any value may be unknown.
 */
import * as Checking from "../Checking.ts"

export const ValidateActionConfig: Checking.Checking = Checking.make(
  { name: "ValidateActionConfig" },
  "actions",
  (type, config) => type.validate({ config })
)
