/** Builds a client. Its versions share one credential, one pool of connections, the rate limits and the locks. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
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
    const pace = yield* Effect.try({ try: () => Pace.make(service.rateLimit), catch: (error) => error as Error })
    const bases = yield* Effect.forEach(Object.entries<Base>(service.versions), ([name, base]) => {
      const { url, headers } = typeof base === "string" ? { url: base, headers: {} } : base
      const address = Address.checked(url, service.setting ?? `The base of ${name}`)
      return Effect.map(address, (one) => ({
        name,
        headers: Connection.asSent(wire, headers),
        root: Address.root(one)
      }))
    })
    const launch = Placeholder.current()?.launch
    const speaker = { ...service, scrub: wire.scrub }
    const shared = { service, speaker, wire, tokens, pace, launch, firstDelay: service.retryDelay ?? "200 millis" }
    const common = { ...shared, recent: new Recent(Duration.toMillis(service.lag ?? 0)), lock: locks() }
    return Object.fromEntries(
      bases.map((own) => {
        const rest = bases.filter((other) => other !== own)
        const send = Connection.make(shared, own, rest)
        return [own.name, Requests.make({ ...common, ...own, others: rest.map(({ root }) => root), send })]
      })
    )
  })
