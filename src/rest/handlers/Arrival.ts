/** Learns from the reply to a create which object was made, records that as early as it can, and waits for the object. */
import * as Effect from "effect/Effect"
import type { Json, Reply } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import type { Member } from "../Names.ts"
import { lookForIt, RestError } from "../RestError.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Reading from "./Reading.ts"
import * as Result from "./Result.ts"
import { complaint, type Means, type Step } from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

export const lost = (why: string): RestError =>
  new RestError(`${why}\n\nThe object may exist although it is not in the state. ${lookForIt}`)

/** The key that a link to the object gives, as a result. */
const located = ({ path, members }: Endpoint.Endpoint, url: string | undefined): Json => {
  const key = members.find(({ name }) => name === path.key)
  const id = url && path.keyIn(url)
  return key && id ? Result.of([{ ...key, keys: ["id"] }], { id }) : {}
}

/** What the reply to a create says of the object. Some services give the id only in `Location`. */
export const createdIn = (means: Means, reply: Reply, input: Json): Json => {
  const { endpoint } = means
  const { json, status, headers } = reply
  const reported = Waiting.linkOf(means, reply) !== undefined
  if (reported) return Endpoint.resultOf(endpoint, isObject(json) && endpoint.type.operation?.object?.(json), {})
  const linked = status === 201 && !endpoint.path.fits(input) ? located(endpoint, headers.location) : {}
  return Endpoint.resultOf(endpoint, endpoint.objectIn(json), { ...input, ...linked })
}

/** The id in a 202 may be a job's. It is the object's if a read by it shows what was written. */
const accepted = (means: Means, input: Json, candidates: ReadonlyArray<Json>): Step<Json> =>
  Effect.gen(function* () {
    const { path, forms } = means.endpoint
    const candidate = candidates.map((one) => ({ ...input, ...one })).find(path.fits)
    const found = candidate && (yield* Waiting.untilThere(means, candidate))
    const agrees = ({ name, field: { options } }: Member): boolean => {
      const [sent, shown] = [input[name], found?.result[name]].map(reveal)
      if (options.unread || options.writeOnly || options.compare) return true
      return typeof sent !== "string" || typeof shown !== "string" || sent.toLowerCase() === shown.toLowerCase()
    }
    if (found && forms.create.members.every(agrees)) return found.result
    const id = candidate && path.key && path.textOf(candidate, path.key)
    const why = id
      ? `no such object has shown under the ${path.key} in its reply, ${id}, which may be a job's`
      : `its reply has no ${path.key}`
    return yield* lost(
      `The service accepted the request, but ${why}. The provider's authors may need to declare its operation.`
    )
  })

/**
 * The object as the reply shows it. If the create goes on after the reply, or `more` requests follow, that would be out of
 * date, so the result has only the object's address and what is shown once.
 */
export const of = (means: Means, input: Json, reply: Reply, more: boolean): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint } = means
    const { path, members, placing, type } = endpoint
    const isReported = Waiting.linkOf(means, reply) !== undefined
    const isJob = reply.status === 202 && !isReported
    const isSlow = isReported || isJob || more || type.ready !== undefined
    const shown = endpoint.objectIn(reply.json) ?? {}
    const told = Endpoint.resultOf(endpoint, shown, {})
    // A reply with another name is about another object, unless none has our name: then the service has rewritten it.
    const isOther =
      !isReported &&
      !isJob &&
      path.fits(input) &&
      Reading.contradicts(endpoint, path.names, shown, input) &&
      (yield* means.look(input))
    const shownOnce = members.flatMap(({ name, field }) => (field.options.unread ? [name] : []))
    const first = isJob ? Template.withValues({}, shownOnce, told) : isOther ? {} : createdIn(means, reply, input)

    let lasting: Json = {}
    const known = (): Json => ({ ...input, ...lasting })
    const learn = (result: Json): void => {
      const names = [...placing, ...shownOnce].filter((name) => (Template.valueAt(result, name) ?? null) !== null)
      lasting = Template.withValues(lasting, names, result)
      if (isSlow && path.fits(known())) means.checkpoint(lasting)
    }
    learn(first)

    const { object, done } = type.operation ?? {}
    const candidates = [told, located(endpoint, reply.headers.location)]
    const wait = Waiting.forOperation(means, reply, (report, { status, headers, moved, url }) => {
      if (object) learn(Endpoint.resultOf(endpoint, object(report), {}))
      else if (!done && status !== 202) candidates.unshift(located(endpoint, moved ? url : headers.location))
    })
    yield* Effect.mapError(wait, (error) => (path.fits(known()) ? error : lost(error.message)))
    if (!path.fits(known())) {
      if (reply.status !== 202 || object)
        return yield* lost(`The service took the request, but its reply has no ${path.key}.${complaint(means, reply)}`)
      learn(yield* accepted(means, input, candidates))
    }
    yield* Waiting.untilReady(means, known())
    return isSlow ? lasting : first
  })
