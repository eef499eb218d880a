/** One of the child's types in one call, and what the calls about it share. */

import type { Need } from "../../gates/Consent.ts"
import type * as Admission from "../../kinds/runtime/Admission.ts"
import type { Described } from "../../kinds/runtime/Reply.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Kinds from "../../provider/Kinds.ts"
import { toDiagnostics } from "../protocol/Convert.ts"
import type * as Messages from "../protocol/Messages.ts"
import type { Configuration, Configured, Parts } from "./Configuration.ts"
import * as Gating from "./Gating.ts"
import * as Guard from "./Guard.ts"
import * as Link from "./Link.ts"
import * as Places from "./Places.ts"

export interface Wrapper extends Parts {
  readonly configuration: Configuration
  /** Whether the child's log is kept, so that the secrets in each object must be known. Finding them decodes it. */
  readonly logging: boolean
}

/** Answers one call about one type in the child's place. It may ask the child, and throws to refuse the call. */
export type Intercept = (subject: Subject, request: Uint8Array) => Promise<Uint8Array>

export interface Subject {
  readonly type: string
  readonly cancelled: AbortSignal
  readonly gated: Gating.Gated
  /** Set for a resource of ours that replaces the child's. It answers in the child's place, and only the target is guarded. */
  readonly replacement: ((path: string, request: Uint8Array) => Promise<Uint8Array>) | undefined
  /** Throws unless the provider is configured. */
  configured(): Configured
  /** Whether the settings and the gates let the call go on. Throws if it is refused. A replacement admits its calls itself. */
  admit(request: Admission.Request): Admission.Verdict
  described(): Promise<Described>
  /** The gates that the type and this configuration need. */
  needs(config: Messages.DynamicValue | undefined): Promise<ReadonlyArray<Need>>
  /** Keeps the secrets of these objects out of the child's log. */
  conceal(...objects: ReadonlyArray<Messages.DynamicValue | undefined>): Promise<void>
  /** The same for a reply. One that cannot be read is still passed on, or the object or lease in it would be lost. */
  concealInReply(object: Messages.DynamicValue | undefined): Promise<void>
  /** Configures the child if that is still to do, and sends it the request. The warnings go into its reply. */
  ask(
    call: Pick<Link.Codec<never, never>, "path" | "warned">,
    request: Uint8Array,
    warnings: ReadonlyArray<Diagnostic.Diagnostic>
  ): Promise<Uint8Array>
}

export const make = (
  wrapper: Wrapper,
  kind: Kinds.Key,
  type: string,
  cancelled: AbortSignal,
  replacement: Subject["replacement"]
): Subject => {
  const { provider, link, configuration } = wrapper
  const gated = Gating.of(replacement ? { gated: [] } : (provider.wrapping ?? { gated: [] }), kind, type)
  const configured = (): Configured => Guard.demand(configuration.current(), type)
  const described = async (): Promise<Described> => {
    const found = (await link.schema()).of(kind, type)
    if (found === undefined) throw new Error(`The wrapped provider has no ${type}.`)
    return found
  }
  const conceal: Subject["conceal"] = async (...objects) => {
    if (!wrapper.logging || replacement) return
    const [session, schema] = await Promise.all([wrapper.session(), described()])
    for (const sent of objects) session.conceal(Places.secrets(schema.block, Link.decode(schema.type, sent, "object")))
  }
  return {
    type,
    cancelled,
    gated,
    replacement,
    configured,
    admit: (request) =>
      replacement ? { outcome: "proceed", diagnostics: [] } : Guard.admit(configured(), type, request),
    described,
    needs: async (config) => {
      if (gated.paths.length === 0) return gated.whole
      const schema = await described()
      return [
        ...gated.whole,
        ...Gating.valueNeeds(gated, schema.block, Link.decode(schema.type, config, "configuration"))
      ]
    },
    conceal,
    concealInReply: (object) =>
      conceal(object).catch((error) => (error instanceof Diagnostic.Failure ? undefined : Promise.reject(error))),
    ask: async ({ path, warned }, request, warnings) => {
      if (replacement) return warned(await replacement(path, request), toDiagnostics(warnings))
      const said = await configured().ready()
      return warned(await link.child.call(path, request, cancelled), [...said, ...toDiagnostics(warnings)])
    }
  }
}
