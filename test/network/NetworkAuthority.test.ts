import { createServer } from "node:https"
import * as Effect from "effect/Effect"
import { Host, Network } from "plansafe"
import { expect, onTestFinished, test, vi } from "vitest"
import * as Certificate from "../support/graph/Certificate.ts"
import * as Loopback from "../support/graph/Loopback.ts"

test("a provider's own CA is the only one trusted, and its setting is named", async () => {
  const [own, other] = await Promise.all([Certificate.make(), Certificate.make()])
  onTestFinished(() => own.remove().then(other.remove))
  await using server = await Loopback.listen(createServer(own, (_, reply) => reply.end()))
  const status = (certificates: string | null, env = {}) =>
    Network.fetchTrusting(certificates, "ca").pipe(
      Effect.flatMap((fetch) => Effect.promise(() => fetch(server.url).then(({ status }) => status, String))),
      Effect.scoped,
      Effect.provideService(Host.Environment, env),
      Effect.runPromise
    )
  expect(await status(own.cert)).toBe(200)
  expect(await status((other.cert + own.cert).replaceAll("\n", "\r\n"))).toBe(200)
  expect(await status(null, { SSL_CERT_FILE: own.file })).toBe(200)
  expect(await status(other.cert, { SSL_CERT_FILE: own.file })).toMatch(/name the CA in ca\.$/)
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0")
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(await status(other.cert)).toMatch(/name the CA in ca\.$/)
  for (const text of ["", own.file, btoa(own.cert)])
    await expect(status(text)).rejects.toThrow("ca holds no PEM certificate")
})
