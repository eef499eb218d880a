/** What authors get as `Network`: a `fetch` for a provider's client, and a schema for its base URL. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { Environment } from "../config/Host.ts"
import * as Release from "../config/Release.ts"
import * as Placeholder from "../model/diagnostic/Placeholder.ts"
import { NetworkError } from "./NetworkError.ts"
import { logged } from "./RequestLog.ts"
import * as Route from "./Route.ts"
import type { Authority } from "./Transport.ts"
import type { Identity } from "./Trust.ts"
import * as UserAgent from "./UserAgent.ts"
import * as Warnings from "./Warnings.ts"

export { NetworkError }

type Fetch = Effect.Effect<typeof globalThis.fetch, Error, Scope.Scope>

const OwnProxy = Context.Reference<Route.NamedProxy | undefined>("plansafe/OwnProxy", { defaultValue: () => undefined })

const open = (authority?: Authority): Fetch =>
  Effect.gen(function* () {
    const environment = yield* Environment
    // TLS and the HTTP client load only when a client is built, which most launches never do.
    const Transport = yield* Effect.promise(() => import("./Transport.ts"))
    const userAgent = UserAgent.of(yield* Release.Current, environment.TF_APPEND_USER_AGENT)
    const made = Transport.make(environment, userAgent, authority, yield* OwnProxy)
    const transport = yield* Effect.acquireRelease(made, ({ close }) => Effect.sync(close))
    // The call that built the client stands in when a request comes from no call, as from a queue.
    const opener = Placeholder.current()
    return Warnings.shown(logged((input, init) => transport.send(input, init, Placeholder.current() ?? opener), opener))
  })

/**
 * A `fetch` for a provider's client, whose connections are reused until the scope closes. To use it with Effect's
 * HTTP client, provide it as `FetchHttpClient.Fetch`.
 *
 * - It goes through `HTTPS_PROXY` or `HTTP_PROXY`, except to loopback and to what `NO_PROXY` lists, as Go does.
 * - It trusts the system's CAs, `SSL_CERT_FILE`, `SSL_CERT_DIR` and `NODE_EXTRA_CA_CERTS`, as well as Node's own.
 * - Unless you set one, `User-Agent` gives the versions of the CLI, plansafe and the provider.
 * - A redirect is returned and never followed, so a credential goes only where it was addressed.
 * - A request that has `<redacted>` in place of a secret is not sent, nor is one for a gate that is not open.
 * - Each request gets a line in the debug log, with no secret, and a reply's `Warning` header is shown.
 * - It resolves once the whole reply is in memory and decoded, and rejects with a `NetworkError`, past 256 MiB too.
 */
export const fetch: Fetch = open()

/**
 * `fetch` for a service with a CA of its own. It trusts the PEM `certificates` and nothing else, or what `fetch` does
 * if they are null. `setting` is where the operator gives them, and is named when a server's certificate is refused.
 * `identity` is a client certificate, for a server that asks for one.
 */
export const fetchTrusting = (certificates: string | null, setting: string, identity?: Identity): Fetch =>
  open({ certificates, setting, identity })

/**
 * `fetch` or `fetchTrusting` with the proxy of one provider block, which takes every request whatever the proxy
 * variables say. With null they count as usual. `setting` is where the operator gives it, and is named in errors.
 */
export const proxied = (client: Fetch, proxy: string | Redacted.Redacted<string> | null, setting: string): Fetch =>
  Effect.provideService(
    client,
    OwnProxy,
    Route.namedProxy(setting, Redacted.isRedacted(proxy) ? Redacted.value(proxy) : proxy)
  )

const endpointProblem = (text: string): string | undefined => {
  if (!/^https?:\/\/[^\s\\/][^\s\\]*$/i.test(text) || !URL.canParse(text)) {
    return "Expected a URL that starts with https:// and has no spaces"
  }
  const url = new URL(text)
  if (url.username !== "" || url.password !== "") return "Expected a URL without a user name or password"
  if (/[?#]/.test(text)) return "Expected a URL without a query (?) or a fragment (#)"
  // A schema's check takes no services, so it asks the fiber that is resolving the settings.
  const environment = Fiber.getCurrent()?.getRef(Environment) ?? Environment.defaultValue()
  return Route.isPrivate(url, environment) ? undefined : `Expected an https:// URL: ${Route.plainHttp}`
}

/** A base URL that is fit to be sent credentials: https, or http on loopback or by consent. Its messages never quote the value. */
export const endpoint: Schema.String = Schema.String.check(Schema.makeFilter(endpointProblem, { endpoint: true }))
