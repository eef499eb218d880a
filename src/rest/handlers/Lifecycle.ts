/**
 * A resource's handlers on one API version. Which of them runs, and with which attributes, is decided by
 * `gates/Routing.ts`, as it is for handlers that an author wrote.
 */
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import type { Whole } from "../../kinds/runtime/HandlerInput.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Task from "../../model/task/Task.ts"
import type { Json } from "../Api.ts"
import type { Request, Short } from "../Options.ts"
import * as Body from "./Body.ts"
import * as Change from "./Change.ts"
import * as Creation from "./Creation.ts"
import * as Deletion from "./Deletion.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Form from "./Form.ts"
import type * as Payload from "./Payload.ts"
import * as Permanent from "./Permanent.ts"
import * as Reading from "./Reading.ts"
import * as Renames from "./Renames.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"

/** The context of any handler. Only those of writes have the optional members. */
export interface Context extends Endpoint.Context {
  readonly privateData: Map<string, string>
  readonly state?: Json
  readonly changes?: Json
  checkpoint?(result: Json): void
  whole?(): Whole
}

type Name = "create" | "read" | "update" | "delete" | "write"

export type Handler = (subject: Json, context: Context) => Step<unknown>

/** The author's handlers. */
export type Overrides = {
  readonly [N in Name]?: (
    subject: Json,
    context: Context,
    usual: (subject: Json) => Step<unknown>,
    kit: object
  ) => unknown
}

/** The attributes in which `object` is not as `base`. */
const differing = (object: Json, base: Json): Json =>
  Object.fromEntries(
    Object.entries(object).filter(([name, value]) => value !== undefined && !Equal.equals(value, base[name]))
  )

/** With `gate`, `read` and `write` are those of that gate in an object that is otherwise stable. */
export const make = (
  endpoint: Endpoint.Endpoint,
  own: Overrides,
  version: string,
  gate?: Gate,
  lookUp?: Handler
): Readonly<Record<Name, Handler>> => {
  const { owner, root, type, members, path } = endpoint
  const lock = type.lock === undefined ? undefined : Template.make(owner, root.shape, type.lock)

  const permanent = Permanent.names(members)
  const shown = (result: Json, known: Json, { privateData }: Context): Json =>
    Permanent.hidden(permanent, result, known, privateData)
  const change = (means: Means, context: Context, what: Payload.Change): Step<Json> => {
    const { prior, planned } = means.whole
    Permanent.release(permanent, prior, planned, context.privateData)
    return Effect.map(Change.all(means, what), (result) => shown(result, planned, context))
  }

  /** What the usual `read` found if the author's called it, and else the JSON of what theirs gives. */
  const look = (known: Json, context: Context): Step<Reading.Found | null> =>
    Effect.gen(function* () {
      const find = (subject: Json) => Reading.find(endpoint, Endpoint.api(context, version), subject)
      if (!own.read) return yield* find(known)
      let seen: Reading.Found | null = null
      const usual = (subject: Json) =>
        Effect.map(find(subject), (found) => {
          seen = found
          return found?.result ?? null
        })
      const result = (yield* Task.run(() =>
        own.read?.(known, context, usual, kit(known, context))
      ) as Step<unknown>) as Json | null
      return result && { object: toJson(result), ...(seen as Reading.Found | null), result: { ...known, ...result } }
    })

  /** `altered` is what the author's handler has put in, which counts as configured. */
  const writing = <A>(subject: Json, context: Context, altered: Json, work: (means: Means) => Step<A>): Step<A> =>
    Effect.suspend(() => {
      const api = Endpoint.api(context, version)
      const whole = context.whole?.() ?? {
        prior: subject,
        planned: subject,
        config: subject,
        adopted: false,
        closed: []
      }
      const run = work({
        endpoint,
        api,
        version,
        whole: { ...whole, adopted: whole.adopted && whole.prior !== null, config: { ...whole.config, ...altered } },
        privateData: context.privateData,
        checkpoint: (result) => context.checkpoint?.(result),
        look: (known) => look(known, context)
      })
      if (!lock) return run
      return Effect.flatMap(lock.fill({ ...subject, ...context.state }), (key) => api.lock(JSON.stringify(key), run))
    })

  /** Each takes its subject, and the one that the library gave, which the author's handler may have changed. */
  const usual: Readonly<Record<Name, (subject: Json, context: Context, given: Json) => Step<unknown>>> = {
    create: (input, context, given) =>
      writing(input, context, differing(input, given), (means) => Creation.create(means, input)),
    read: (state, context) =>
      lookUp?.(state, context) ??
      Effect.map(
        Reading.get(endpoint, Endpoint.api(context, version), state, gate),
        (result) => result && shown(result, state, context)
      ),
    update: (input, context, given) => {
      const altered = differing(input, given)
      const changed = Object.keys({ ...context.changes, ...altered }).filter((name) => input[name] !== undefined)
      const changes = Object.fromEntries(changed.map((name) => [name, input[name]]))
      return writing(input, context, altered, (means) =>
        Effect.flatMap(Renames.underNewParents(means, context.state ?? input, input), (state) =>
          change(means, context, { state, object: input, changes, follows: context.state === undefined })
        )
      )
    },
    write: (gated, context, given) =>
      writing(gated, context, differing(gated, given), (means) => {
        const { planned } = means.whole
        const changes = Body.withWholeCollections(members, gated, planned)
        const object = { ...planned, ...differing(gated, given) }
        return change(means, context, { state: context.state ?? {}, object, changes, follows: true, gate })
      }),
    delete: (state, context) => writing(state, context, {}, (means) => Deletion.remove(means, state))
  }

  const toJson = (attributes: Json): Json => Body.of(members, { value: attributes }, { clears: false })

  const kit = (subject: Json, context: Context): object => {
    const known = { ...subject, ...context.state }
    const over = (name: Name, base: Json) => (attributes?: Json) =>
      usual[name]({ ...base, ...attributes }, context, base)
    return {
      create: over("create", subject),
      read: over("read", known),
      update: over("update", subject),
      delete: over("delete", known),
      toJson,
      fromJson: (json: unknown) => Endpoint.resultOf(endpoint, endpoint.objectIn(json), known),
      send: (request: Short | Request, body?: object) =>
        Effect.suspend(() => {
          const form = Form.make(type, { method: body ? "POST" : "GET", path: path.text, ...Form.spelt(request) })
          return Effect.flatMap(
            Sending.request({ endpoint }, form, known, { body }),
            Endpoint.api(context, version).request
          )
        })
    }
  }

  const handler =
    (name: Name): Handler =>
    (subject, context) => {
      const run = (other: Json) => usual[name](other, context, subject)
      return own[name] ? (own[name](subject, context, run, kit(subject, context)) as never) : run(subject)
    }
  return {
    create: handler("create"),
    read: handler("read"),
    update: handler("update"),
    delete: handler("delete"),
    write: handler("write")
  }
}
