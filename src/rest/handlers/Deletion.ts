/** Deletes an object. That is done on a 204, or when a read finds nothing. */
import * as Effect from "effect/Effect"
import type { Json } from "../Api.ts"
import * as Address from "../client/Address.ts"
import { RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Waiting from "./Waiting.ts"

export const remove = (means: Means, state: Json): Step<void> =>
  Effect.gen(function* () {
    const { endpoint, api, version, look } = means
    const form = endpoint.forms.delete
    if (form === null) return
    const json = Body.of(form.members, { value: state, prior: state }, { clears: false })
    const body = form.wrap?.(json, version) ?? (form.members.length > 0 ? json : undefined)
    const send = ($etag?: string) =>
      Effect.flatMap(Sending.request(means, form, { ...state, $etag }, { body }), api.request).pipe(
        Effect.catchIf(
          // A 404 needs no proof here if the read below will check it.
          ({ absence }) => absence === "proven" || (absence === "unproven" && endpoint.path.key !== undefined),
          () => Effect.succeed(null)
        ),
        // A 200 whose words look like an error is forgiven if the object has gone.
        Effect.catchIf(
          ({ status }) => status === 200 && endpoint.path.key !== undefined,
          (error) =>
            Effect.flatMap(
              Effect.mapError(look(state), () => error),
              (left) => (left ? Effect.fail(error) : Effect.succeed(null))
            )
        )
      )
    const found = form.holes.includes("$etag") ? yield* look(state) : undefined
    if (found === null) return
    const reply = yield* send(found?.etag)
    const isOver = reply !== null && (yield* Waiting.forOperation(means, reply))
    const { ready } = endpoint.type
    // After a redirect, a 204 may be the answer to another request.
    const own = Address.path(yield* form.path.fill(state))
    const isDone = reply?.status === 204 && !ready && new URL(reply.url).pathname.endsWith(own)
    // Where there is only one such object, a delete resets it.
    if (endpoint.path.key === undefined || isDone) return
    const said = reply && Sending.complaint(means, reply)

    // The service has just answered, so a 404 needs no further proof.
    const read = reply ? Sending.withoutProof(look(state)) : look(state)
    const limit =
      reply === null ? Waiting.moment : !isOver && (ready || reply.status === 202) ? undefined : Waiting.patience
    if (yield* Waiting.until(read, (left) => left === null, said ? 0 : limit))
      return yield* new RestError(
        `The service answered the delete with ${reply ? `HTTP ${reply.status}` : '"not found"'}, but still shows the object, which stays in the state.${said ?? ""} Try again later. If the service goes on showing what was deleted, the provider's authors can declare gone.`
      )
  })
