/**
 * Says who answers each call of a wrapper: a type of our own, the child behind our checks, or both together. A call that
 * is not named here, such as one that a later CLI adds, goes to the child untouched.
 */

import * as Admission from "../../kinds/runtime/Admission.ts"
import type * as Kinds from "../../provider/Kinds.ts"
import * as Calls from "../protocol/Calls.ts"
import type * as Messages from "../protocol/Messages.ts"
import type * as Method from "../protocol/Method.ts"
import { Status } from "../protocol/Status.ts"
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
  /** To be awaited before a call that has no route goes to the child. */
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
  const { child } = link
  /** Our own session's answer to a call that has one reply. */
  const ours = async (
    path: string,
    request: Uint8Array,
    cancelled = new AbortController().signal
  ): Promise<Uint8Array> => {
    let last: Uint8Array = new Uint8Array()
    await own(path)(request, cancelled, async (reply) => {
      last = reply
    })
    return last
  }
  const general = General.make(wrapper, ours)
  const intercepts = new Map([...Resources.make(wrapper), ...Arrivals.make(wrapper), ...Stateless.make(wrapper)])

  /** The route of a call that names a type. */
  const typed = (name: Name, kind: Kinds.Key, { path, request }: Link.Codec<object, object>): Route => {
    const intercept = intercepts.get(name)
    return async (bytes, cancelled, send) => {
      const decoded: { readonly typeName?: string; readonly name?: string; readonly config?: Messages.DynamicValue } =
        request.decode(bytes)
      const type = decoded.typeName ?? decoded.name ?? ""
      const isOwn = provider.types[kind].has(type)
      // A resource of ours with the name of one of the child's keeps its target as the child's do, so it is intercepted too.
      const replaces = isOwn && intercept && kind === "resources" && (await link.schema()).has(kind, type)
      if (isOwn && !replaces)
        return own(path)(name === "MoveResourceState" ? Arrivals.toOwnType(wrapper, bytes) : bytes, cancelled, send)
      const subject = Subject.make(
        wrapper,
        kind,
        type,
        cancelled,
        replaces ? (at, sent) => ours(at, sent, cancelled) : undefined
      )
      if (intercept) return send(await intercept(subject, bytes))
      // A stream is admitted before it starts, and its replies are not read.
      if (name === "ListResource" || name === "InvokeAction") {
        const patience = Admission.cannotWait(name === "ListResource" ? "list" : "invoke")
        subject.admit({ patience, needs: await subject.needs(decoded.config) })
        // The CLI does not validate an action in the process that invokes it.
        await subject.conceal(decoded.config)
        await subject.configured().ready()
      }
      return child.stream(path, bytes, cancelled, send)
    }
  }

  const routes = new Map(
    (Object.entries(Calls) as Array<[Name, Method.Any]>).map(([name, call]) => {
      const codec = Link.codec(call, protocol)
      const [kind, answer] = [kindOf[name], general[name]]
      const route: Route = kind
        ? typed(name, kind, codec)
        : async (bytes, _, send) => send(await (answer ?? child.call)(codec.path, bytes))
      const guarded: Route = (bytes, cancelled, send) =>
        route(bytes, cancelled, send).catch((error) => {
          if (error instanceof Status) throw error
          return send(Failed.reply(wrapper, call, bytes, error, scrub))
        })
      return [codec.path, guarded]
    })
  )

  return {
    route: (path) => routes.get(path),
    beforeUnknownCall: async () => {
      const configured = configuration.current()
      if (configured?.waitsFor.length === 0 && configured.runtime.resolved.review.missing.length === 0)
        await configured.ready()
    }
  }
}
