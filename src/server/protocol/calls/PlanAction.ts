/**
 * Checks an action that the plan triggers. Its arguments may be unknown, and the CLI ignores a deferral.
 */
import * as Checking from "../Checking.ts"

export const PlanAction: Checking.Checking = Checking.make({ name: "PlanAction" }, "actions", (type, config) =>
  type.plan({ config })
)
