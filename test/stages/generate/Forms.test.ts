import { Scenario } from "plansafe/testing"
import { expect, test } from "vitest"
import * as GateCheck from "../../../src/stages/check/GateCheck.ts"
import * as KitTypes from "../../../src/stages/check/KitTypes.ts"
import * as DescriptionFiles from "../../../src/stages/DescriptionFiles.ts"
import { node } from "../../../src/stages/readers/Node.ts"
import { collection, object, openApi, ref, string, widgets } from "../Documents.ts"
import { init, serve, widget } from "./Widgets.ts"

const form = (type: string, properties: object) =>
  object({ type: { const: type }, ...properties }, { required: ["type"] })
const union = {
  oneOf: [form("http", { url: string, retries: { type: "integer", default: 3 } }), form("queue", { topic: string })]
}
const withRetries = (sink: unknown) => {
  const { type, retries } = node(sink)
  return type === "http" ? { ...node(sink), retries: retries ?? 3 } : sink
}
const http = { type: "http", url: "u" }

test("with no discriminator, one form's default is never sent, and comes back when the value is removed", async () => {
  const project = await init(widgets({ sink: union }))
  const { writes, env } = await serve((held) => ({ ...held, sink: withRetries(held.sink) }))
  const steps = [http, { ...http, retries: 5 }, http, { ...http, retries: 3 }, { type: "queue", topic: "t" }].map(
    (sink) => ({ resources: { [widget]: { name: "a", sink } } })
  )
  await Scenario.run(await project.load(), steps, { env })
  expect(writes.slice(0, -1)).toEqual([
    'POST v1 {"name":"a","sink":{"type":"http","url":"u"}}',
    'PATCH v1 {"sink":{"type":"http","url":"u","retries":5,"topic":null}}',
    'PATCH v1 {"sink":{"type":"http","url":"u","retries":null,"topic":null}}',
    'PATCH v1 {"sink":{"type":"http","url":"u","retries":3,"topic":null}}',
    'PATCH v1 {"sink":{"type":"queue","url":null,"retries":null,"topic":"t"}}'
  ])
})

test.each([false, true])("the same holds for each element of a collection (set: %s)", async (set) => {
  const project = await init(widgets({ all: { type: "array", items: union } }))
  await project.generate({ schemas: { Widget: { all: { set } } } })
  let stored: Array<unknown> = []
  const { env } = await serve((held) => {
    stored = (held.all as Array<unknown>).map(withRetries)
    return { ...held, all: set ? stored.toReversed() : stored }
  })
  const retries = () => Object.fromEntries(stored.map((one) => [node(one).url, node(one).retries]))
  const step = (first: object, expected: object) => ({
    resources: { [widget]: { name: "a", all: [first, { ...http, url: "v", retries: 3 }, { ...http, url: "w" }] } },
    after: () => expect(retries()).toEqual({ ...expected, v: 3, w: 3 })
  })
  await Scenario.run(await project.load(), [step({ ...http, retries: 5 }, { u: 5 }), step(http, { u: 3 })], { env })
})

const sinks = (version: string, inHttp: object = {}, more: object = {}) => {
  const forms = {
    Web: { allOf: [ref("Sink"), object({ url: string, retries: { type: "integer", default: 3 }, ...inHttp })] },
    Queue: object({ topicName: string }, { required: ["topicName"] }),
    ...more
  }
  const Sink = object(
    { type: string, note: string },
    {
      oneOf: [...Object.keys(forms).map(ref), object({ type: { const: "log" }, level: string })],
      discriminator: { propertyName: "type", mapping: { http: ref("Web").$ref } }
    }
  )
  const Widget = object({
    id: { ...string, readOnly: true },
    sink: ref("Sink"),
    all: { type: "array", items: ref("Sink") }
  })
  return openApi({ ...forms, Sink, Widget }, collection("/widgets", ref("Widget")), version)
}

test("a oneOf with a discriminator has one attribute for each form", async () => {
  const [project, { writes, env }] = [await init(sinks("v1")), await serve()]
  const [http, queue] = [{ http: { url: "u" } }, { queue: { topic_name: "t", note: "n" } }]
  const step = (given: object) => ({ resources: { [widget]: { ...given } } })
  await Scenario.run(
    await project.load(),
    [
      { ...step({ sink: { ...http, ...queue } }), expect: { errors: ["sink"] } },
      { ...step({ sink: http, all: [queue, { log: { level: "l" } }] }), verifyImport: { [widget]: { id: "w0" } } },
      step({ sink: queue })
    ],
    { env }
  )
  const [web, topic] = [
    { type: "http", url: "u", retries: 3 },
    { type: "Queue", topicName: "t", note: "n" }
  ]
  expect(writes.slice(0, -1).map((one) => JSON.parse(one.replace(/^\w+ v1/, "")))).toEqual([
    { sink: web, all: [topic, { type: "log", level: "l" }] },
    { sink: { ...topic, url: null, retries: null }, all: null }
  ])
})

test.each([
  ["sink.mail", sinks("beta", {}, { Mail: object({ to: string }) }), { mail: { to: "a" } }],
  ["sink.http.http3", sinks("beta", { http3: string }), { http: { url: "u", http3: "on" } }]
])("%s is only in beta, and the stable API never hears of it", async (path, beta, gated) => {
  const project = await init(sinks("v1"), beta)
  const [provider, { writes, env }] = [await project.load(), await serve()]
  const step = (sink: object, use_beta: boolean) => ({ resources: { [widget]: { sink } }, provider: { use_beta } })
  const queue = { queue: { topic_name: "t" } }
  await Scenario.run(
    provider,
    [
      step({ http: { url: "u" } }, false),
      { ...step(gated, false), expect: { errors: [`${path} needs beta`] } },
      step(queue, false),
      step(gated, true),
      step(queue, true)
    ],
    { env }
  )
  expect(writes.filter((one) => /v1.*(Mail|"to"|http3|\{\}|"type":null)/.test(one))).toEqual([])
  const pair = await DescriptionFiles.read(project.from, project.beta)
  expect(GateCheck.of(pair, KitTypes.of(provider), new Map())).toEqual([])
})
