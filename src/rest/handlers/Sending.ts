/** What the kit's writes share: the means of one call, and the sending of a request that may rest on a read. */
import * as Effect from "effect/Effect"
import type { Whole } from "../../kinds/runtime/HandlerInput.ts"
import type * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type * as Field from "../../model/schema/Field.ts"
import type { Api, Json, Reply } from "../Api.ts"
import * as Refusal from "../client/Refusal.ts"
import { isObject } from "../Json.ts"
import { RestError } from "../RestError.ts"
import type { Endpoint } from "./Endpoint.ts"
import type { Form } from "./Form.ts"
import type { Found } from "./Reading.ts"

export type Step<A> = Effect.Effect<A, RestError | Diagnostic.Failure>

/** One call of a handler, on one API version. */
export interface Means {
  readonly endpoint: Endpoint
  readonly api: Api
  readonly version: string
  readonly whole: Whole
  readonly privateData: Map<string, string>
  checkpoint(result: Json): void
  /** Reads the object, through the author's `read` if there is one. */
  look(known: Json): Step<Found | null>
}

/** Whether an attribute belongs to another API version. */
export const isElsewhere =
  ({ version }: Means) =>
  ({ options }: Field.Field): boolean =>
    options.gate !== undefined && options.gate.name !== version && !options.gatedValues

export interface Sending {
  readonly body?: object | undefined
  readonly headers?: Readonly<Record<string, string>>
  readonly repeatable?: boolean
  readonly creates?: (reply: Reply) => string | undefined
}

/** The request of a form, for `api.request`. `object` fills its holes. */
export const request = ({ endpoint }: Pick<Means, "endpoint">, form: Form, object: Json, sending: Sending = {}) =>
  Effect.map(form.address({ $uuid: crypto.randomUUID(), ...object }), ({ path, query: { headers, ...query } }) => ({
    ...(form.holes.includes("$uuid") && { repeatable: true }),
    ...sending,
    method: form.method,
    path,
    query,
    headers: { ...sending.headers, ...headers },
    sensitive: secrets(endpoint.members)
  }))

const secrets = (members: Endpoint["members"]): ReadonlyArray<string> =>
  members.flatMap(({ field, keys, members }) => {
    if (field.options.sensitive || field.options.writeOnly) return keys.slice(-1)
    return field.holdsSecret ? secrets(members) : []
  })

/** A sentence with the words in a 200 to a POST, if they are all that it has and do not say that all went well. */
export const complaint = ({ endpoint }: Means, reply: Reply): string =>
  isObject(reply.json) && Refusal.isComplaint("DELETE", reply, undefined)
    ? ` It said ${JSON.stringify(Refusal.shown(Refusal.read(reply), secrets(endpoint.members)))}.`
    : ""

/** A read for which any 404 counts as "not there", even one that could be a gateway's. */
export const withoutProof = (read: Step<Found | null>): Step<Found | null> =>
  Effect.catch(read, (error) =>
    error instanceof RestError && error.absence === "unproven" ? Effect.succeed(null) : Effect.fail(error)
  )

const mostConflicts = 3

/**
 * Makes a write that rests on a read, on condition that the object is still as that read showed it. If it is not, both
 * are made again. An ETag that is refused although it has not changed is one that writes cannot use, such as a weak one.
 */
export const afterRead = <A>(
  read: Step<Found>,
  write: (found: Found, headers: Readonly<Record<string, string>>) => Step<A>
): Step<A> => {
  const attempt = (left: number, refused?: string): Step<A> =>
    Effect.flatMap(read, (found) => {
      const { etag } = found
      const isUsable = etag !== undefined && etag !== refused
      return Effect.catch(write(found, isUsable ? { "if-match": etag } : {}), (error) =>
        error instanceof RestError && error.status === 412 && isUsable && left > 0
          ? attempt(left - 1, etag)
          : Effect.fail(error)
      )
    })
  return attempt(mostConflicts)
}
