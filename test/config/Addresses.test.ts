import * as Schema from "effect/Schema"
import { Attribute, Block, Network, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import * as Addresses from "../../src/config/Addresses.ts"

test("an address is an endpoint however it is refined, or a string with a usual name, at any depth", () => {
  const text = Attribute.optional(Schema.String)
  const { declaration } = ProviderConfig.make({
    host: text,
    server: Attribute.optional(Schema.Boolean),
    ghost: text,
    login: Attribute.optional(Network.endpoint),
    short: Attribute.optional(Network.endpoint.check(Schema.isMaxLength(40)).annotate({ title: "short" })),
    nullable: Attribute.optional(Schema.NullOr(Network.endpoint)),
    decoded: Attribute.optional(Network.endpoint.pipe(Schema.decodeTo(Schema.URLFromString))),
    cluster: Block.one({ api_url: text, name: text })
  })
  const names = Addresses.of(declaration.root).map(([name]) => name)
  expect(names.sort()).toEqual(["cluster.api_url", "decoded", "host", "login", "nullable", "short"])
})
