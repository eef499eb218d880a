/**
 * Says who answers each call of a wrapper: a type of our own, the child behind our checks, or both together. A call that
 * is not named here, such as one that a later CLI adds, goes to the child only if there is nothing to guard.
 */

import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { targetName } from "../../config/Declaration.ts"
import * as Admission from "../../guard/Admission.ts"
import type * as Kinds from "../../provider/Kinds.ts"
import * as Calls from "../protocol/Calls.ts"
import type * as Messages from "../protocol/Messages.ts"
import type * as Method from "../protocol/Method.ts"
import { codes, Status } from "../protocol/Status.ts"
import * as Arrivals from "./Arrivals.ts"
import * as Failed from "./Failed.ts"
import * as General from "./General.ts"
import * as Link from "./Link.ts"
import * as Resources from "./Resources.ts"
import * as Stateless from "./Stateless.ts"
import * as Subject from "./Subject.ts"

type Name = keyof typeof Calls

/** Answers with `send`, once or for a stream any number of times. Rejects only with a `Status`. */
export type Route = (
  request: Uint8Array,
  cancelled: AbortSignal,
  send: (reply: Uint8Array) => Promise<void>
) => Promise<void>

export interface Router {
  route(path: string): Route | undefined
  /** To be awaited before a call that has no route goes to the child. Rejects if it must not. */
  beforeUnknownCall(): Promise<void>
}

/** The calls that name a type, with the kind of that type. */
const kindOf: Partial<Record<Name, Kinds.Key>> = {
  ValidateResourceConfig: "resources",
  UpgradeResourceState: "resources",
  UpgradeResourceIdentity: "resources",
  ReadResource: "resources",
  PlanResourceChange: "resources",
  ApplyResourceChange: "resources",
  ImportResourceState: "resources",
  MoveResourceState: "resources",
  GenerateResourceConfig: "resources",
  ValidateDataResourceConfig: "dataSources",
  ReadDataSource: "dataSources",
  ValidateEphemeralResourceConfig: "ephemeralResources",
  OpenEphemeralResource: "ephemeralResources",
  RenewEphemeralResource: "ephemeralResources",
  CloseEphemeralResource: "ephemeralResources",
  ValidateListResourceConfig: "listResources",
  ListResource: "listResources",
  ValidateActionConfig: "actions",
  PlanAction: "actions",
  InvokeAction: "actions",
  CallFunction: "functions"
}

/** `own` gives the answer of our own session to a call, by its path. */
export const make = (
  wrapper: Subject.Wrapper,
  own: (path: string) => Route,
  scrub: (text: string) => string
): Router => {
  const { provider, protocol, link, configuration } = wrapper
  /** Our own session's answer to a call that has one reply. */
  const ours = (path: string, request: Uint8Array, cancelled = new AbortController().signal): Link.Asking<Uint8Array> =>
    Link.awaiting(async () => {
      let last: Uint8Array = new Uint8Array()
      await own(path)(request, cancelled, async (reply) => {
        last = reply
      })
      return last
    })
  const general = General.make(wrapper, ours)
  const intercepts = new Map([...Resources.make(wrapper), ...Arrivals.make(wrapper), ...Stateless.make(wrapper)])

  /** Gives the one reply of a call, or nothing once it has sent its own. */
  type Answer = (...call: Parameters<Route>) => Link.Asking<unknown>

  /** The answer to a call that names a type. */
  const typed = (name: Name, kind: Kinds.Key, { path, request, warned }: Link.Codec<object, object>): Answer => {
    const intercept = intercepts.get(name)
    return Effect.fnUntraced(function* (bytes, cancelled, send) {
      const decoded: { readonly typeName?: string; readonly name?: string; readonly config?: Messages.DynamicValue } =
        request.decode(bytes)
      const type = decoded.typeName ?? decoded.name ?? ""
      const isOwn = provider.types[kind].has(type)
      // A resource of ours with the name of one of the child's keeps its target as the child's do, so it is intercepted too.
      const replaces = isOwn && intercept && kind === "resources" && (yield* link.schema).has(kind, type)
      if (isOwn && !replaces) {
        const sent = name === "MoveResourceState" ? yield* Arrivals.toOwnType(wrapper, bytes) : bytes
        return yield* Link.awaiting(() => own(path)(sent, cancelled, send))
      }
      const subject = Subject.make(
        wrapper,
        kind,
        type,
        cancelled,
        replaces ? (at, sent) => ours(at, sent, cancelled) : undefined
      )
      if (intercept) return warned(yield* intercept(subject, bytes), subject.warnings)
      // A stream is admitted before it starts, and its replies are not read.
      if (name === "ListResource" || name === "InvokeAction") {
        const patience = name === "ListResource" ? Admission.listing : Admission.cannotWait("invoke")
        yield* subject.admit({ patience, needs: yield* subject.needs(decoded.config) })
        // The CLI does not validate an action in the process that invokes it.
        yield* subject.conceal(decoded.config)
        yield* (yield* subject.guarded).ready
      }
      return yield* Link.awaiting(() => link.child().stream(path, bytes, cancelled, send))
    })
  }

  const routes = new Map(
    (Object.entries(Calls) as Array<[Name, Method.Any]>).map(([name, call]) => {
      const codec = Link.codec(call, protocol)
      const kind = kindOf[name]
      const answer: Answer = kind
        ? typed(name, kind, codec)
        : (bytes) => (general[name] ?? link.call)(codec.path, bytes)
      const route: Route = async (bytes, cancelled, send) => {
        const answered = Effect.catchCause(
          Effect.suspend(() => answer(bytes, cancelled, send)),
          (cause) => {
            const error = Cause.squash(cause)
            return error instanceof Status ? Effect.fail(error) : Failed.reply(wrapper, call, bytes, error, scrub)
          }
        )
        const reply = await Effect.runPromise(answered)
        if (reply instanceof Uint8Array) await send(reply)
      }
      return [codec.path, route]
    })
  )

  return {
    route: (path) => routes.get(path),
    beforeUnknownCall: async () => {
      if (provider.wrapping?.gated.length || provider.declaration.root.shape.fields.has(targetName)) {
        const message = `The wrapper of ${provider.name} does not know this call, so it cannot check the target or the gates. Nothing was sent. Upgrade the wrapper.`
        throw new Status(codes.unimplemented, message)
      }
      const configured = configuration.current()
      if (configured?.waitsFor.length === 0 && configured.runtime.resolved.review.missing.length === 0)
        await Effect.runPromise(configured.ready)
    }
  }
}
