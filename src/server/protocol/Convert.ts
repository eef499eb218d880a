/**
 * Translates between the protocol's messages and what the session works with, which knows no protocol. `from…` reads
 * part of a request, and `to…` makes part of a reply.
 */

import * as Effect from "effect/Effect"
import { memoize } from "effect/Function"
import type { Identity } from "../../kinds/resource/Identity.ts"
import type { Deferrable, Deferred, Described } from "../../kinds/runtime/Reply.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as TypeJson from "../../model/value/json/TypeJson.ts"
import * as ValueJson from "../../model/value/json/ValueJson.ts"
import * as MsgPack from "../../model/value/msgpack/MsgPack.ts"
import * as Path from "../../model/value/Path.ts"
import * as Type from "../../model/value/Type.ts"
import type { Value } from "../../model/value/Value.ts"
import { ValueError } from "../../model/value/ValueError.ts"
import type { Session } from "../../provider/Session.ts"
import * as Messages from "./Messages.ts"

/** The failure calls the value `what`. It has no path, since the line that the CLI would print might hold a secret. */
export const fromValue = (
  type: Type.Type,
  sent: Messages.DynamicValue | undefined,
  what: string
): Effect.Effect<Value, Diagnostic.Failure> => {
  try {
    if (sent?.msgpack?.length) return Effect.succeed(MsgPack.decode(type, sent.msgpack))
    return Effect.succeed(sent?.json ? ValueJson.decode(type, sent.json) : null)
  } catch (error) {
    if (!(error instanceof ValueError)) return Effect.die(error)
    const place = error.path.length === 0 ? "" : ` at ${Path.format(error.path)}`
    return Effect.fail(
      Diagnostic.failure(
        `Cannot read the ${what}${place}`,
        `The provider refuses the value that the CLI sent: ${error.message}.`
      )
    )
  }
}

/** Null unless the provider declares `provider_meta` and the module has the block. */
export const fromMeta = (
  { meta }: Session,
  sent: Messages.DynamicValue | undefined
): Effect.Effect<Value, Diagnostic.Failure> =>
  meta ? fromValue(meta.type, sent, "provider_meta block") : Effect.succeed(null)

export const fromRawState = (
  type: string | undefined,
  stored: Messages.RawState | undefined
): Effect.Effect<string, Diagnostic.Failure> => {
  if (stored?.json) return Effect.succeed(stored.json)
  return Effect.fail(
    Diagnostic.failure(
      `Cannot read the state of ${type}`,
      stored?.flatmap === undefined
        ? "The CLI sent no stored state to upgrade."
        : "It is in the flatmap format of Terraform 0.11 and earlier. Apply once with Terraform 0.12 or later and the " +
            "provider that wrote it, or remove the object from state and import it."
    )
  )
}

export const fromCapabilities = (client: Messages.ClientCapabilities | undefined): Deferrable => ({
  deferralAllowed: client?.deferralAllowed === true
})

/** A setting that is not known yet is the only reason for which a session defers. */
export const toDeferred = ({ deferred }: Deferred): Messages.Deferred | undefined =>
  deferred ? { reason: Messages.providerConfigUnknown } : undefined

export const toValue = (type: Type.Type, value: Value): Messages.DynamicValue => ({
  msgpack: MsgPack.encode(type, value)
})

/** Nothing for a type without an identity schema, for which an identity crashes Terraform. */
export const toIdentity = (
  identity: Identity | undefined,
  pick: (identity: Identity) => Value
): Messages.Identity | undefined => {
  const value = identity && pick(identity)
  return identity && value ? { value: toValue(identity.type, value) } : undefined
}

export const toTimestamp = (at: Date | undefined): Messages.Timestamp | undefined => {
  const millis = at && Math.max(0, at.getTime())
  return millis === undefined ? millis : { seconds: Math.floor(millis / 1000), nanos: (millis % 1000) * 1_000_000 }
}

/** The provider plans a destroy too, works without having been asked for its schema, and generates configuration. */
export const toCapabilities = ({ resources }: Session): Messages.ServerCapabilities => ({
  planDestroy: true,
  schemaOptional: true,
  ...([...resources.values()].some(({ takesMoves }) => takesMoves) && { moves: true }),
  generatesConfig: true
})

/** The protocol cannot name an element of a set, so a path ends at one, and at a dynamic value that may be one. */
export const toPath = (root: Type.Type, path: Path.Path): Messages.Path => {
  const steps: Array<Messages.Step> = []
  let type = root
  for (const step of path) {
    if (type.kind === "set" || (type.kind === "dynamic" && typeof step === "number")) break
    if (typeof step === "object") steps.push({ key: step.key })
    else steps.push(typeof step === "number" ? { index: step } : { attribute: step })
    type = Type.member(type, typeof step === "object" ? step.key : step)
  }
  return { steps }
}

export const toDiagnostics = (
  diagnostics: ReadonlyArray<Diagnostic.Diagnostic>,
  root: Type.Type = Type.dynamic
): ReadonlyArray<Messages.Diagnostic> =>
  diagnostics.map(({ severity, summary, detail, path }) => ({
    severity: Messages.severity[severity],
    summary,
    detail,
    path: path && toPath(root, path)
  }))

/** The places of one declaration share their parts here as well, so that each is encoded once. */
const toAttributes = memoize(
  (attributes: Wire.Block["attributes"]): ReadonlyArray<Messages.Attribute> =>
    Array.from(attributes, ([name, { type, nested, ...flags }]) => ({
      ...flags,
      name,
      ...(nested === undefined
        ? { type: TypeJson.encode(type) }
        : { nestedType: { attributes: toAttributes(nested.attributes), nesting: Messages.nesting[nested.nesting] } })
    }))
)

const toBlocks = memoize(
  (blocks: Wire.Block["blocks"]): NonNullable<Messages.Block["blocks"]> =>
    Array.from(blocks, ([name, nested]) => ({
      ...nested,
      name,
      block: toBlock(nested.block),
      nesting: Messages.nesting[nested.nesting]
    }))
)

const toBlock = (block: Wire.Block): Messages.Block => ({
  ...block,
  attributes: toAttributes(block.attributes),
  blocks: toBlocks(block.blocks)
})

export const toSchema = ({ version, block }: Described): Messages.Schema => ({ version, block: toBlock(block) })
