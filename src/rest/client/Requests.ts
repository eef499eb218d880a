/** The requests of an `Api`: paths and schemas come in, and decoded replies or errors for the operator come out. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Warnings from "../../network/Warnings.ts"
import type { Api, Page, Path, Query, Reply, Request } from "../Api.ts"
import * as Json from "../Json.ts"
import { RestError } from "../RestError.ts"
import * as Absence from "./Absence.ts"
import * as Address from "./Address.ts"
import type { Call, Send, Shared, Version } from "./Connection.ts"
import * as Fault from "./Fault.ts"
import * as Pages from "./Pages.ts"
import type { Recent } from "./Recent.ts"
import * as Refusal from "./Refusal.ts"
import * as Retry from "./Retry.ts"

type Attempt<A> = Effect.Effect<A, Fault.Fault>

interface Connected extends Shared, Version {
  /** The bases of the service's other versions. */
  readonly others: ReadonlyArray<Address.Root>
  readonly send: Send
  readonly recent: Recent
  readonly lock: Api["lock"]
}

const unlessGone = <A>(call: Attempt<A>): Attempt<A | null> =>
  Effect.catch(call, (fault) => (fault.kind === "gone" ? Effect.succeed(null) : Effect.fail(fault)))

/** What a lease or an action makes is in no state, and cannot be imported. */
const unrecorded = (fault: Fault.Fault, id?: string): Fault.Fault =>
  Fault.unrecorded(fault, (Placeholder.current()?.rpc ?? "ApplyResourceChange") === "ApplyResourceChange", id)

const idOf = ({ json }: Reply): string | undefined => Json.text(Json.at(json, "id"))

export const make = (version: Connected): Api => {
  const { name, service, speaker, root, others, recent, firstDelay, lock } = version
  const send: Send = (call) =>
    Effect.suspend(() => {
      const caller = Placeholder.current()
      // An action is often one long request, and has a time-out of its own.
      const timeout = call.timeout ?? (caller?.rpc === "InvokeAction" ? Infinity : undefined)
      return Effect.map(version.send({ ...call, timeout }), (reply) => {
        Warnings.show(reply.headers.warning, caller)
        return reply
      })
    })

  const asJson = (reply: Reply): Attempt<Reply> => {
    if (reply.json !== undefined) return Effect.succeed(reply)
    const text =
      Refusal.isPage(reply) || reply.text === "" ? "" : ` (${Refusal.shown(Refusal.read(reply), []).slice(0, 500)})`
    return Effect.fail(Fault.unexpected(speaker, reply, `it is not JSON${text}. ${Fault.wayOut(speaker)}`))
  }

  const decode = <A>(schema: Schema.Decoder<A>, reply: Pick<Reply, "status" | "json">): Attempt<A> =>
    Effect.mapError(Schema.decodeUnknownEffect(schema)(reply.json), ({ message }) =>
      Fault.unexpected(speaker, reply, message)
    )
  const decodeAll = <A>(schema: Schema.Decoder<A>, items: ReadonlyArray<unknown>): Attempt<ReadonlyArray<A>> =>
    Effect.forEach(items, (json) => decode(schema, { status: 200, json }))

  const callTo = (method: string, path: Path, query: Query = {}): Call => {
    const own = service.query ? service.query(query) : query.where
    const url = root.href + Address.path(path) + Address.query({ ...root.parameters, ...own, ...query.parameters })
    return { method, path, url, headers: query.headers, fresh: false }
  }

  const worded = <A>(request: string, work: Attempt<A>): Effect.Effect<A, RestError> =>
    Effect.mapError(work, (fault) => {
      if (fault.cause) return new RestError(fault.detail, fault)
      const wait = fault.retryAfter ? `\n\nThe service asks for a wait of ${fault.retryAfter / 1000} s.` : ""
      const absence = fault.kind === "gone" ? "proven" : fault.absence
      return new RestError(`${request} failed. ${fault.detail}${wait}`, { ...fault, absence })
    })

  const label = (method: string, address: string): string => `${method} ${root.label}${address}`

  /** Runs one operation on a path, and words its failure for the operator. */
  const operate = <A>(
    method: string,
    path: Path,
    query: Query | undefined,
    run: (call: Call, now: number) => Attempt<A>
  ) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      if (!path.every(Address.isSegment)) {
        const what = `${method} ${JSON.stringify([root.label, ...path].join("/"))}`
        return Effect.fail(new RestError(`${what} was not sent: an id must be valid text other than "", "." or "..".`))
      }
      const call = { ...callTo(method, path, query), fresh: recent.isNew(path, now) }
      return worded(label(method, Address.path(path)), run(call, now))
    })

  /** What was last found to be gone. A parent is refreshed before its children, whose collections have gone with it. */
  const gone = new Set<string>()

  /** Sends a request for which a 404 would change state. */
  const proving = (call: Call, query: Query | undefined): Attempt<Reply> =>
    Absence.proven(send(call), () => ({
      speaker,
      preview: name === "stable" ? undefined : name,
      path: call.path,
      collection: query?.collection,
      ids: query?.ids,
      isGone: (path) => gone.has(Address.path(path)),
      expected: call.method === "GET" && recent.mayBeMissing(call.path),
      look: (path) => send(callTo("GET", path))
    })).pipe(
      Effect.tapError(({ kind }) => Effect.sync(() => kind === "gone" && gone.add(Address.path(call.path)))),
      Effect.tap(() => Effect.sync(() => gone.delete(Address.path(call.path))))
    )

  const read = (call: Call, query: Query | undefined, now: number): Attempt<Reply> => {
    const once = proving({ ...call, batched: Json.isBlank(call.headers ?? null) }, query)
    return Effect.tap(
      Retry.whileStale(once, ({ json }) => recent.isStale(call.path, json, now), firstDelay),
      ({ json }) => Effect.sync(() => recent.accept(call.path, json))
    )
  }

  /** Sends a write and remembers it. */
  const written = (call: Call, { query, creates }: Pick<Request, "query" | "creates">): Attempt<Reply> =>
    Effect.gen(function* () {
      const { method, path, body } = call
      const isToObject = method !== "POST" && !creates
      const reply = yield* isToObject ? proving(call, query) : send({ ...call, fresh: call.fresh && method === "POST" })
      const now = yield* Clock.currentTimeMillis
      const id = creates?.(reply)
      if (method === "DELETE") recent.deleted(path)
      else if (id !== undefined) recent.created(path.at(-1) === id ? path.slice(0, -1) : path, id, body ?? {}, now)
      else if (body && isToObject) recent.changed(path, body, now)
      return reply
    }).pipe(Effect.mapError((fault) => (creates ? unrecorded(fault) : fault)))

  const request: Api["request"] = ({ method, path, query, headers, creates, ...rest }) =>
    operate(method.toUpperCase(), path, query, (start, now) => {
      const call = { ...rest, ...start, headers: { ...start.headers, ...headers } }
      return call.method === "GET" ? read(call, query, now) : written(call, { query, ...(creates && { creates }) })
    })

  const reader = (call: Call, query: Query | undefined): Pages.Reader => ({
    paging: query?.paging ?? service.paging ?? {},
    key: query?.key,
    speaker,
    base: root.href,
    url: call.url,
    // Nothing proves that a collection is gone, and a list that lacks a page must not pass for one that is.
    read: (url, replyLimit) =>
      Effect.flatMap(send({ ...call, url, replyLimit }), asJson).pipe(
        Effect.mapError((fault) => (fault.kind === "gone" ? { ...fault, kind: "final" } : fault))
      ),
    follow: (link, from) => Address.follow(link, from, "version", root, others)
  })

  const until = (ask: Attempt<Reply>, isDone: Parameters<Api["poll"]>[1], after: Reply | undefined): Attempt<void> =>
    Retry.until(
      Effect.map(unlessGone(ask), (reply) => ({
        done: isDone(reply === null ? null : reply.json, reply),
        retryAfter: reply ? Fault.retryAfter(reply) : undefined
      })),
      firstDelay,
      after && Fault.retryAfter(after)
    )

  return {
    request,
    find: (path, query) =>
      operate("GET", path, query, (call, now) =>
        Effect.flatMap(read(call, query, now), (reply) => (reply.text ? asJson(reply) : Effect.succeed(reply))).pipe(
          unlessGone
        )
      ),
    get: (path, schema, query) =>
      operate("GET", path, query, (call, now) =>
        read(call, query, now).pipe(
          Effect.flatMap(asJson),
          Effect.flatMap((reply) => decode(schema, reply)),
          unlessGone
        )
      ),
    list: (path, schema, query) =>
      operate("GET", path, query, (call, now) => {
        const expected = recent.expected(path, query?.where ?? {}, now)
        const all = Retry.whileStale(Pages.all(reader(call, query)), (items) => items.length < expected, firstDelay)
        return Effect.flatMap(all, (items) => decodeAll(schema, items))
      }),
    page: <A>(path: Path, schema: Schema.Decoder<A>, query?: Query) => {
      const decoded = (page: Attempt<Pages.Page>): Attempt<Page<A>> =>
        Effect.flatMap(page, ({ items, next }) =>
          Effect.map(decodeAll(schema, items), (items) => ({
            items,
            next: next && worded(label("GET", Address.path(path)), decoded(next))
          }))
        )
      return operate("GET", path, query, (call) => decoded(Pages.first(reader(call, query))))
    },
    post: (path, body, schema) =>
      operate("POST", path, undefined, (call) =>
        Effect.flatMap(written({ ...call, body }, { creates: idOf }), (reply) =>
          Effect.mapError(decode(schema, reply), (fault) => unrecorded(fault, idOf(reply)))
        )
      ),
    put: (path, body) => Effect.asVoid(request({ method: "PUT", path, body })),
    patch: (path, body) => Effect.asVoid(request({ method: "PATCH", path, body })),
    delete: (path) => operate("DELETE", path, undefined, (call) => Effect.asVoid(unlessGone(written(call, {})))),
    lock,
    poll: (at, isDone, after, query) => {
      if (typeof at !== "string") {
        const seen = (reply: Reply) => Effect.sync(() => recent.accept(at, reply.json))
        return operate("GET", at, query, (call) => until(Effect.tap(proving(call, query), seen), isDone, after))
      }
      const url = Address.follow(at, after?.url ?? `${root.href}/`, "origin", root, others)
      const outside = Fault.final("Its link leads to another server or API version, and was not followed.")
      const ask = url ? send({ method: "GET", url, path: [], fresh: true, reports: true }) : Effect.fail(outside)
      return worded("The wait for the service's operation", until(ask, isDone, after))
    }
  }
}
