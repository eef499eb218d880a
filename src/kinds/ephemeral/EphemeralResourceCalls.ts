/** Ephemeral resources as a kind, the calls that one answers, and the leases that it has open in this process. */
import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Value } from "../../model/value/Value.ts"
import { Incomplete } from "../runtime/Answer.ts"
import * as Arguments from "../runtime/Arguments.ts"
import type { Served } from "../runtime/Call.ts"
import type { Definition, Kind } from "../runtime/Definition.ts"
import type { Deferrable, Described, Reply } from "../runtime/Reply.ts"
import type { Lease } from "./Lease.ts"
import { type Hold, type Opened, open } from "./OpenEphemeralResource.ts"

export const kind: Kind = {
  noun: "ephemeral resource",
  keyword: "ephemeral",
  prefix: "ephemeral.",
  folder: "ephemeral-resources",
  operations: ["open", "renew", "close"],
  managed: false,
  gives: "result"
}

type Keyed = Pick<Opened, "private">

export interface EphemeralResourceCalls extends Described {
  validate(request: { readonly config: Value }): Reply
  open(request: { readonly config: Value } & Deferrable): Reply<Opened>
  /** Gives the key back, even when it fails: OpenTofu closes with the private bytes of the last renewal. */
  renew(request: Keyed): Reply<Keyed & Pick<Opened, "renewAt">>
  close(request: Keyed): Reply
}

interface Held {
  readonly lease: Lease
  readonly atExit: Effect.Effect<unknown>
  /** Why a renewal failed. */
  lapse?: Diagnostic.Failure
}

/** How long the exit waits for an `open` that was cut off. The CLI kills a provider that takes 2 seconds to leave. */
const exitWait = "1500 millis"

/**
 * Follows the key in the reply to a failed renewal. OpenTofu reports that reply's error, and closes with its bytes.
 * Terraform drops the reply whole, so a close without this mark must give the error again, which does fail the run.
 */
const heard = "!"

/** At exit no CLI is listening, and Terraform hears of a failed renewal only at the close. */
const logged = ({ diagnostics }: Diagnostic.Failure): Effect.Effect<void> =>
  Effect.logError(diagnostics.map(Diagnostic.format).join("\n\n"))

export const make = (served: Served<Definition>): EphemeralResourceCalls => {
  const { launched, offline, configured } = served
  const leases = new Map<string, Held>()
  const textOf = (request: Keyed): string => new TextDecoder().decode(request.private)
  const keyOf = (request: Keyed): string => textOf(request).replace(heard, "")

  // Offline, because a configured call is refused after Ctrl-C.
  const close = (request: Keyed): Reply =>
    offline<unknown>({ rpc: "CloseEphemeralResource", action: "close", objects: [], fallback: {} }, (reporter) => {
      const held = leases.get(keyOf(request))
      if (held === undefined) return Effect.void
      leases.delete(keyOf(request))
      const unheard = textOf(request).endsWith(heard) ? [] : (held.lapse?.diagnostics ?? [])
      return Effect.matchEffect(Effect.tapError(held.lease.close(reporter.warn), logged), {
        onSuccess: () => reporter.report(unheard),
        onFailure: ({ diagnostics }) => reporter.report([...unheard, ...diagnostics])
      }).pipe(
        Effect.ensuring(Effect.forkDetach(Effect.map(held.lease.settled, () => launched.leases.delete(held.atExit))))
      )
    })
  const hold: Hold = (lease) => {
    const key = Buffer.from(randomUUID())
    const release = Effect.asVoid(close({ private: key }))
    const atExit = Effect.andThen(release, Effect.timeoutOption(lease.settled, exitWait))
    leases.set(key.toString(), { lease, atExit })
    launched.leases.add(atExit)
    return { key, release }
  }

  return served.described<Omit<EphemeralResourceCalls, keyof Described>>(0, {
    validate: Arguments.validate(served, "ValidateEphemeralResourceConfig"),
    open: (request) => {
      const fallback = { result: null, private: new Uint8Array() }
      return configured<Opened>(
        { rpc: "OpenEphemeralResource", action: "open", objects: [request.config], fallback },
        (call) => open(call, request, hold)
      )
    },
    renew: (request) => {
      const fallback = { private: request.private }
      return offline({ rpc: "RenewEphemeralResource", action: "renew", objects: [], fallback }, ({ warn }) => {
        const held = leases.get(keyOf(request))
        if (held === undefined) return Effect.succeed(fallback)
        return Effect.mapBoth(Effect.tapError(held.lease.renew(warn), logged), {
          onSuccess: () => ({ ...fallback, renewAt: held.lease.due() }),
          onFailure: (failure) => {
            held.lapse = failure
            return new Incomplete(failure.diagnostics, { private: Buffer.from(keyOf(request) + heard) })
          }
        })
      })
    },
    close
  })
}
