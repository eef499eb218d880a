/** An attribute that has a default and is behind a feature. */
import * as Schema from "effect/Schema"
import { Attribute, Block, DataSource, Provider, ProviderConfig, Resource } from "plansafe"
import { type Body, Harness } from "plansafe/testing"
import { expect, test } from "vitest"

const config = ProviderConfig.make({ preview: Attribute.optional(Schema.Boolean) })
const gate = config.feature("preview", { enable: "preview", default: "closed" })
const fields = {
  name: Attribute.optional(Schema.String, { default: "a" }),
  chat: Attribute.optional(Schema.Boolean, { gate, default: true }),
  rule: Block.list({
    port: Attribute.required(Schema.Number),
    tries: Attribute.optional(Schema.Number, { gate, default: 3 })
  })
}

const open = async () => {
  const service = { held: {} as Body, sent: [] as Array<Body>, drops: false }
  const write = (input: Body) => {
    service.sent.push(input)
    const { chat, ...others } = input
    service.held = { ...service.held, ...(service.drops ? others : input) }
    return {}
  }
  const store = Resource.make("store", fields, {
    create: write,
    read: () => service.held,
    update: write,
    delete: () => {}
  })
  const lookup = DataSource.make("store", { chat: fields.chat }, { read: write })
  const harness = await Harness.open(Provider.make("shop", { config, resources: [store], dataSources: [lookup] }))
  /** What was said and sent. */
  const run = async (step: Parameters<typeof harness.apply>[0]) => {
    const { diagnostics } = await harness.apply(step)
    return [...diagnostics.map(({ summary }) => summary), ...service.sent.splice(0)]
  }
  const apply = (preview: boolean, body: Body) => run({ provider: { preview }, resources: { "shop_store.it": body } })
  return { service, run, apply, [Symbol.asyncDispose]: harness.close }
}

test.each([false, true])("it is not sent unasked, and its absence is no drift (open: %s)", async (preview) => {
  await using shop = await open()
  const rule = [{ port: 80 }]
  expect(await shop.apply(preview, { rule })).toStrictEqual([{ name: "a", rule }])
  expect(await shop.apply(preview, { rule })).toEqual([])
  expect(await shop.apply(preview, { name: "b", rule })).toStrictEqual([{ name: "b", rule }])
})

test.each([false, true])("a value that is removed is reset, once (open: %s)", async (preview) => {
  await using shop = await open()
  await shop.apply(true, { chat: false, rule: [{ port: 80, tries: 5 }] })
  const rule = [{ port: 80 }]
  expect(await shop.apply(preview, { rule })).toEqual([{ name: "a", chat: true, rule: [{ port: 80, tries: 3 }] }])
  expect(await shop.apply(preview, { name: "b", rule })).toStrictEqual([{ name: "b", rule }])
})

test("written out, it needs the feature and is sent", async () => {
  await using shop = await open()
  expect(await shop.apply(false, { chat: true })).toEqual(["chat needs preview features"])
  expect(await shop.apply(true, { chat: true })).toEqual([{ name: "a", chat: true, rule: [] }])
})

test("a false that the service drops is an error, since absence means true", async () => {
  await using shop = await open()
  shop.service.drops = true
  expect((await shop.apply(true, { chat: false }))[0]).toMatch(/did not keep/)
})

test("a data source is not sent it either", async () => {
  await using shop = await open()
  expect(await shop.run({ resources: { "data.shop_store.it": {} } })).toStrictEqual([{}])
})
