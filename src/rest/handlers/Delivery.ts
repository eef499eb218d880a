/** Gets one request of an update to the service: the read that its body rests on, the request, and any repeat of both. */
import * as Effect from "effect/Effect"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type { Json, Reply } from "../Api.ts"
import { at } from "../Json.ts"
import { RestError } from "../RestError.ts"
import * as Erasure from "./Erasure.ts"
import * as Foreign from "./Foreign.ts"
import type { Form } from "./Form.ts"
import type { Change } from "./Payload.ts"
import * as Payload from "./Payload.ts"
import type { Found } from "./Reading.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

/** The read that a write rests on. A replica that lags is waited for. */
export const current = (means: Means, form: Form, change: Change): Step<Found> =>
  Effect.gen(function* () {
    const { state, follows } = change
    const edited = (found: Found | null) =>
      found && !follows ? Erasure.editedMeanwhile(means, form, change, found) : undefined
    const found = yield* follows
      ? Waiting.untilThere(means, state)
      : Waiting.until(means.look(state), (one) => !edited(one), Waiting.moment)
    if (!found)
      return yield* new RestError(
        "The object is no longer on the service, so nothing was written. The next plan will create it anew."
      )
    return yield* edited(found) ?? Effect.succeed(found)
  })

/** Adds to a refusal what the body had besides the operator's values, which the service may have minded. */
const advised = (error: RestError, { members }: Form, body: Json): RestError => {
  if (![400, 422, 500].includes(error.status ?? 0)) return error
  const theirs = Object.keys(Foreign.undeclared(members, body)).slice(0, 20)
  const nulls = members.flatMap(({ name, keys }) => (keys.length > 0 && at(body, keys) === null ? [name] : []))
  const advice = [
    theirs.length > 0 &&
      `The request sent back ${Prose.list(theirs)}, as the service had shown. If it refuses that, the provider's authors can list what the update sends.`,
    nulls.length > 0 &&
      `The request had null for ${Prose.list(nulls)}. If the service takes no null there, the provider's authors can declare unset.`
  ]
  return new RestError([error.message, ...advice.filter(Boolean)].join("\n\n"), error)
}

/** Whether a request failed in a way that may pass, and may have been carried out all the same. */
const isInDoubt = ({ mayHaveActed, kind }: RestError): boolean =>
  mayHaveActed && (kind === "transient" || kind === "throttled")

/** About 13 s of pauses, as for any other request. */
const mostRepeats = 10

/**
 * If a reply is lost, the service may have stored the body and added parts of its own, which the same body would erase.
 * So a request that replaces something is not repeated by the client but here, each time from a new read.
 */
export const send = (
  means: Means,
  form: Form,
  change: Change,
  payload: Payload.Payload,
  removing: boolean
): Step<Reply> => {
  const isRebuilt = payload.replaces && form.method !== "POST" && !form.holes.includes("$uuid")
  const values = Template.withValues({ ...change.state, ...change.object }, form.path.names, change.state)
  let left = isRebuilt ? mostRepeats : 0
  /** The failure of the last request, if it is to be repeated. */
  let doubt: RestError | undefined

  const once = ({ body: bodyOf, mask }: Payload.Payload, found?: Found, headers = {}) =>
    Effect.gen(function* () {
      const json = bodyOf(found?.object, removing)
      const body = form.wrap?.(json, means.version) ?? json
      const holes = { ...values, $etag: found?.etag, $changed: mask.join(",") }
      const request = yield* Sending.request(means, form, holes, {
        body,
        headers,
        ...(isRebuilt && { repeatable: false })
      })
      return yield* Effect.mapError(means.api.request(request), (error) => {
        const failure = advised(error, form, json)
        doubt = isInDoubt(error) && left-- > 0 ? failure : undefined
        return failure
      })
    })

  const attempt = Effect.suspend(() => {
    const earlier = doubt
    doubt = undefined
    if (!earlier && !payload.needsRead) return once(payload)
    const next = (earlier && Payload.of(means, form, { ...change, follows: true })) || payload
    // The read's own errors say that nothing was written.
    const read = Effect.mapError(current(means, form, change), (error) => earlier ?? error)
    return Sending.afterRead(read, (found, headers) => once(next, found, headers))
  })
  return Effect.flatMap(
    Waiting.until(Effect.result(attempt), () => doubt === undefined, Waiting.patience),
    Effect.fromResult
  )
}
