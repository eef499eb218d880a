import * as Schema from "effect/Schema"
import { Attribute, Block, Network, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import * as Addresses from "../../src/config/Addresses.ts"

test("the target is each endpoint however it is refined, and each string with a usual name, with its port", () => {
  const text = Attribute.optional(Schema.String)
  const { declaration } = ProviderConfig.make({
    host: text,
    server: Attribute.optional(Schema.Boolean),
    ghost: text,
    server_url: text,
    redirect_url: text,
    port: Attribute.optional(Schema.Int),
    metrics: Block.one({ port: Attribute.optional(Schema.Int) }),
    login: Attribute.optional(Network.endpoint),
    short: Attribute.optional(Network.endpoint.check(Schema.isMaxLength(40)).annotate({ title: "short" })),
    nullable: Attribute.optional(Schema.NullOr(Network.endpoint)),
    decoded: Attribute.optional(Network.endpoint.pipe(Schema.decodeTo(Schema.URLFromString))),
    cluster: Block.one({ api_url: text, name: text })
  })
  expect(Addresses.allTargets(declaration).toSorted()).toEqual([
    "cluster.api_url",
    "decoded",
    "host",
    "login",
    "nullable",
    "port",
    "server_url",
    "short"
  ])
})
