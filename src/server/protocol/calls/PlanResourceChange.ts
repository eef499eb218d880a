/**
 * Plans one object: takes its state and its configuration, and replies with the state that an apply would leave. The
 * CLI calls it again just before the apply, with more values known. The CLI's own proposal, field 3, is not read.
 */
import * as Effect from "effect/Effect"
import * as Identity from "../../../kinds/resource/Identity.ts"
import {
  fromCapabilities,
  fromMeta,
  fromValue,
  toDeferred,
  toDiagnostics,
  toIdentity,
  toPath,
  toValue
} from "../Convert.ts"
import * as Messages from "../Messages.ts"
import * as Method from "../Method.ts"
import { bool, bytes, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Optional<{
  typeName: string
  /** Null for a create. */
  prior: Messages.DynamicValue
  /** Null for a delete. */
  config: Messages.DynamicValue
  private: Uint8Array
  client: Messages.ClientCapabilities
  meta: Messages.DynamicValue
  /** The prior one, which only a wrapper reads. */
  identity: Messages.Identity
}>

export type Reply = Optional<{
  /** The planned state. */
  value: Messages.DynamicValue
  /** The attributes whose change forces a replacement. */
  replace: ReadonlyArray<Messages.Path>
  private: Uint8Array
  diagnostics: ReadonlyArray<Messages.Diagnostic>
  deferred: Messages.Deferred
  /** Has the CLI tolerate an invalid plan, as it does SDKv2's. Only a wrapper sets it, for a plan that it has to make itself. */
  legacy: boolean
  identity: Messages.Identity
}>

export const PlanResourceChange: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "PlanResourceChange",
  fields: () => ({
    request: {
      typeName: [1, string],
      prior: [2, Messages.dynamicValue],
      config: [4, Messages.dynamicValue],
      private: [5, bytes],
      meta: [6, Messages.dynamicValue],
      identity: [8, Messages.identity],
      client: [7, Messages.clientCapabilities]
    },
    reply: {
      value: [1, Messages.dynamicValue],
      replace: [2, repeated(Messages.path)],
      private: [3, bytes],
      diagnostics: [4, Messages.diagnostics],
      legacy: [5, bool],
      deferred: [6, Messages.deferred],
      identity: [7, Messages.identity]
    }
  }),
  answer: (request, session) =>
    Effect.gen(function* () {
      const resource = yield* Method.typeNamed(session, "resources", request.typeName)
      const prior = yield* fromValue(resource.type, request.prior, "prior state")
      const config = yield* fromValue(resource.type, request.config, "configuration")
      const reply = yield* resource.plan({
        prior,
        config,
        meta: yield* fromMeta(session, request.meta),
        private: request.private ?? new Uint8Array(),
        ...fromCapabilities(request.client)
      })
      return {
        value: toValue(resource.type, reply.planned),
        replace: reply.replace.map((path) => toPath(resource.type, path)),
        private: reply.private,
        identity: toIdentity(resource.identity, (identity) => Identity.fromPlan(identity, prior, reply.planned)),
        deferred: toDeferred(reply),
        diagnostics: toDiagnostics(reply.diagnostics, resource.type)
      }
    })
}
