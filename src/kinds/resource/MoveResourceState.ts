/**
 * Takes over the state of another type, for a `moved` block. Terraform asks before it configures the provider, so this
 * uses no setting and sends nothing. The read that follows fills in what the source lacked.
 */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type { Reporter, Work } from "../runtime/Answer.ts"
import type { Served } from "../runtime/Call.ts"
import type { Move } from "../runtime/Handlers.ts"
import * as Private from "../state/Private.ts"
import type { ResourceDefinition } from "./ResourceDefinition.ts"
import type { MoveRequest, Stored } from "./ResourceRequests.ts"
import { upgrade } from "./UpgradeResourceState.ts"

export const sources = ({ options }: ResourceDefinition): ReadonlyArray<Move> =>
  (options.moved ?? []).map((one) => (typeof one === "string" ? { from: one } : one))

/** An address without a slash is OpenTofu's guess from the type's name, and says nothing. */
const isFrom = ({ provider }: Move, address: string): boolean =>
  provider === undefined || !address.includes("/") || `/${address}`.toLowerCase().endsWith(`/${provider.toLowerCase()}`)

export const move = (
  { type, definition, launched }: Served<ResourceDefinition>,
  { warn }: Reporter,
  request: MoveRequest
): Work<Stored> =>
  Effect.gen(function* () {
    const { from, provider, version } = request
    const all = sources(definition)
    const source = all.find((one) => one.from === from && isFrom(one, provider))
    // The CLIs would accept a reply with no state, and the object would be lost.
    if (source === undefined) {
      const names = all.map((one) => (one.provider ? `${one.from} of ${one.provider}` : one.from))
      const offer = names.length > 0 ? `only from ${Prose.list(names, "or")}` : "from no other type"
      const detail = `${type} takes objects ${offer}. Use a removed block and an import block instead.`
      return yield* Effect.fail(Diagnostic.failure(`Cannot move ${from} to ${type}`, detail))
    }
    const { convert } = source
    const { state } = yield* upgrade(
      type,
      definition,
      request,
      launched.secrets,
      warn,
      convert && ((old) => convert(old, version))
    )
    if (state === null)
      return yield* Effect.fail(Diagnostic.failure(`Cannot move ${from} to ${type}`, "Its stored state is empty."))
    // After a conversion the private state describes another schema, so it is dropped. SDKv2's is kept, because it says
    // that zeros were stored for nulls.
    const kept = convert === undefined || Private.isFromSdkV2(request.private)
    return { state, private: kept ? request.private : new Uint8Array() }
  })
