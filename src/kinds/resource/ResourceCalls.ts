/** The calls that a resource answers, each with the state that the CLI keeps if it fails. */
import * as Effect from "effect/Effect"
import type { Value } from "../../model/value/Value.ts"
import type { Served } from "../runtime/Call.ts"
import type { Deferrable, Deferred, Described, InModule, Reply } from "../runtime/Reply.ts"
import * as Validate from "../runtime/Validate.ts"
import * as Private from "../state/Private.ts"
import { apply } from "./apply/ApplyResourceChange.ts"
import { generate } from "./GenerateResourceConfig.ts"
import * as Identify from "./Identify.ts"
import * as Identity from "./Identity.ts"
import { importState } from "./ImportResourceState.ts"
import { move } from "./MoveResourceState.ts"
import { plan } from "./plan/PlanResourceChange.ts"
import { read } from "./ReadResource.ts"
import type { ResourceDefinition } from "./ResourceDefinition.ts"
import type { ApplyRequest, ImportRequest, MoveRequest, Planned, PlanRequest, Raw, Stored } from "./ResourceRequests.ts"
import { upgrade } from "./UpgradeResourceState.ts"

export interface ResourceCalls extends Described {
  validate(request: { readonly config: Value; readonly writeOnlyAllowed: boolean }): Reply
  upgrade(request: Raw): Reply<{ readonly state: Value }>
  read(request: Stored & Deferrable & InModule): Reply<Stored & Deferred>
  plan(request: PlanRequest): Reply<Planned>
  apply(request: ApplyRequest): Reply<Stored>
  /** The state is null when the import failed. */
  import(request: ImportRequest): Reply<Stored & Deferred>
  readonly identity: Identity.Identity | undefined
  upgradeIdentity(request: Raw): Reply<{ readonly identity: Value }>
  /** Whether a `moved` block can bring it the objects of any other type. */
  readonly takesMoves: boolean
  move(request: MoveRequest): Reply<Stored>
  generate(request: { readonly state: Value }): Reply<{ readonly config: Value }>
}

export const make = (served: Served<ResourceDefinition>): ResourceCalls => {
  const { type, definition, launched, offline, configured } = served
  const identity = Identity.of(definition)
  return served.described<Omit<ResourceCalls, keyof Described>>(definition.options.upgrades?.length ?? 0, {
    validate: ({ config, writeOnlyAllowed }) =>
      offline<unknown>(
        { rpc: "ValidateResourceConfig", action: "validate", objects: [config], fallback: {}, pure: true },
        ({ report }) => report(Validate.invariants(type, definition, config, writeOnlyAllowed))
      ),
    upgrade: (request) =>
      offline(
        {
          rpc: "UpgradeResourceState",
          action: "read the state of",
          pure: true,
          objects: [],
          fallback: { state: null }
        },
        ({ warn }) => upgrade(type, definition, request, launched.secrets, warn)
      ),
    read: (request) => {
      const { state: prior, meta } = request
      const fallback = { state: prior, private: request.private }
      return configured({ rpc: "ReadResource", action: "read", objects: [prior], prior, meta, fallback }, (call) =>
        Effect.flatMap(Identify.first(call, prior), (known) => read(known, request))
      )
    },
    plan: (request) => {
      const { config, prior, meta } = request
      const fallback = { planned: prior, replace: [], private: request.private }
      return configured(
        {
          rpc: "PlanResourceChange",
          action: "plan",
          pure: definition.options.checks === undefined && !definition.identified,
          objects: [config, prior],
          prior,
          meta,
          fallback
        },
        (call) =>
          Effect.flatMap(prior === null ? Identify.ifPossible(call, config) : Identify.first(call, prior), (known) =>
            plan(known, request)
          )
      )
    },
    apply: (request) =>
      Effect.flatMap(Private.forState(request.private), (kept) => {
        const { config, prior, meta } = request
        const fallback = { state: prior, private: kept }
        return configured(
          { rpc: "ApplyResourceChange", action: "apply", objects: [config, prior], prior, meta, fallback },
          (call) => Effect.flatMap(Identify.first(call, config ?? prior), (known) => apply(known, request))
        )
      }),
    import: (request) => {
      const fallback = { state: null, private: new Uint8Array() }
      return configured({ rpc: "ImportResourceState", action: "import", objects: [], fallback }, (call) =>
        importState(call, request)
      )
    },
    identity,
    upgradeIdentity: (request) =>
      offline<{ readonly identity: Value }>(
        { rpc: "UpgradeResourceIdentity", action: "read the identity of", objects: [], fallback: { identity: null } },
        () =>
          Effect.map(identity ? Identity.upgrade(type, identity, request) : Effect.succeed(null), (identity) => ({
            identity
          }))
      ),
    takesMoves: definition.options.moved !== undefined,
    move: (request) =>
      offline<Stored>(
        {
          rpc: "MoveResourceState",
          action: "move to",
          objects: [],
          fallback: { state: null, private: request.private }
        },
        (reporter) => move(served, reporter, request)
      ),
    generate: ({ state }) =>
      offline<{ readonly config: Value }>(
        {
          rpc: "GenerateResourceConfig",
          action: "generate the configuration of",
          objects: [state],
          fallback: { config: null }
        },
        () => Effect.sync(() => ({ config: generate(definition, state) }))
      )
  })
}
