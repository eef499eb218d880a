/** Errors for an object that the service does not show as it was written. Each says first what became of the value. */
import type { Violation } from "../../../model/contract/Violation.ts"
import type { Diagnostic } from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import type { Call } from "../../runtime/Call.ts"
import * as ProviderFault from "../../runtime/ProviderFault.ts"
import * as Diagnosis from "./Diagnosis.ts"

const report = "report this to the provider's authors."

const wording: Readonly<Record<Diagnosis.Cause, (name: string) => readonly [summary: string, advice: string]>> = {
  dropped: (name) => [
    `The service did not keep ${name}`,
    `The service accepted the write, and does not show this value. A feature may be off on the server, or your account may lack it. Turn it on, or remove ${name} from the configuration. If the service does hold the value, ${report}`
  ],
  ignored: (name) => [
    `The service did not keep the change to ${name}`,
    `The service accepted the write, and still shows what it had before. If it takes longer to show a change, apply again. Otherwise ${report}`
  ],
  erased: (name) => [
    `The service did not keep ${name}`,
    `This apply did not change it. Either the update erased it, or someone cleared it meanwhile. Apply again to restore it. If each update erases it, ${report}`
  ],
  meanwhile: (name) => [
    `${name} changed meanwhile`,
    `This apply did not change it, so someone or something else did, after the plan was made. Plan again to see the change. If each update does this, ${report}`
  ],
  transformed: (name) => [`The provider returned another ${name} than it planned`, ProviderFault.advice]
}

export const errors = (
  call: Call,
  violations: ReadonlyArray<Violation>,
  object: Diagnosis.Versions
): ReadonlyArray<Diagnostic> =>
  ProviderFault.applied(call, violations, (name, { path }) => {
    const { cause, cure, key } = Diagnosis.of(call.definition.own.shape, object, path)
    const [summary, advice] = wording[cause](
      key === undefined ? name || call.type : `${name}[${Prose.quote(call.scrubAll(key))}]`
    )
    return [summary, [advice, cure, "The object is saved in state as it came back."].filter(Boolean).join(" ")]
  })
