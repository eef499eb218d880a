/**
 * What the wrapper keeps in a child's private state. Both Go SDKs store a JSON object there, and the framework accepts
 * only base64 of JSON under each key. So ours is one such key, taken out of each request and put into each reply.
 */
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Link from "./Link.ts"

/** Where an object was made or last found. */
export interface Whereabouts {
  /** The normal form of each target setting. */
  readonly target?: Readonly<Record<string, string>> | undefined
  /** A digest of how they were spelt, unless that was the normal form. */
  readonly spelling?: string | undefined
}

export interface Marks extends Whereabouts {
  /** In the plan of a create, for the delete of a replacement: the gates and the waivers that the create needs. */
  readonly gates?: ReadonlyArray<string> | undefined
  readonly waivers?: ReadonlyArray<string> | undefined
}

interface Stored extends Marks {
  readonly format: number
  /** The child's bytes, if they were no object: nothing, or SDKv2's `null`. */
  readonly was?: string | undefined
}

const key = "plansafe_wrapper"
const format = 1

const parse = (text: string): unknown => {
  try {
    return JSON.parse(text || "null")
  } catch {
    return undefined
  }
}

const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value)

const isTexts = (value: unknown = []): boolean => Array.isArray(value) && value.every((one) => typeof one === "string")

const isStored = (value: unknown): value is Stored =>
  isRecord(value) &&
  value.format === format &&
  isRecord(value.target ?? {}) &&
  [Object.values(value.target ?? {}), value.gates, value.waivers, [value.was ?? "", value.spelling ?? ""]].every(
    (texts) => isTexts(texts)
  )

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes)

/** Ours, and the bytes as the child gave them. Throws a `Failure` if ours cannot be read, since the guard would be off. */
export const take = (bytes: Uint8Array): readonly [Marks, Uint8Array] => {
  const text = textOf(bytes)
  const all = text.includes(key) ? parse(text) : undefined
  if (!isRecord(all) || !(key in all)) return [{}, bytes]
  const { [key]: encoded, ...rest } = all
  const stored = parse(Buffer.from(String(encoded), "base64").toString())
  if (!isStored(stored)) {
    throw Diagnostic.failure(
      "Cannot read this object's private state",
      "The wrapper's part of it is damaged, or is from a newer wrapper, so the object was left untouched. Upgrade the provider, or restore the state from a backup."
    )
  }
  const { target, spelling, gates, waivers, was = "{}" } = stored
  return [{ target, spelling, gates, waivers }, Buffer.from(Object.keys(rest).length > 0 ? JSON.stringify(rest) : was)]
}

/** Without what only one plan relied on. Undefined for an object that has no target yet. */
export const whereabouts = ({ target, spelling }: Marks): Whereabouts | undefined => target && { target, spelling }

/** A plan's bytes as they may go into state if its apply is refused. Those that cannot be read stay as they came. */
export const forState = (bytes: Uint8Array): Uint8Array => {
  try {
    const [marks, own] = take(bytes)
    return put(whereabouts(marks) ?? {}, own)
  } catch {
    return bytes
  }
}

/** Bytes that are no JSON object have no room for a key, and stay as they are. */
export const put = (marks: Marks, bytes: Uint8Array): Uint8Array => {
  const text = textOf(bytes)
  const own = parse(text)
  if (Object.values(marks).every((one) => one === undefined) || (own !== null && !isRecord(own))) return bytes
  const stored: Stored = { format, ...marks, was: own === null ? text : undefined }
  return Buffer.from(JSON.stringify({ ...own, [key]: Buffer.from(JSON.stringify(stored)).toString("base64") }))
}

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
  mark(reply: Uint8Array, next: Marks | undefined): Uint8Array
}

/** Takes our marks out of a call whose request and reply both have private state. */
export const unmark = <Request extends Private, Reply extends Private>(
  call: Link.Codec<Request, Reply>,
  bytes: Uint8Array
): Unmarked<Request> => {
  const request = call.request.decode(bytes)
  const given = request.private ?? new Uint8Array()
  const [marks, own] = take(given)
  return {
    request,
    marks,
    sent: own === given ? bytes : call.inRequest(bytes, { private: own } as Request),
    mark: (reply, next = {}) => {
      if (Object.values(next).every((one) => one === undefined)) return reply
      return call.inReply(reply, { private: put(next, call.reply.decode(reply).private ?? new Uint8Array()) } as Reply)
    }
  }
}
