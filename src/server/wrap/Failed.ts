/** The reply to a call that the wrapper refused, or that the child did not live to answer. */
import * as Effect from "effect/Effect"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import * as Calls from "../protocol/Calls.ts"
import { toDiagnostics } from "../protocol/Convert.ts"
import type * as Method from "../protocol/Method.ts"
import { Crash } from "./Child.ts"
import * as Link from "./Link.ts"
import * as Marks from "./Marks.ts"
import type { Wrapper } from "./Subject.ts"

const mayExist =
  "The service may have created the object all the same. Check for it, and if it is there, import it before you apply again."

export const reply = (
  { provider, protocol }: Wrapper,
  call: Method.Any,
  request: Uint8Array,
  error: unknown,
  scrub: (text: string) => string
): Effect.Effect<Uint8Array> => {
  const codec = Link.codec(call, protocol)
  const crashed = error instanceof Crash
  const summary = crashed
    ? `The wrapped provider ${provider.name} has stopped`
    : `The wrapper could not answer ${codec.name}`
  const diagnostics =
    error instanceof Link.Refusal ? error.said : toDiagnostics(Thrown.toFailure(summary, error, scrub).diagnostics)
  if (call.name !== Calls.ApplyResourceChange.name)
    return Effect.succeed(codec.reply.encode(call.failed?.(diagnostics) ?? { diagnostics }))

  const Apply = Link.codec(Calls.ApplyResourceChange, protocol)
  const { prior, planned, private: bytes = new Uint8Array(), identity } = Apply.request.decode(request)
  if (Link.isNull(prior)) {
    const advised = crashed
      ? diagnostics.map((one) => ({ ...one, detail: `${one.detail}\n\n${mayExist}` }))
      : diagnostics
    return Effect.succeed(Apply.reply.encode({ diagnostics: advised, value: prior }))
  }
  // The CLI stores the private bytes and the identity of a failed apply, so without them the object would lose both.
  // A delete may have been given its replacement's bytes. With an error and a null state, the CLI keeps the object's own.
  const value = Link.isNull(planned) ? planned : prior
  return Effect.map(Marks.forState(bytes), (kept) =>
    Apply.reply.encode({ diagnostics, value, private: kept, identity })
  )
}
