/**
 * Creates, updates or deletes one object as planned, and replies with its new state. A reply with errors has a state
 * too, so that an object which was created before the failure is recorded.
 *
 * A cancellation does not interrupt it. Cutting a create short could leave an object whose id
 * nobody ever learns, so the write runs on until it ends, times out or is stopped. No reply can reach the CLI by then,
 * so the id goes to the log.
 */
import * as Effect from "effect/Effect"
import * as Identity from "../../../kinds/resource/Identity.ts"
import type * as Wire from "../../../model/schema/Wire.ts"
import * as Value from "../../../model/value/Value.ts"
import { fromMeta, fromValue, toDiagnostics, toIdentity, toValue } from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bytes, type Optional, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  /** Null for a create. */
  prior: Messages.DynamicValue
  /** Null for a delete. */
  planned: Messages.DynamicValue
  config: Messages.DynamicValue
  private: Uint8Array
  meta: Messages.DynamicValue
  /** The planned one, which only a wrapper reads. */
  identity: Messages.Identity
}>

export type Reply = Optional<{
  /** The new state. */
  value: Messages.DynamicValue
  private: Uint8Array
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  identity: Messages.Identity
}>

const logUnrecorded = ({ typeName }: Request, block: Wire.Block, state: Value.Value): Effect.Effect<void> => {
  const id = block.attributes.get("id")?.sensitive ? null : Value.get(state, "id")
  const object = typeof id === "string" ? `${typeName} with the id ${id}` : typeName
  return Effect.logError(`The CLI stopped waiting for a new ${object}, so it is in no state. Import it or delete it.`)
}

export const ApplyResourceChange: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "ApplyResourceChange",
  fields: () => ({
    request: {
      typeName: [1, string],
      prior: [2, Messages.dynamicValue],
      planned: [3, Messages.dynamicValue],
      config: [4, Messages.dynamicValue],
      private: [5, bytes],
      meta: [6, Messages.dynamicValue],
      identity: [7, Messages.identity]
    },
    reply: {
      value: [1, Messages.dynamicValue],
      private: [2, bytes],
      diagnostics: [3, Messages.diagnostics],
      identity: [5, Messages.identity]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const prior = yield* fromValue(resource.type, request.prior, "prior state")
      const planned = yield* fromValue(resource.type, request.planned, "planned state")
      const config = yield* fromValue(resource.type, request.config, "configuration")
      const meta = yield* fromMeta(session, request.meta)
      const apply = resource.apply({ prior, planned, config, meta, private: request.private ?? new Uint8Array() })
      const reply = yield* Method.toTheEnd(apply, ({ state }) =>
        prior === null && state !== null ? logUnrecorded(request, resource.block, state) : Effect.void
      )
      return {
        value: toValue(resource.type, reply.state),
        private: reply.private,
        identity: toIdentity(resource.identity, (identity) => Identity.fromState(identity, reply.state)),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
