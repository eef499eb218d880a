/** Ephemeral resources as a kind, the calls that one answers, and the leases that it has open in this process. */
import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import type { Value } from "../../model/value/Value.ts"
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
  /** Gives the same bytes back, even when it fails: OpenTofu closes with those of the last renewal. */
  renew(request: Keyed): Reply<Keyed & Pick<Opened, "renewAt">>
  close(request: Keyed): Reply
}

/** Terraform drops the errors of a renewal, and at exit no CLI is listening. */
const logged = ({ diagnostics }: Diagnostic.Failure): Effect.Effect<void> =>
  Effect.logError(diagnostics.map(Diagnostic.format).join("\n\n"))

export const make = (served: Served<Definition>): EphemeralResourceCalls => {
  const { launched, offline, configured } = served
  const leases = new Map<string, { readonly lease: Lease; readonly atExit: Effect.Effect<unknown> }>()
  const textOf = (request: Keyed): string => new TextDecoder().decode(request.private)

  // Offline, because a configured call is refused after Ctrl-C.
  const close = (request: Keyed): Reply =>
    offline<unknown>({ rpc: "CloseEphemeralResource", action: "close", objects: [], fallback: {} }, ({ warn }) => {
      const held = leases.get(textOf(request))
      if (held === undefined) return Effect.void
      leases.delete(textOf(request))
      launched.leases.delete(held.atExit)
      return Effect.tapError(held.lease.close(warn), logged)
    })
  const hold: Hold = (lease) => {
    const key = Buffer.from(randomUUID())
    const atExit = close({ private: key })
    leases.set(key.toString(), { lease, atExit })
    launched.leases.add(atExit)
    return { key, release: Effect.asVoid(atExit) }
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
        const lease = leases.get(textOf(request))?.lease
        if (lease === undefined) return Effect.succeed(fallback)
        return Effect.map(Effect.tapError(lease.renew(warn), logged), () => ({ ...fallback, renewAt: lease.due() }))
      })
    },
    close
  })
}
