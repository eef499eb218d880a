/** Changes an object that exists: sends each request that a change concerns, and sees that a removed key has gone. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Json, Reply } from "../Api.ts"
import * as Refusal from "../client/Refusal.ts"
import * as Delivery from "./Delivery.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Erasure from "./Erasure.ts"
import * as Foreign from "./Foreign.ts"
import type * as Form from "./Form.ts"
import type { Change } from "./Payload.ts"
import * as Payload from "./Payload.ts"
import * as Reading from "./Reading.ts"
import * as Renames from "./Renames.ts"
import type { Means, Step } from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

const carried = ({ members }: Form.Form, { changes }: Change): Json =>
  Struct.pick(
    changes,
    members.map(({ name }) => name)
  )

/** The object once this request has been made, which may have renamed it. */
const after = ({ placing }: Endpoint.Endpoint, form: Form.Form, change: Change): Json => {
  const next = { ...change.state, ...carried(form, change) }
  return Template.withValues(
    next,
    placing.filter((name) => Template.valueAt(next, name) === null),
    change.state
  )
}

/** The object in the reply to a write, unless that is a receipt, a part of the object or another one. */
const objectIn = (endpoint: Endpoint.Endpoint, form: Form.Form, reply: Reply, known: Json): Json | undefined => {
  const { path } = endpoint
  const object = endpoint.objectIn(reply.json)
  if (!object || (form.isPartial && form.path.text !== path.text)) return undefined
  // A reply may give back what was sent, beside the reason why it was not stored.
  if (Refusal.mentionsError(Foreign.undeclared(endpoint.members, reply.json))) return undefined
  const isOurs =
    Reading.isRecognised(endpoint, path.key ?? "", object, known) &&
    !Reading.contradicts(endpoint, path.names, object, known)
  return isOurs ? object : undefined
}

const notRemoved = ({ members }: Form.Form, keys: ReadonlyArray<string>, why = ""): Diagnostic.Failure => {
  const name = members.find((one) => one.keys.length > 0 && one.keys.every((key, index) => keys[index] === key))?.name
  return Diagnostic.failure(
    "The service kept a key that was removed",
    `It still has the key in ${name ?? "the object"}, after a PATCH without it and another with null for it. The provider's authors may need updateWith: "merge-patch" or "PUT". ${why}`.trim(),
    name ? [name] : []
  )
}

/** Gives the object if the reply, or a read that had to be made, shows it. */
export const send = (means: Means, form: Form.Form, change: Change, payload: Payload.Payload): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint, look } = means
    const now = after(endpoint, form, change)
    const write = (from: Change, removing: boolean) =>
      Effect.gen(function* () {
        const reply = yield* Delivery.send(means, form, from, payload, removing)
        const waited = [yield* Waiting.forOperation(means, reply), yield* Waiting.untilReady(means, now)]
        if (waited.includes(true)) return undefined
        if (reply.status !== 202) return objectIn(endpoint, form, reply, now)
        return yield* Effect.as(Waiting.untilChanged(means, now, carried(form, change)), undefined)
      })
    const orRead = (object: Json | undefined) =>
      object ? Effect.succeed(object) : Effect.map(look(now), (found) => found?.object)

    let shown = yield* write(change, form.merging)
    Erasure.remember(means, form, change)
    if (!shown) yield* Renames.confirm(means, change.state, now)

    // A service that merges a PATCH keeps a key that is only left out.
    const { lingering } = payload
    if (lingering) shown = yield* orRead(shown)
    const kept = lingering?.(shown)
    if (kept) {
      const again = write({ ...change, state: now, follows: true }, true)
      shown = yield* orRead(yield* Effect.mapError(again, ({ message }) => notRemoved(form, kept, message)))
      const still = lingering?.(shown)
      if (still) return yield* Effect.fail(notRemoved(form, still))
    }
    return shown
      ? Endpoint.resultOf(endpoint, shown, Template.withValues({ ...now, ...change.object }, endpoint.placing, now))
      : {}
  })

/** Sends each of the update's requests that has something to say. */
export const all = (means: Means, first: Change): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint } = means
    // A request that will be refused must not find an earlier one written.
    const due = endpoint.forms.update.filter((form) => Payload.of(means, form, first))
    for (const form of due) yield* Erasure.refuse(means, form, first)
    const later = due.slice(1).find(({ sends }) => sends === "all")
    if (later && !first.follows) yield* Delivery.current(means, later, first)

    let [change, result]: [Change, Json] = [first, {}]
    for (const form of endpoint.forms.update) {
      const payload = Payload.of(means, form, change)
      if (!payload) continue
      result = yield* send(means, form, change, payload)
      if (form !== endpoint.forms.update.at(-1)) means.checkpoint(carried(form, change))
      change = { ...change, state: after(endpoint, form, change), follows: true }
    }
    return result
  })
