import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as Schema from "effect/Schema"
import * as Tracer from "effect/Tracer"
import { Attribute, DataSource, Provider, ProviderConfig } from "plansafe"
import { Harness } from "plansafe/testing"
import { expect, test, vi } from "vitest"
import { Clerk, make } from "./Services.ts"
import { cases, north } from "./ServicesCases.ts"

cases(undefined)

const two = { ...north, resources: { "library_book.a": { title: "A" }, "library_book.b": { title: "B" } } }

test("a layer that fails to build is released and tried again, and its error reaches the operator", async () => {
  const { provider, events, hosts } = make(1)
  await using harness = await Harness.open(provider)
  expect((await harness.apply(two)).diagnostics).toMatchObject([
    { address: "library_book.a", detail: "the shelf is locked" }
  ])
  expect([...hosts.north.keys()]).toEqual(["B"])
  expect(events).toEqual(["open north", "close north", "open north", "close north"])
})

test("one of the harness's services takes the place of the layer's", async () => {
  const { provider, hosts } = make()
  await using harness = await Harness.open(provider, { services: Context.make(Clerk, { name: "fake" }) })
  await harness.apply(north)
  expect([...hosts.north]).toEqual([["Emma", "fake"]])
})

test("a layer from another config is refused, since nothing would guard its settings", async () => {
  const other = ProviderConfig.make({ name: Attribute.required(Schema.String) })
  const layer = other.layer(["name"], (settings) => Layer.succeed(Clerk, settings))
  const clerk = DataSource.make("clerk", {}, { read: () => Clerk.useSync(() => ({})) })
  await using harness = await Harness.open(Provider.make("library", { dataSources: [clerk], layer }))
  const { diagnostics } = await harness.plan({ resources: { "data.library_clerk.it": {} } })
  expect(diagnostics).toMatchObject([{ detail: expect.stringContaining("A layer needs name") }])
})

test("Effect's Config in a handler sees the harness's environment and no other", async () => {
  await using harness = await Harness.open(make().provider, { env: { LIBRARY_MOTTO: "Quiet" } })
  const config = { ...north, resources: { "data.library_motto.it": {} } }
  await harness.apply(config)
  expect(harness.state()["data.library_motto.it"]?.attributes).toEqual({ text: "Quiet" })
  vi.stubEnv("LIBRARY_MOTTO", "from the process")
  const unset = await harness.plan({ ...config, env: { LIBRARY_MOTTO: undefined } })
  expect(unset.diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining("LIBRARY_MOTTO") }])
})

test("each call has a span with the handler's inside it, and a log record says which call it is from", async () => {
  const spans: Array<Tracer.NativeSpan> = []
  const records: Array<Record<string, unknown>> = []
  const tracer = Tracer.make({
    span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] as Tracer.Span
  })
  const logger = Logger.map(Logger.formatStructured, ({ annotations }) => void records.push(annotations))
  const services = Context.make(Tracer.Tracer, tracer).pipe(Context.add(References.CurrentLoggers, new Set([logger])))
  await using harness = await Harness.open(make().provider, { services })
  await harness.apply(two)
  const calls = spans.filter(({ parent }) => Option.isNone(parent))
  expect(new Set(calls.map(({ name }) => name))).toEqual(
    new Set([
      "ValidateProviderConfig",
      "ConfigureProvider",
      "ValidateResourceConfig",
      "PlanResourceChange",
      "ApplyResourceChange"
    ])
  )
  const applies = calls.filter(({ name }) => name === "ApplyResourceChange")
  expect(
    spans.filter(({ name }) => name === "create library_book").map(({ parent }) => Option.getOrNull(parent))
  ).toEqual(applies)
  expect(records).toEqual(applies.map(({ attributes }) => Object.fromEntries(attributes)))
  expect(records[0]).toEqual({
    tf_resource_type: "library_book",
    tf_rpc: "ApplyResourceChange",
    tf_req_id: expect.any(String)
  })
  expect(records[0]?.tf_req_id).not.toBe(records[1]?.tf_req_id)
})
