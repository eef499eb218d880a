/** Waits for a write that the service finishes after it has answered: for its operation, and for the object itself. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Appearance from "../../kinds/resource/Appearance.ts"
import type { Json, Reply } from "../Api.ts"
import { isObject } from "../Json.ts"
import { RestError } from "../RestError.ts"
import type { Found } from "./Reading.ts"
import type { Means, Step } from "./Sending.ts"

/** How many reads may miss a new object before it is taken to have been deleted by a failure. */
const mostMisses = 6

/** For what the service has not said will take a while. */
export const patience: Duration.Input = "2 minutes"

/** For a replica to catch up. */
export const moment: Duration.Input = "5 seconds"

/** The last result of `read`, which is repeated until `isDone` or for `limit`. Without one the time-out ends the wait. */
export const until = <A>(read: Step<A>, isDone: (result: A) => boolean, limit: Duration.Input = Infinity): Step<A> =>
  Effect.flatMap(read, (first) => Appearance.poll(first, read, (result) => !isDone(result), Duration.toMillis(limit)))

/** Where to ask about the operation that this reply started, if it did. */
export const linkOf = ({ endpoint }: Means, reply: Reply): string | undefined => {
  const { operation } = endpoint.type
  if (operation?.link) return operation.link(reply)
  return operation && reply.status === 202 ? (reply.headers["operation-location"] ?? reply.headers.location) : undefined
}

/**
 * Waits for the operation that `start` began, and says whether there was one. `onProgress` sees each report, the one of
 * a failure too, which may be the first to tell the object's id.
 */
export const forOperation = (
  means: Means,
  start: Reply,
  onProgress?: (report: Json, reply: Reply) => void
): Step<boolean> =>
  Effect.suspend(() => {
    const link = linkOf(means, start)
    if (link === undefined) return Effect.succeed(false)
    const { done, error } = means.endpoint.type.operation ?? {}
    let problem: string | null | undefined
    const isOver = (json: unknown, reply: Reply | null): boolean => {
      const report = isObject(json) ? json : {}
      if (reply) onProgress?.(report, reply)
      problem = reply === null ? "The service no longer knows it, so its outcome is open." : error?.(report)
      return Boolean(problem) || (done ? done(report) : reply?.status !== 202)
    }
    return Effect.flatMap(means.api.poll(link, isOver, start), () =>
      problem ? Effect.fail(new RestError(`The service's operation failed: ${problem}`)) : Effect.succeed(true)
    )
  })

/** Says whether the type has a `ready` to wait for. */
export const untilReady = ({ look, endpoint }: Means, known: Json): Step<boolean> =>
  Effect.suspend(() => {
    const { ready } = endpoint.type
    if (!ready) return Effect.succeed(false)
    let misses = 0
    const isOver = (found: Found | null): boolean => {
      misses = found ? 0 : misses + 1
      return found ? ready(found.object) : misses === mostMisses
    }
    return Effect.flatMap(until(look(known), isOver), (found) =>
      found ? Effect.succeed(true) : Effect.fail(new RestError("The object was gone before it was ready."))
    )
  })

/** After a 202 that nothing reports on: until a read shows the plain values among the changes. */
export const untilChanged = ({ look, endpoint }: Means, known: Json, changes: Json): Step<unknown> => {
  const plain = endpoint.members.filter(({ name, keys, field: { options } }) => {
    const isShown = keys.length > 0 && !(options.unread || options.writeOnly || options.compare)
    return isShown && Boolean(changes[name]) && typeof changes[name] !== "object"
  })
  const isDone = (found: Found | null) => plain.every(({ name }) => found?.result[name] === changes[name])
  return plain.length > 0 ? until(look(known), isDone, patience) : Effect.void
}

/** An object that has just been written. Null if it does not show in time. */
export const untilThere = ({ look }: Means, known: Json): Step<Found | null> =>
  until(look(known), (found) => found !== null, patience)
