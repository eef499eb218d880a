/** The calls that a list answers. Each object is made as an import and its read would make it. */
import * as Effect from "effect/Effect"
import * as Consent from "../../gates/Consent.ts"
import * as Uses from "../../gates/Uses.ts"
import * as Admission from "../../guard/Admission.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Task from "../../model/task/Task.ts"
import * as JsonText from "../../model/value/json/JsonText.ts"
import * as Value from "../../model/value/Value.ts"
import * as Identity from "../resource/Identity.ts"
import type { ResourceDefinition } from "../resource/ResourceDefinition.ts"
import * as Arguments from "../runtime/Arguments.ts"
import type { Call, Served } from "../runtime/Call.ts"
import type { Handler } from "../runtime/Definition.ts"
import * as HandlerInput from "../runtime/HandlerInput.ts"
import * as HandlerResult from "../runtime/HandlerResult.ts"
import * as Operation from "../runtime/Operation.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import type { Described, Reply } from "../runtime/Reply.ts"
import type { ListDefinition } from "./ListDefinition.ts"
import * as Objects from "./Objects.ts"

export interface Request {
  readonly config: Value.Value
  readonly limit: number
  /** Whether the CLI wants each object's state, and not only its identity. */
  readonly whole: boolean
}

export interface Found {
  readonly identity: Value.Value
  readonly displayName: string
  /** Of the resource's type. */
  readonly state: Value.Value
}

export interface ListCalls extends Described {
  validate(request: { readonly config: Value.Value }): Reply
  list(request: Request, send: (found: Found) => Effect.Effect<void>): Reply
}

/** `gated` is whether the handler asked a gate's API, and so may tell of the attributes behind it. */
const reader = (call: Call<ListDefinition>, resource: ResourceDefinition, gated: boolean) => {
  const { own, root } = resource
  const identity = Identity.of(resource) as Identity.Identity
  const ofResource: Call = { ...call, definition: resource, conceal: (object) => call.conceal(object, root) }
  const blank = Defaults.assumed(own.shape, Field.blank(root.shape), call.runtime.value)
  const side = { reading: true, discovering: true, ...(!gated && { except: Uses.withheld(own, []) }) }
  return (result: unknown): Effect.Effect<Found, Diagnostic.Failure> =>
    Effect.suspend(() => {
      const merged = HandlerResult.merge(ofResource, { name: "read" }, blank, result, [side])
      const state = Value.openAsNull(merged.state)
      const id = Identity.fromState(identity, state)
      const lacking = identity.attributes
        .filter(({ name, optional }) => !optional && Value.get(id, name) === null)
        .map(({ steps }) => ({ path: steps.map(([name]) => name), reason: "is part of the identity, and is missing" }))
      const problems = merged.problems.length > 0 ? merged.problems : lacking
      if (problems.length > 0)
        return Effect.fail(
          new Diagnostic.Failure(problems.map((one) => ProviderFault.problem(call.type, "list handler", one)))
        )
      const parts = identity.attributes
        .filter(({ constant }) => constant === undefined)
        .map(({ name }) => Value.get(id, name))
      const name =
        call.definition.options.displayName?.(HandlerInput.state(own, state) as never) ??
        parts
          .flatMap((part) => (part === null ? [] : typeof part === "string" ? part : JsonText.format(part)))
          .join("/")
      return Effect.succeed({ identity: id, displayName: call.scrub(name), state })
    })
}

export const make = (served: Served<ListDefinition>, resources: ReadonlyMap<string, ResourceDefinition>): ListCalls => {
  const { type, definition, configured } = served
  const resource = resources.get(type) as ResourceDefinition
  return served.described<Omit<ListCalls, keyof Described>>(0, {
    validate: Arguments.validate(served, "ValidateListResourceConfig"),
    list: ({ config, limit, whole }, send) =>
      configured<unknown>({ rpc: "ListResource", action: "list", objects: [config], fallback: {} }, (call) =>
        Effect.gen(function* () {
          const needs = resource.gate && resource.gate !== definition.gate ? [Consent.ofType(resource.gate, type)] : []
          const { routing, input, callee } = yield* Arguments.admit(
            call,
            config,
            { patience: Admission.listing },
            needs
          )
          const gate = routing.destination ?? definition.gate ?? resource.gate
          const read = reader(call, resource, gate !== undefined && resource.own.gates.every((one) => one === gate))
          let count = 0
          const take = (result: unknown) => Effect.map(Effect.flatMap(read(result), send), () => ++count < limit)
          const { handler: list } = callee("list")
          // The objects are taken within the handler's call, under its services, its time-out and its labels.
          const handler: Handler = (given, context) => {
            const objects = list?.(given, context)
            return Effect.flatMap(
              Task.once(() => objects),
              (made) => Objects.forEachWhile(definition.options, made, take)
            )
          }
          yield* Operation.run(call, "list", config, ({ invoke }) =>
            invoke(`list ${type}`, { name: "list", gate, handler }, input(), { limit, whole })
          )
        })
      )
  })
}
