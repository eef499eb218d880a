import * as Effect from "effect/Effect"
import { failure, Provider, Resource } from "plansafe"
import { expect, test } from "vitest"
import { launch } from "../../../src/provider/Launch.ts"
import { object, said } from "../../support/vault/Vault.ts"

test.each([
  [failure("The quota service is down", ""), "The quota service is down."],
  [failure("No quota service", "Turn it on."), "No quota service. Turn it on."],
  [new Error("Refused."), "Refused."]
])("a check that cannot ask the service says why: %#", async (error, why) => {
  const handlers = { create: () => ({}), read: () => ({}), delete: () => {} }
  const declared = Resource.make("box", {}, { ...handlers, checks: { quota: () => Promise.reject(error) } })
  const session = await Effect.runPromise(launch(Provider.make("p", { resources: [declared] })))
  await Effect.runPromise(session.configure({ config: object(session.provider, {}) }))
  const box = session.resources.get("p_box") ?? expect.fail()
  const request = { config: object(box, {}), prior: null, private: new Uint8Array(), deferralAllowed: false }
  expect(said(await Effect.runPromise(box.plan(request)))).toContain(`could not be checked with the service: ${why}`)
})
