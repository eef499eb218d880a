/** Turns a credential into the requests, or the command, that get its token. Every secret on the way is concealed. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Address from "../client/Address.ts"
import * as Fault from "../client/Fault.ts"
import type { Request, Wire } from "../client/OneRequest.ts"
import * as Json from "../Json.ts"
import type { Credential } from "./Credential.ts"
import type { GitHub, OAuth, Secret } from "./CredentialSource.ts"
import * as Granted from "./Granted.ts"
import * as Renewal from "./Renewal.ts"
import * as TokenCommand from "./TokenCommand.ts"

type Obtain = Effect.Effect<Granted.Granted, Fault.Fault>

const base64 = (wire: Wire, user: string, password: string): string =>
  wire.conceal(Buffer.from(`${user}:${password}`).toString("base64"))

const ask = (wire: Wire, name: string, request: Request, advice: string | undefined): Obtain =>
  Effect.gen(function* () {
    const speaker = { name, scrub: wire.scrub }
    const asked = yield* Clock.currentTimeMillis
    const reply = yield* wire.send({ ...request, headers: { accept: "application/json", ...request.headers } })
    const granted = reply.status < 300 ? Granted.read(reply.json, asked) : undefined
    if (granted) return granted
    const fault = reply.status < 300 ? Fault.unexpected(speaker, reply, "it has no token") : Fault.of(speaker, reply)
    // RFC 6749 asks only for `error`.
    const isRefusal =
      (fault.code ?? Json.at(reply.json, "error")) !== undefined &&
      fault.kind !== "throttled" &&
      fault.kind !== "transient"
    return yield* Effect.fail(advice && isRefusal ? { ...fault, detail: `${fault.detail}\n\n${advice}` } : fault)
  })

const oauth = (wire: Wire, { url, form, basic, advice }: OAuth): Effect.Effect<Obtain, Error> =>
  Effect.gen(function* () {
    yield* Address.checked(url, "The address to sign in at")
    const fields: Record<string, Effect.Effect<string, Fault.Fault>> = {}
    for (const [name, value] of Object.entries(form)) {
      if (typeof value === "string") fields[name] = Effect.succeed(value)
      else if (value) fields[name] = Effect.map(yield* prepare(value, wire), ({ text }) => text)
    }
    // RFC 6749 has both parts percent-encoded first.
    const pair = basic && base64(wire, encodeURIComponent(basic[0]), encodeURIComponent(wire.conceal(basic[1])))
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      ...(pair && { authorization: `Basic ${pair}` })
    }
    return Effect.flatMap(Effect.all(fields), (values) => {
      const body = new URLSearchParams(values).toString()
      return ask(wire, "the sign-in service", { method: "POST", url, headers, body }, advice)
    })
  })

const github = (wire: Wire, { url, token, audience }: GitHub): Effect.Effect<Obtain, Error> =>
  Effect.map(Address.checked(url, "The address of the OIDC token"), (address) => {
    address.searchParams.set("audience", audience)
    const headers = { authorization: `Bearer ${wire.conceal(token)}` }
    return Effect.mapError(ask(wire, "GitHub Actions", { method: "GET", url: address.href, headers }, ""), (fault) => ({
      ...fault,
      detail: `GitHub Actions gave no OIDC token. ${fault.detail}\n\nThe job needs the permission id-token: write.`
    }))
  })

const byKind = (secret: Secret, wire: Wire): Effect.Effect<Obtain, Error> => {
  const lasting = (text: string) => Effect.succeed(Effect.succeed({ text, endsAt: undefined }))
  if (Redacted.isRedacted(secret)) return lasting(Redacted.value(secret))
  switch (secret.kind) {
    case "basic":
      return lasting(base64(wire, secret.user, wire.conceal(secret.password)))
    case "oauth":
      return oauth(wire, secret)
    case "github":
      return github(wire, secret)
    case "command":
      return TokenCommand.prepare(secret, wire)
  }
}

/** Checks what can be checked before a request, and gives the Effect that gets the secret each time it runs. */
const prepare = (secret: Secret, wire: Wire): Effect.Effect<Obtain, Error> =>
  Effect.map(
    byKind(secret, wire),
    Effect.tap(({ text }) => Effect.sync(() => wire.conceal(text)))
  )

export const tokens = (
  credential: Credential | Redacted.Redacted<string>,
  wire: Wire
): Effect.Effect<Renewal.Tokens, Error> => {
  // The types refuse a plain string, but a provider need not be type-checked.
  if (Redacted.isRedacted(credential) || typeof credential === "string")
    return Effect.sync(() => Renewal.fixed("Bearer", wire.conceal(credential)))
  const { source } = credential
  if (source.kind !== "basic") return Effect.flatMap(prepare(source, wire), Renewal.renewing)
  return Effect.sync(() => Renewal.fixed("Basic", base64(wire, source.user, wire.conceal(source.password))))
}
