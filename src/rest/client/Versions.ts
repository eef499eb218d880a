/** Builds a client. Its versions share one credential, one pool of connections, the rate limits and the locks. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import * as Network from "../../network/Network.ts"
import type { Api, Client } from "../Api.ts"
import * as SignIn from "../credentials/SignIn.ts"
import type { Base, Service } from "../Service.ts"
import * as Address from "./Address.ts"
import * as Connection from "./Connection.ts"
import * as OneRequest from "./OneRequest.ts"
import * as Pace from "./Pace.ts"
import { Recent } from "./Recent.ts"
import * as Requests from "./Requests.ts"

const locks = (): Api["lock"] => {
  const byKey = new Map<string, Semaphore.Semaphore>()
  return (key, work) => {
    const turn = byKey.get(key) ?? Semaphore.makeUnsafe(1)
    byKey.set(key, turn)
    return turn.withPermit(work)
  }
}

export const make = (service: Service<never>): Effect.Effect<Client<string>, Error, Scope.Scope> =>
  Effect.gen(function* () {
    const wire = OneRequest.make(yield* service.fetch ?? Network.fetch, service.timeout ?? "30 seconds")
    const tokens = service.credential && (yield* SignIn.tokens(service.credential, wire))
    const versions = yield* Effect.try({
      try: () => ({
        pace: Pace.make(service.rateLimit),
        bases: Object.entries<Base>(service.versions).map(([name, base]) => {
          const { url, headers } = typeof base === "string" ? { url: base, headers: {} } : base
          return { name, headers, root: Address.root(Address.checked(url, service.setting ?? `The base of ${name}`)) }
        })
      }),
      catch: (error) => error as Error
    })
    const { pace, bases } = versions
    const speaker = { ...service, scrub: wire.scrub }
    const shared = { service, speaker, wire, tokens, pace, firstDelay: service.retryDelay ?? "200 millis" }
    const common = { ...shared, recent: new Recent(Duration.toMillis(service.lag ?? 0)), lock: locks() }
    return Object.fromEntries(
      bases.map(({ name, root, headers }) => {
        const others = bases.flatMap((other) => (other.name === name ? [] : [other.root]))
        const send = Connection.make(shared, root, others, headers)
        return [name, Requests.make({ ...common, name, root, others, send })]
      })
    )
  })
