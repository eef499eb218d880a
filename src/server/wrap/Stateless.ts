/** The calls about the child's types that keep no private state: validation, data sources, ephemerals and an action's plan. */
import * as Effect from "effect/Effect"
import * as Declaration from "../../config/Declaration.ts"
import * as Admission from "../../guard/Admission.ts"
import * as Calls from "../protocol/Calls.ts"
import type { Checking } from "../protocol/Checking.ts"
import { fromCapabilities, toDeferred, toValue } from "../protocol/Convert.ts"
import * as Link from "./Link.ts"
import * as Postponed from "./Postponed.ts"
import type { Intercept, Wrapper } from "./Subject.ts"
import * as Validators from "./Validators.ts"

const validations = [
  Calls.ValidateResourceConfig,
  Calls.ValidateDataResourceConfig,
  Calls.ValidateEphemeralResourceConfig,
  Calls.ValidateListResourceConfig,
  Calls.ValidateActionConfig
]

export const make = ({
  provider,
  protocol,
  link,
  configuration
}: Wrapper): ReadonlyArray<readonly [string, Intercept]> => {
  const validate = (call: Checking): Intercept => {
    const Validate = Link.codec(call, protocol)
    return Effect.fnUntraced(function* (subject, bytes) {
      if (subject.replacement) return yield* subject.replacement(Validate.path, bytes)
      const { config } = Validate.request.decode(bytes)
      yield* subject.conceal(config)
      const ask = (request: Uint8Array) => link.call(Validate.path, request, subject.cancelled)
      const said = (reply: Uint8Array) => Validate.reply.decode(reply).diagnostics ?? []
      const reply = yield* ask(bytes)
      if (!said(reply).some(Link.isError)) return reply
      const { block, type, value } = yield* subject.decode(config)
      const given: Validators.Case = {
        type: subject.type,
        block,
        config: value,
        waivers: yield* configuration.waivers,
        variable: `${Declaration.prefixOf(provider.declaration)}_IGNORE_VALIDATION`,
        validate: (other) => Effect.map(ask(Validate.inRequest(bytes, { config: toValue(type, other) })), said)
      }
      return Validate.inReply(reply, { diagnostics: yield* Validators.review(given, said(reply)) })
    })
  }

  /** A data source or an ephemeral resource. One that has to wait gives its configuration, with gaps where `fills` says. */
  const result = (
    call: typeof Calls.ReadDataSource | typeof Calls.OpenEphemeralResource,
    patience: Admission.Patience,
    fills: Parameters<typeof Postponed.withGaps>[2]
  ): Intercept => {
    const codec = Link.codec(call as typeof Calls.ReadDataSource, protocol)
    return Effect.fnUntraced(function* (subject, bytes) {
      const { config, client } = codec.request.decode(bytes)
      const needs = yield* subject.needs(config)
      const outcome = yield* subject.admit({ patience, needs, ...fromCapabilities(client) })
      if (outcome !== "proceed") {
        const { block, type, value } = yield* subject.decode(config)
        const deferred = toDeferred({ deferred: outcome === "defer" })
        return codec.reply.encode({ value: toValue(type, Postponed.withGaps(block, value, fills)), deferred })
      }
      const reply = yield* subject.ask(codec.path, bytes)
      yield* subject.concealInReply(codec.reply.decode(reply).value)
      return reply
    })
  }

  const Close = Link.codec(Calls.CloseEphemeralResource, protocol)
  /** The CLI also closes one that had to wait and was never opened. A child that was never configured is not told of that. */
  const close: Intercept = (_, bytes) =>
    configuration.current()?.isReady() ? link.call(Close.path, bytes) : Effect.succeed(new Uint8Array())

  const Plan = Link.codec(Calls.PlanAction, protocol)
  const plan: Intercept = Effect.fnUntraced(function* (subject, bytes) {
    const { config } = Plan.request.decode(bytes)
    yield* subject.conceal(config)
    const outcome = yield* subject.admit({ patience: Admission.planning(false), needs: yield* subject.needs(config) })
    return outcome === "proceed" ? yield* subject.ask(Plan.path, bytes) : new Uint8Array()
  })

  return [
    ...validations.map((call) => [call.name, validate(call as Checking)] as const),
    ["ReadDataSource", result(Calls.ReadDataSource, Admission.dataSource, () => false)],
    ["OpenEphemeralResource", result(Calls.OpenEphemeralResource, Admission.opening, ({ computed }) => computed)],
    ["CloseEphemeralResource", close],
    ["PlanAction", plan]
  ]
}
