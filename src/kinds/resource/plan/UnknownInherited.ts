/**
 * Keeps an unknown provider setting from replacing the objects that inherit it. The operator wrote no change, and most such
 * settings end as they were, so the plan is an update. The CLI lets that become no change at apply, and stops before it
 * writes if it would become a replacement.
 */
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import * as Defaults from "../../../model/schema/Defaults.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import type { Draft } from "../../../model/value/Draft.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Call } from "../../runtime/Call.ts"
import * as PriorValues from "./PriorValues.ts"

/** The configuration with its defaults, if these unknown settings turn out to change nothing. */
export const unchanged = (
  { definition, runtime }: Call,
  settings: ReadonlyArray<string>,
  config: Value.Value,
  prior: Value.Value
): Draft => {
  const { shape } = definition.own
  const open = Walk.mapFields<Value.Slot>(shape, config, ({ options: { inherit } }, value) =>
    value === null && inherit && settings.includes(inherit.name) ? Value.slot : value
  )
  return PriorValues.keep(shape, Defaults.fill(shape, open, runtime.value), prior, PriorValues.always)
}

export const warning = (type: string, settings: ReadonlyArray<string>): Diagnostic.Diagnostic =>
  Diagnostic.warning(
    `This ${type} is kept unless ${Prose.list(settings, "or")} changes`,
    `It inherits ${Prose.list(settings)}, which is not known until apply. If that ends as it was, the object stays. Another value would replace the object, so the apply then stops with "inconsistent final plan" and leaves it as it is. The next plan shows the replacement, or -replace does so now.`
  )
