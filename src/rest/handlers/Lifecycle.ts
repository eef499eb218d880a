/**
 * A resource's handlers on one API version. Which of them runs, and with which attributes, is decided by
 * `gates/Routing.ts`, as it is for handlers that an author wrote.
 */
import { unescape as percentDecode } from "node:querystring"
import * as Effect from "effect/Effect"
import type * as HandlerInput from "../../kinds/runtime/HandlerInput.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Api, Json, Reply } from "../Api.ts"
import { isObject } from "../Json.ts"
import type { Writes } from "../Options.ts"
import { lookForIt, RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Result from "./Result.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

export interface Context extends Endpoint.Context {
  readonly state: Json
  readonly changes: Json
  checkpoint(result: Json): void
  whole(): HandlerInput.Whole
}

type Step<A> = Effect.Effect<A, RestError | Diagnostic.Failure>

export type Handler = (subject: Json, context: Context) => Step<unknown>

export type Handlers = Readonly<Record<"create" | "read" | "update" | "delete" | "write", Handler>>

const pick = (object: Json, names: ReadonlyArray<string>): Json =>
  Object.fromEntries(names.flatMap((name) => ((object[name] ?? null) === null ? [] : [[name, object[name]]])))

/** With `gate`, `read` and `write` are those of that gate in an object that is otherwise stable. */
export const make = (endpoint: Endpoint.Endpoint, writes: Writes, version: string, gate?: Gate): Handlers => {
  const { members, path, collection } = endpoint
  const { createWith = "POST", updateWith = "PATCH", wrap = (body) => body, operation, ready } = writes
  const lock = writes.lock === undefined ? undefined : Template.make(endpoint.owner, endpoint.root.shape, writes.lock)
  const inPath = [...path.names, ...collection.names]
  const sent = members.filter(({ name }) => name === path.key || !inPath.includes(name))
  const shownOnce = members.flatMap(({ name, field }) => (field.options.unread ? [name] : []))
  // No plan shows a change to one of these, so each update sends them.
  const writeOnly = members.flatMap(({ name, field: { options } }) =>
    options.writeOnly && (!gate || options.gate === gate) ? [name] : []
  )
  const isElsewhere = ({ options }: Field.Field): boolean =>
    options.gate !== undefined && options.gate.name !== version && !options.gatedValues

  const locked =
    (handler: (subject: Json, context: Context, api: Api) => Step<unknown>): Handler =>
    (subject, context) => {
      const api = Endpoint.api(context, version)
      const work = Effect.suspend(() => handler(subject, context, api))
      if (!lock) return work
      return Effect.flatMap(lock.fill({ ...subject, ...context.state }), (key) => api.lock(JSON.stringify(key), work))
    }

  const resultIn = (object: unknown, written: Json = {}): Json => Endpoint.resultOf(endpoint, object, written)

  /** What the reply to a create says of the object. Some services give the id only in `Location`. */
  const createdIn = (reply: Reply, input?: Json): Json => {
    const { json, status, headers } = reply
    if (Waiting.linkOf(operation, reply)) return resultIn(isObject(json) && operation?.object?.(json))
    const located = status === 201 ? /([^/?#]+)\/?(?:[?#].*)?$/.exec(headers.location ?? "")?.[1] : undefined
    const key = members.find(({ name, field }) => name === path.key && field.mode === "computed")
    const id = key && located ? Result.of([{ ...key, keys: ["id"] }], { id: percentDecode(located) }) : {}
    return { ...id, ...resultIn(endpoint.objectIn(json), input) }
  }

  const refuseExisting = (api: Api, input: Json): Step<void> =>
    Effect.flatMap(Endpoint.get(endpoint, api, input), (found) => {
      if (found === null) return Effect.void
      const detail = `The service already has an object with this ${path.key}, which was left as it is. Import it, or choose another ${path.key}.`
      return Effect.fail(Diagnostic.failure("The object already exists", detail, [path.key ?? ""]))
    })

  const create = locked((input, context, api) =>
    Effect.gen(function* () {
      const { planned } = context.whole()
      // An object that is made under a name which no path can hold could never be read or deleted.
      if (path.key && typeof input[path.key] === "string") yield* path.fill(input)
      if (createWith === "PUT" && path.key) yield* refuseExisting(api, input)
      const reply = yield* api.write({
        method: createWith,
        path: yield* (createWith === "PUT" ? path : collection).fill(input),
        body: wrap(Body.of(sent, { value: input, planned }, { clears: false, omit: isElsewhere }), version),
        creates: (reply) => path.key && path.textOf({ ...input, ...pick(createdIn(reply), path.names) }, path.key)
      })
      const first = reply ? createdIn(reply, input) : {}
      const link = Waiting.linkOf(operation, reply)
      // While the service is at work, only what finds the object or is never shown again is final.
      let lasting: Json = {}
      const isFound = () => path.names.every((name) => path.textOf({ ...input, ...lasting }, name))
      const learn = (result: Json): void => {
        lasting = { ...lasting, ...pick(result, [...path.names, ...shownOnce]) }
        if ((link || ready) && isFound()) context.checkpoint(lasting)
      }
      learn(first)
      const lost = (why: string) =>
        new RestError(`${why}\n\nThe object may exist although it is not in the state. ${lookForIt}`)
      if (operation && link) {
        const wait = Waiting.forOperation(api, operation, link, (report) => learn(resultIn(operation.object?.(report))))
        yield* Effect.mapError(wait, (error) => (isFound() ? error : lost(error.message)))
      }
      if (!isFound()) return yield* Effect.fail(lost(`The service took the request, but its reply has no ${path.key}.`))
      if (ready) yield* Waiting.untilReady(api, endpoint, yield* path.fill({ ...input, ...lasting }), ready)
      return link || ready ? lasting : first
    })
  )

  /** Sends `changes`, or with PUT all of `whole`. */
  const change = (api: Api, context: Context, changes: Json, whole: Json) =>
    Effect.gen(function* () {
      const { prior, planned, config } = context.whole()
      const merging = updateWith === "merge-patch"
      const writing = (name: string): Body.Writing => ({
        clears: name in changes,
        updating: true,
        merging,
        omit: isElsewhere
      })
      const value = updateWith === "PUT" ? whole : { ...pick(whole, writeOnly), ...changes }
      const body = wrap(Body.of(sent, { value, prior, planned, config }, writing), version)
      if (Object.keys(body).length === 0 && updateWith !== "PUT") return {}
      const reply = yield* api.write({
        method: updateWith === "PUT" ? "PUT" : "PATCH",
        path: yield* path.fill(context.state),
        body,
        ...(merging && { contentType: "application/merge-patch+json" })
      })
      const link = Waiting.linkOf(operation, reply)
      if (operation && link) yield* Waiting.forOperation(api, operation, link)
      const now = { ...context.state, ...pick(whole, path.names) }
      if (ready) yield* Waiting.untilReady(api, endpoint, yield* path.fill(now), ready)
      return link || ready ? {} : resultIn(endpoint.objectIn(reply?.json), whole)
    })

  return {
    create,
    read: (state, context) =>
      Endpoint.get(endpoint, Endpoint.api(context, version), state, Endpoint.selecting(endpoint, gate)),
    update: locked((input, context, api) => {
      const changes = Object.fromEntries(Object.keys(context.changes).map((name) => [name, input[name]]))
      return change(api, context, changes, input)
    }),
    write: locked((changes, context, api) => {
      const { planned } = context.whole()
      return change(api, context, Body.withWholeCollections(members, changes, planned), planned)
    }),
    delete: locked((state, _, api) =>
      Effect.gen(function* () {
        const address = yield* path.fill(state)
        const reply = yield* api.write({ method: "DELETE", path: address })
        const link = Waiting.linkOf(operation, reply)
        if (operation && link) yield* Waiting.forOperation(api, operation, link)
        else if (path.key && reply && (ready || reply.status === 202)) yield* Waiting.untilGone(api, endpoint, address)
      })
    )
  }
}
