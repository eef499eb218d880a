/** The calls about the child's types that keep no private state: validation, data sources, ephemerals and an action's plan. */
import * as Declaration from "../../config/Declaration.ts"
import { patience as untilKnown } from "../../kinds/ephemeral/OpenEphemeralResource.ts"
import * as Admission from "../../kinds/runtime/Admission.ts"
import * as Calls from "../protocol/Calls.ts"
import type { Checking } from "../protocol/Checking.ts"
import { toDiagnostics, toValue } from "../protocol/Convert.ts"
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

const dependsOn =
  "Add depends_on to this data source, naming what the setting comes from, so that it is read during apply."

export const make = ({
  provider,
  protocol,
  link,
  configuration
}: Wrapper): ReadonlyArray<readonly [string, Intercept]> => {
  const validate = (call: Checking): Intercept => {
    const Validate = Link.codec(call, protocol)
    return async (subject, bytes) => {
      if (subject.replacement) return subject.replacement(Validate.path, bytes)
      const { config } = Validate.request.decode(bytes)
      await subject.conceal(config)
      const ask = (request: Uint8Array) => link.child.call(Validate.path, request, subject.cancelled)
      const reply = await ask(bytes)
      const { diagnostics = [] } = Validate.reply.decode(reply)
      if (!diagnostics.some(Validators.isError)) return reply
      const { block, type } = await subject.described()
      const given: Validators.Case = {
        type: subject.type,
        block,
        config: Link.decode(type, config, "configuration"),
        waivers: await configuration.waivers(),
        variable: `${Declaration.prefixOf(provider.declaration)}_IGNORE_VALIDATION`,
        validate: async (other) =>
          Validate.reply.decode(await ask(Validate.inRequest(bytes, { config: toValue(type, other) }))).diagnostics ??
          []
      }
      return Validate.inReply(reply, { diagnostics: await Validators.review(given, diagnostics) })
    }
  }

  const Read = Link.codec(Calls.ReadDataSource, protocol)
  const read: Intercept = async (subject, bytes) => {
    const { config } = Read.request.decode(bytes)
    subject.admit({
      patience: Admission.cannotWait("read", dependsOn),
      needs: await subject.needs(config)
    })
    const reply = await subject.ask(Read, bytes, [])
    await subject.concealInReply(Read.reply.decode(reply).value)
    return reply
  }

  const Open = Link.codec(Calls.OpenEphemeralResource, protocol)
  const open: Intercept = async (subject, bytes) => {
    const { config } = Open.request.decode(bytes)
    const { outcome, diagnostics } = subject.admit({
      patience: untilKnown,
      needs: await subject.needs(config)
    })
    if (outcome !== "proceed") {
      const { block, type } = await subject.described()
      const result = Postponed.withGaps(block, Link.decode(type, config, "configuration"), ({ computed }) => computed)
      return Open.reply.encode({ value: toValue(type, result), diagnostics: toDiagnostics(diagnostics) })
    }
    const reply = await subject.ask(Open, bytes, [])
    await subject.concealInReply(Open.reply.decode(reply).value)
    return reply
  }

  const Close = Link.codec(Calls.CloseEphemeralResource, protocol)
  /** The CLI also closes what we answered for, and a child that was never configured has opened nothing. */
  const close: Intercept = async (_, bytes) =>
    configuration.current()?.isReady() ? link.child.call(Close.path, bytes) : new Uint8Array()

  const Plan = Link.codec(Calls.PlanAction, protocol)
  const untilApply = Admission.untilApply(
    () => "If it is needed and they are off, the action fails before it sends anything."
  )
  const plan: Intercept = async (subject, bytes) => {
    const { config } = Plan.request.decode(bytes)
    await subject.conceal(config)
    const needs = await subject.needs(config)
    const { outcome, diagnostics } = subject.admit({ patience: untilApply, needs })
    return outcome === "proceed"
      ? subject.ask(Plan, bytes, [])
      : Plan.reply.encode({ diagnostics: toDiagnostics(diagnostics) })
  }

  return [
    ...validations.map((call) => [call.name, validate(call as Checking)] as const),
    ["ReadDataSource", read],
    ["OpenEphemeralResource", open],
    ["CloseEphemeralResource", close],
    ["PlanAction", plan]
  ]
}
