/** Creates an object: overwrites none, learns which one it is as early as it can, and then writes what is left. */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Json, Reply } from "../Api.ts"
import { isObject, reveal } from "../Json.ts"
import { lookForIt, RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Change from "./Change.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Reading from "./Reading.ts"
import * as Result from "./Result.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

const isSet = (value: unknown): boolean => (value ?? null) !== null

const lost = (why: string): RestError =>
  new RestError(`${why}\n\nThe object may exist although it is not in the state. ${lookForIt}`)

/** The key that a link to the object gives, as a result. */
const located = ({ path, members }: Endpoint.Endpoint, url: string | undefined): Json => {
  const key = members.find(({ name }) => name === path.key)
  const id = url && path.keyIn(url)
  return key && id ? Result.of([{ ...key, keys: ["id"] }], { id }) : {}
}

/** What the reply to a create says of the object. Some services give the id only in `Location`. */
const createdIn = (means: Means, reply: Reply, input: Json): Json => {
  const { endpoint } = means
  const { json, status, headers } = reply
  const reported = Waiting.linkOf(means, reply) !== undefined
  if (reported) return Endpoint.resultOf(endpoint, isObject(json) && endpoint.type.operation?.object?.(json), {})
  const linked = status === 201 && !endpoint.path.fits(input) ? located(endpoint, headers.location) : {}
  return Endpoint.resultOf(endpoint, endpoint.objectIn(json), { ...input, ...linked })
}

/** A failure to prove absence does not stop a create, which fails in turn if the route is dead. */
const existing = ({ look }: Means, input: Json): Step<Reading.Found | null> =>
  Effect.catch(look(input), (error) =>
    error instanceof RestError && error.absence === "unproven" ? Effect.succeed(null) : Effect.fail(error)
  )

/** A write to the object's own address may overwrite one, so it is made only while there is none. */
const atOwnAddress = (means: Means, input: Json, send: (sending: Sending.Sending) => Step<Reply>): Step<Reply> =>
  Effect.gen(function* () {
    const { path, forms } = means.endpoint
    const detail = `The service already has an object with this ${path.key}, which was left as it is. Import it, or choose another ${path.key}.`
    const taken = Diagnostic.failure("The object already exists", detail, path.key?.split(".").slice(0, 1))
    const found = yield* existing(means, { ...means.whole.planned, ...input })
    if (found && !found.moved) return yield* Effect.fail(taken)
    if (forms.create.method !== "PUT") return yield* send({})
    return yield* Effect.catch(send({ headers: { "if-none-match": "*" }, repeatable: false }), (error): Step<Reply> => {
      if (!(error instanceof RestError)) return Effect.fail(error)
      if (error.status === 412) return Effect.fail(taken)
      // If the object is there now, it is the one that the first attempt made.
      if (!error.mayHaveActed) return Effect.fail(error)
      return Effect.mapError(send({}), (last) => (last.message.includes(lookForIt) ? last : lost(last.message)))
    })
  }).pipe((work) =>
    Effect.flatMap(means.endpoint.path.fill(input), (path) => means.api.lock(`create ${JSON.stringify(path)}`, work))
  )

/** The id in a 202 may be a job's. It is the object's if a read by it shows what was written. */
const accepted = (means: Means, input: Json, candidates: ReadonlyArray<Json>): Step<Json> =>
  Effect.gen(function* () {
    const { path, forms } = means.endpoint
    const candidate = candidates.map((one) => ({ ...input, ...one })).find(path.fits)
    const found = candidate && (yield* Waiting.untilThere(means, candidate))
    const agrees = (name: string): boolean => {
      const [sent, shown] = [input[name], found?.result[name]].map(reveal)
      return typeof sent !== "string" || typeof shown !== "string" || sent.toLowerCase() === shown.toLowerCase()
    }
    if (
      found &&
      forms.create.members.every(
        ({ name, field }) => field.options.unread || field.options.writeOnly || field.options.compare || agrees(name)
      )
    )
      return found.result
    const id = candidate && path.key && path.textOf(candidate, path.key)
    return yield* lost(
      `The service accepted the request, but ${id ? `no such object has shown under the ${path.key} in its reply, ${id}, which may be a job's` : `its reply has no ${path.key}`}. The provider's authors may need to declare its operation.`
    )
  })

export const create = (means: Means, input: Json): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint, api, version, whole } = means
    const { path, forms, members, placing } = endpoint
    const form = forms.create
    const rest = form.isPartial
      ? forms.update
          .flatMap((one) => one.members)
          .filter(({ name }) => isSet(input[name]) && !form.members.some((one) => one.name === name))
      : []
    const follow = (known: Json) => {
      const changes = Object.fromEntries(rest.map(({ name }) => [name, input[name]]))
      const state = { ...input, ...known }
      return Change.all({ ...means, checkpoint: () => {} }, { state, object: state, changes, follows: true })
    }

    const present = path.key === undefined && form.path.text === path.text ? yield* existing(means, input) : null
    if (present) {
      // There is only one such object, so to create it is to change it.
      const differing = form.members.filter(
        ({ name }) => name in input && (isSet(input[name]) || isSet(present.result[name]))
      )
      const changes = Object.fromEntries(differing.map(({ name }) => [name, input[name]]))
      const taken = { ...means, whole: { ...whole, prior: present.result, adopted: false } }
      const result = yield* Change.send(taken, form, { state: input, object: input, changes, follows: false })
      return rest.length > 0 ? yield* follow({}) : (result ?? {})
    }

    // An object that is made under a name which no path can hold could never be read or deleted.
    if (path.key && typeof Template.valueAt(input, path.key) === "string") yield* path.fill(input)
    const json = Body.of(
      form.members,
      { value: input, planned: whole.planned },
      { clears: false, omit: Sending.isElsewhere(means) }
    )
    const send = (sending: Sending.Sending) => {
      const creates = (reply: Reply) => path.key && path.textOf(createdIn(means, reply, input), path.key)
      const body = form.wrap?.(json, version) ?? json
      return Effect.flatMap(Sending.request(means, form, input, { ...sending, body, creates }), api.request)
    }
    const isAddressed = path.key !== undefined && form.path.names.includes(path.key)
    const reply = yield* isAddressed ? atOwnAddress(means, input, send) : send({})

    const isReported = Waiting.linkOf(means, reply) !== undefined
    const isJob = reply.status === 202 && !isReported
    const isSlow = isReported || isJob || endpoint.type.ready !== undefined || rest.length > 0
    let first = createdIn(means, reply, input)
    if (
      path.fits(input) &&
      (isJob || Reading.contradicts(endpoint, path.names, endpoint.objectIn(reply.json) ?? {}, input))
    ) {
      // The reply is a job's or another object's, unless the service has made the object under another name.
      if (isJob || (yield* means.look(input))) first = {}
    }
    // While the service is at work, only what finds the object or is never shown again is final.
    let lasting: Json = {}
    const known = (): Json => ({ ...input, ...lasting })
    const shownOnce = members.flatMap(({ name, field }) => (field.options.unread ? [name] : []))
    const learn = (result: Json): void => {
      for (const name of [...placing, ...shownOnce]) {
        const value = Template.valueAt(result, name)
        if (isSet(value)) lasting = Template.withValue(lasting, name, value)
      }
      if (isSlow && path.fits(known())) means.checkpoint(lasting)
    }
    const told = Endpoint.resultOf(endpoint, endpoint.objectIn(reply.json), {})
    const candidates = [told, located(endpoint, reply.headers.location)]
    if (isJob) learn(Object.fromEntries(shownOnce.map((name) => [name, told[name]])))
    else learn(first)

    const { object, done } = endpoint.type.operation ?? {}
    const wait = Waiting.forOperation(means, reply, (report, { status, headers, moved, url }) => {
      if (object) learn(Endpoint.resultOf(endpoint, object(report), {}))
      else if (!done && status !== 202) candidates.unshift(located(endpoint, moved ? url : headers.location))
    })
    yield* Effect.mapError(wait, (error) => (path.fits(known()) ? error : lost(error.message)))
    if (!path.fits(known())) {
      if (reply.status !== 202 || object)
        return yield* lost(`The service took the request, but its reply has no ${path.key}.`)
      learn(yield* accepted(means, input, candidates))
    }
    yield* Waiting.untilReady(means, known())
    return rest.length > 0 ? { ...(yield* follow(lasting)), ...lasting } : isSlow ? lasting : first
  })
