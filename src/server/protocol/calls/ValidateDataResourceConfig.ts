/**
 * Checks one `data` block. The provider may not be configured yet, and any value may be unknown.
 */
import * as Checking from "../Checking.ts"

export const ValidateDataResourceConfig: Checking.Checking = Checking.make(
  { name: "ValidateDataResourceConfig", nameInProtocol5: "ValidateDataSourceConfig" },
  "dataSources",
  (type, config) => type.validate({ config })
)
