/** A provider with one kit resource, on a service that the test scripts. */
import * as Schema from "effect/Schema"
import { Attribute, type Fields, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { type Body, Harness } from "plansafe/testing"
import { expect, onTestFinished } from "vitest"
import { declare, type Script, serve } from "./Server.ts"

export const it = "lab_thing.it"
export const id = Attribute.computed(Schema.String)
export const note = Attribute.optional(Schema.String)
export const name = Attribute.required(Schema.String, { replace: true })

export type Beta = ReturnType<typeof declare>["beta"]

export const start = async (
  fields: (beta: Beta) => Fields,
  options: object = {},
  script?: Script,
  service: Parameters<typeof declare>[1] = {}
) => {
  const server = await serve(script)
  const { config, beta, client } = declare(server.url, service)
  const thing = Rest.resource("thing", fields(beta), { client, path: "/things/{id}", ...options })
  const harness = await Harness.open(Provider.make("lab", { config, resources: [thing] }))
  onTestFinished(() => harness.close())
  const resources = (body?: Body) => ({ resources: body ? { [it]: body } : {} })
  /** Applies, checks that the next plan is empty, and gives the writes. */
  const apply = async (body?: Body) => {
    expect((await harness.apply(resources(body))).diagnostics).toEqual([])
    const { changes, diagnostics } = await harness.plan(resources(body))
    expect([changes, diagnostics]).toEqual([{}, []])
    return server.writes()
  }
  const error = async (body?: Body) =>
    (await harness.apply(resources(body))).diagnostics.map((one) => one.detail).join()
  return { ...server, harness, apply, error, state: () => harness.state()[it] }
}
