/**
 * Plans one of the child's objects while the child cannot be configured. Most types plan without settings, so a spare
 * child is asked. If it fails, nothing is guessed: SDKv2's defaults and replacements are not in its schema.
 */
import * as Needs from "../../config/Needs.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Value from "../../model/value/Value.ts"
import { toDiagnostics, toValue } from "../protocol/Convert.ts"
import type { Reply, Request } from "../protocol/calls/PlanResourceChange.ts"
import * as Link from "./Link.ts"
import * as Places from "./Places.ts"
import type { Subject } from "./Subject.ts"
import { isError } from "./Validators.ts"

/** The configuration, with an unknown for each attribute that the child may yet fill in. */
export const withGaps = (
  block: Wire.Block,
  config: Value.Value,
  fills: (attribute: Wire.Attribute) => boolean | undefined
): Value.Value =>
  Places.map(block, config, (value, { attribute }) => {
    if (attribute?.writeOnly) return null
    return value === null && attribute && fills(attribute) ? Value.unknown : value
  })

export const plan = async (
  link: Link.Link,
  Plan: Link.Codec<Request, Reply>,
  subject: Subject,
  bytes: Uint8Array
): Promise<Uint8Array> => {
  const { type } = subject
  const request = Plan.request.decode(bytes)
  const kept = { private: request.private, identity: request.identity }
  if (Link.isNull(request.config)) return Plan.reply.encode({ value: request.config, private: request.private })
  const { waitsFor } = subject.configured()
  // Behind a gate that is undecided, even a plan may be a request.
  const answered = waitsFor.length > 0 ? await link.spare(Plan.path, bytes) : undefined
  if (answered && !Plan.reply.decode(answered).diagnostics?.some(isError)) return answered

  const [until, why] =
    waitsFor.length > 0
      ? [
          `${Prose.are(waitsFor)} known`,
          `${Needs.notKnown(waitsFor)}, and the wrapped provider cannot plan this type unconfigured.`
        ]
      : ["its gate is decided", "The wrapped provider was not asked."]
  const warning = (summary: string, detail: string) => toDiagnostics([Diagnostic.warning(summary, `${why} ${detail}`)])
  if (!Link.isNull(request.prior)) {
    const detail =
      "This plan shows no change to the object, even if you have changed its configuration. Plan again after this apply."
    return Plan.reply.encode({
      ...kept,
      value: request.prior,
      legacy: true,
      diagnostics: warning(`Changes to this ${type} are postponed until ${until}`, detail)
    })
  }
  const schema = await subject.described()
  const planned = withGaps(schema.block, Link.decode(schema.type, request.config, "configuration"), () => true)
  const detail = "All that its configuration does not set shows as known after apply, and the provider checks it then."
  return Plan.reply.encode({
    value: toValue(schema.type, planned),
    private: request.private,
    legacy: true,
    diagnostics: warning(`The plan of this ${type} is incomplete until ${until}`, detail)
  })
}
