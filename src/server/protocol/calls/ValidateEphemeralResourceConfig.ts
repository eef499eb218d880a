/**
 * Checks one `ephemeral` block. The provider may not be configured yet, and any value may be unknown.
 */
import * as Checking from "../Checking.ts"

export const ValidateEphemeralResourceConfig: Checking.Checking = Checking.make(
  { name: "ValidateEphemeralResourceConfig" },
  "ephemeralResources",
  (type, config) => type.validate({ config })
)
