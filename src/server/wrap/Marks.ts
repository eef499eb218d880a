/**
 * What the wrapper keeps in a child's private state. Both Go SDKs store a JSON object there, and the framework accepts
 * only base64 of JSON under each key. So ours is one such key, taken out of each request and put into each reply.
 */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Link from "./Link.ts"

const Names = Schema.Array(Schema.String)

const Texts = Schema.Record(Schema.String, Schema.String)

const Marks = Schema.Struct({
  /** The target where the object was made or last found. */
  target: Schema.optional(Texts),
  /** A digest of how that was spelt, unless it was the normal form. */
  spelling: Schema.optional(Schema.String),
  /** Its last refresh was held back, because a setting was unknown. */
  unread: Schema.optional(Schema.Boolean),
  /** A digest of the configuration that was last applied. */
  applied: Schema.optional(Schema.String),
  /** In the plan of a create, for its own apply: what is known of its target, and a digest of its configuration if all of that is. */
  create: Schema.optional(
    Schema.Struct({ type: Schema.String, config: Schema.optional(Schema.String), target: Texts })
  ),
  /** In the plan of a create, for the delete of a replacement: the gates and the waivers that the create needs. */
  gates: Schema.optional(Names),
  waivers: Schema.optional(Names)
})

export type Marks = typeof Marks.Type

const key = "plansafe_wrapper"
const format = 1

const Stored = Schema.Struct({
  ...Marks.fields,
  format: Schema.Literal(format),
  /** The child's bytes, if they were no object: nothing, or SDKv2's `null`. */
  was: Schema.optional(Schema.String)
})

const decodeOurs = Schema.decodeUnknownOption(Schema.fromJsonString(Stored))
const decodeAll = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.NullOr(Schema.Record(Schema.String, Schema.Unknown)))
)

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes)

/** Undefined for bytes that are no JSON object. They have no room for a key. */
const parse = (text: string) => Option.getOrUndefined(decodeAll(text || "null"))

export const haveRoom = (bytes: Uint8Array | undefined): boolean =>
  parse(textOf(bytes ?? new Uint8Array())) !== undefined

/** Ours, and the bytes as the child gave them. Fails if ours cannot be read, since the guard would be off. */
export const take = (bytes: Uint8Array): Effect.Effect<readonly [Marks, Uint8Array], Diagnostic.Failure> => {
  const text = textOf(bytes)
  const { [key]: encoded, ...rest } = (text.includes(key) && parse(text)) || {}
  if (encoded === undefined) return Effect.succeed([{}, bytes])
  const stored = decodeOurs(Buffer.from(String(encoded), "base64").toString())
  if (Option.isNone(stored)) {
    const detail =
      "The wrapper's part of it is damaged, or is from a newer wrapper, so the object was left untouched. Upgrade the provider, or restore the state from a backup."
    return Effect.fail(Diagnostic.failure("Cannot read this object's private state", detail))
  }
  const { format: _, was = "{}", ...marks } = stored.value
  return Effect.succeed([marks, Buffer.from(Object.keys(rest).length > 0 ? JSON.stringify(rest) : was)])
}

/** Each of our marks that stands anywhere in these bytes. */
export const allIn = (bytes: Uint8Array): ReadonlyArray<Marks> =>
  [
    ...Buffer.from(bytes)
      .toString("latin1")
      .matchAll(new RegExp(`"${key}":"([\\w+/=]+)"`, "g"))
  ].flatMap(([, encoded = ""]) => Option.toArray(decodeOurs(Buffer.from(encoded, "base64").toString())))

/** Without what only one plan relied on. */
export const ofObject = ({ create: _create, gates: _gates, waivers: _waivers, ...marks }: Marks): Marks => marks

const isEmpty = (marks: Marks): boolean => Object.values(marks).every((one) => one === undefined)

export const put = (marks: Marks, bytes: Uint8Array): Uint8Array => {
  const text = textOf(bytes)
  const own = parse(text)
  if (isEmpty(marks) || own === undefined) return bytes
  const stored: typeof Stored.Type = { format, ...marks, was: own === null ? text : undefined }
  return Buffer.from(JSON.stringify({ ...own, [key]: Buffer.from(JSON.stringify(stored)).toString("base64") }))
}

/** A plan's bytes as they may go into state if its apply is refused. Those that cannot be read stay as they came. */
export const forState = (bytes: Uint8Array): Effect.Effect<Uint8Array> =>
  Effect.match(take(bytes), { onSuccess: ([marks, own]) => put(ofObject(marks), own), onFailure: () => bytes })

interface Private {
  readonly private?: Uint8Array | undefined
}

export interface Unmarked<Request> {
  /** As the CLI sent it. */
  readonly request: Request
  readonly marks: Marks
  /** The request's bytes without our marks, for the child. */
  readonly sent: Uint8Array
  /** The child's reply with these marks in its private state. */
  mark(reply: Uint8Array, next: Marks): Uint8Array
}

/** Takes our marks out of a call whose request and reply both have private state. */
export const unmark = <Request extends Private, Reply extends Private>(
  call: Link.Codec<Request, Reply>,
  bytes: Uint8Array
): Effect.Effect<Unmarked<Request>, Diagnostic.Failure> => {
  const request = call.request.decode(bytes)
  const given = request.private ?? new Uint8Array()
  return Effect.map(take(given), ([marks, own]) => ({
    request,
    marks,
    sent: own === given ? bytes : call.inRequest(bytes, { private: own } as Request),
    mark: (reply, next) =>
      isEmpty(next)
        ? reply
        : call.inReply(reply, { private: put(next, call.reply.decode(reply).private ?? new Uint8Array()) } as Reply)
  }))
}
