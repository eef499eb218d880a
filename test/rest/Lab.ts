/** A provider with one kit resource, on a service that the test scripts. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Schema from "effect/Schema"
import { Attribute, type Fields, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { type Body, type Config, Harness } from "plansafe/testing"
import { expect, onTestFinished } from "vitest"
import * as VirtualClock from "../support/graph/VirtualClock.ts"
import { type Answer, declare, type Request, type Script, serve } from "./Server.ts"

export const it = "lab_thing.it"
export const id = Attribute.computed(Schema.String)
export const text = Attribute.required(Schema.String)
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
  const thing = Rest.resource("thing", fields(beta), {
    client,
    path: "/things/{id}",
    ...(typeof options === "function" ? options(beta) : options)
  })
  const harness = await Harness.open(Provider.make("lab", { config, resources: [thing] }), {
    services: Context.make(Clock.Clock, VirtualClock.make())
  })
  onTestFinished(() => harness.close())
  const resources = (body?: Body) => ({ resources: body ? { [it]: body } : {} })
  /** Applies, checks that the next plan is empty, and gives the writes. */
  const apply = async (body?: Body) => {
    expect((await harness.apply(resources(body))).diagnostics).toEqual([])
    const { changes, diagnostics } = await harness.plan(resources(body))
    expect([changes, diagnostics]).toEqual([{}, []])
    return server.writes()
  }
  const error = async (body?: Body, { refresh, ...more }: Partial<Config> & { refresh?: boolean } = {}) =>
    (await harness.apply({ ...resources(body), ...more }, { refresh })).diagnostics
      .flatMap(({ severity, summary, detail }) => (severity === "error" ? [`${summary}: ${detail}`] : []))
      .join()
  /** Imports an object that `body` describes as it is. */
  const adopt = async (text: string, body: Body) => {
    const { changes, diagnostics } = await harness.apply({ ...resources(body), import: { [it]: text } })
    expect([changes, diagnostics]).toEqual([{ [it]: "import" }, []])
  }
  return { ...server, harness, apply, error, adopt, state: () => harness.state()[it] }
}

export const plain = () => ({ id, title: text, note })

/** A lab with an object, in which `answer` then takes over. */
export const turning = async (answer: (request: Request) => Answer | undefined, options: object = {}) => {
  let turned = false
  const lab = await start(plain, options, (request) => (turned ? answer(request) : undefined))
  await lab.apply({ title: "a" })
  turned = true
  return lab
}

/** A service that has other addresses and methods than the store's: `route` gives the store's for each. */
export const routed = async (fields: Fields, options: object, route: (request: Request) => Partial<Request>) => {
  const lab = await start(
    () => fields,
    options,
    (request) => lab.store({ ...request, ...route(request) })
  )
  return lab
}
