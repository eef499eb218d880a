/** Creates an object without overwriting one, and then writes what the create does not take. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Json, Reply } from "../Api.ts"
import { lookForIt, type RestError } from "../RestError.ts"
import * as Arrival from "./Arrival.ts"
import * as Body from "./Body.ts"
import * as Change from "./Change.ts"
import * as Importing from "./Importing.ts"
import * as Payload from "./Payload.ts"
import type * as Reading from "./Reading.ts"
import * as Repeats from "./Repeats.ts"
import type { Means, Step } from "./Sending.ts"
import * as Sending from "./Sending.ts"
import * as Template from "./Template.ts"

const isSet = (value: unknown): boolean => (value ?? null) !== null

/** Sends the create. With `held`, the body keeps what that object has and is not ours. */
type Send = (sending: Sending.Sending, held?: Json) => Effect.Effect<Reply, RestError>

/** A failure to prove absence does not stop a create, which fails in turn if the route is dead. */
const existing = ({ look }: Means, input: Json): Step<Reading.Found | null> => Sending.withoutProof(look(input))

/** A write to the object's own address may overwrite one, so it is made only while there is none. */
const atOwnAddress = (means: Means, input: Json, send: Send): Step<Reply> =>
  Effect.gen(function* () {
    const { path, forms } = means.endpoint
    const id = Importing.idOf(means.endpoint, input)
    const detail = `The service already has an object with this ${path.key}, which was left as it is. Import it${id ? ` with the id ${JSON.stringify(id)}` : ""}, or choose another ${path.key}.`
    const taken = Diagnostic.failure("The object already exists", detail, Template.pathOf(path.key))
    const read = existing(means, { ...means.whole.planned, ...input })
    const found = yield* read
    if (found && !found.moved) return yield* Effect.fail(taken)
    if (forms.create.method !== "PUT") return yield* send({})
    const put = (made: Reading.Found | null) =>
      send({ headers: made ? {} : { "if-none-match": "*" }, repeatable: false }, made?.object)
    return yield* Repeats.whileInDoubt(({ earlier, write }) => {
      if (!earlier) return Effect.mapError(write(put(null)), (error) => (error.status === 412 ? taken : error))
      // An object that is there now is the one that an earlier attempt made, even if no read shows it yet.
      return read.pipe(
        Effect.mapError(() => earlier),
        Effect.flatMap((made) =>
          write(Effect.mapError(put(made), (error) => (error.status === 412 ? earlier : error)))
        ),
        Effect.mapError((last) => (last.message.includes(lookForIt) ? last : Arrival.lost(last.message)))
      )
    })
  }).pipe((work) =>
    Effect.flatMap(means.endpoint.path.fill(input), (path) => means.api.lock(`create ${JSON.stringify(path)}`, work))
  )

/** Where there is only one such object, to create it is to change it. Undefined if it is not there. */
const takeOver = (means: Means, input: Json): Step<Json | undefined> =>
  Effect.gen(function* () {
    const { placing, forms } = means.endpoint
    // It need not show any of the attributes yet.
    const state = Template.withValues({}, placing, input)
    const present = yield* existing(means, state)
    if (!present) return undefined
    const unused = [present]
    const look: Means["look"] = (known) =>
      Effect.suspend(() => (unused.pop() ? Effect.succeed(present) : means.look(known)))
    const taken = { ...means, look, whole: { ...means.whole, prior: present.result } }
    const names = Object.keys(input).filter((name) => isSet(input[name]) || isSet(present.result[name]))
    const change = { state, object: input, changes: Struct.pick(input, names), follows: true }
    const payload = Payload.of(taken, forms.create, change)
    if (!payload?.needsRead) unused.pop()
    return payload ? yield* Change.send(taken, forms.create, change, payload) : {}
  })

const make = (means: Means, input: Json, more: boolean): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint, api, version, whole } = means
    const { path, forms } = endpoint
    const form = forms.create
    const taken = path.key === undefined && form.path.text === path.text ? yield* takeOver(means, input) : undefined
    if (taken) return more ? {} : taken

    // An object that is made under a name which no path can hold could never be read or deleted.
    if (path.key && typeof Template.valueAt(input, path.key) === "string") yield* path.fill(input)
    const creates = (reply: Reply) => path.key && path.textOf(Arrival.createdIn(means, reply, input), path.key)
    const send: Send = (sending, shown) => {
      const held = shown && Payload.asWritten(endpoint.members, form, shown)
      const writing = { clears: false, omit: Sending.isElsewhere(means), replacing: held !== undefined, follows: true }
      const json = Body.of(form.members, { value: input, planned: whole.planned, held }, writing)
      const body = form.wrap?.(json, version) ?? json
      return Effect.flatMap(Sending.request(means, form, input, { ...sending, body, creates }), api.request)
    }
    const isAddressed = path.key !== undefined && form.path.names.includes(path.key)
    const reply = yield* isAddressed ? atOwnAddress(means, input, send) : send({})
    return yield* Arrival.of(means, input, reply, more)
  })

export const create = (means: Means, input: Json): Step<Json> =>
  Effect.gen(function* () {
    const { create, update } = means.endpoint.forms
    const rest = (create.isPartial ? update : [])
      .flatMap(({ members }) => members.map(({ name }) => name))
      .filter((name) => isSet(input[name]) && !create.members.some((one) => one.name === name))
    const made = yield* make(means, input, rest.length > 0)
    if (rest.length === 0) return made
    const state = { ...input, ...made }
    const change = { state, object: state, changes: Struct.pick(input, rest), follows: true }
    return { ...(yield* Change.all(means, change)), ...made }
  })
