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
import * as Repeats from "./Repeats.ts"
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

export const send = (
  means: Means,
  form: Form,
  change: Change,
  payload: Payload.Payload,
  removing: boolean
): Step<Reply> => {
  const values = Template.withValues({ ...change.state, ...change.object }, form.path.names, change.state)
  const attempt = (repeated?: Repeats.Attempt): Step<Reply> => {
    const earlier = repeated?.earlier
    const { body: bodyOf, mask } = (earlier && Payload.of(means, form, { ...change, follows: true })) || payload
    const once = (found?: Found, headers = {}) =>
      Effect.gen(function* () {
        const json = bodyOf(found?.object, removing)
        const body = form.wrap?.(json, means.version) ?? json
        const holes = { ...values, $etag: found?.etag, $changed: mask.join(",") }
        const request = yield* Sending.request(means, form, holes, {
          body,
          headers,
          ...(repeated && { repeatable: false })
        })
        const sent = means.api.request(request)
        return yield* Effect.mapError(repeated?.write(sent) ?? sent, (error) => advised(error, form, json))
      })
    if (!earlier && !payload.needsRead) return once()
    // The read's own errors say that nothing was written.
    return Sending.afterRead(
      Effect.mapError(current(means, form, change), (error) => earlier ?? error),
      once
    )
  }
  // A POST is not repeated at all, and with an idempotency key the service sees to repeats.
  const isRebuilt = payload.replaces && form.method !== "POST" && !form.holes.includes("$uuid")
  return isRebuilt ? Repeats.whileInDoubt(attempt) : attempt()
}
