/** A provider with one resource, whose attributes and options a test chooses. */
import * as Schema from "effect/Schema"
import { Attribute, type Fields, Provider, ProviderConfig } from "plansafe"
import type { Harness } from "plansafe/testing"
import * as Memory from "../../support/Memory.ts"

export const it = "dns_record.it"
export const text = Attribute.optional(Schema.String)

export const make = (fields: Fields, options: object = {}, config: ProviderConfig.Any = ProviderConfig.make({})) => {
  const { resource, objects, calls } = Memory.resource("record", fields, options)
  return { provider: Provider.make("dns", { config, resources: [resource] }), objects, calls }
}

export const said = ({ diagnostics }: Harness.Result): string =>
  diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`.replace(/\s+/g, " ")).join("\n")
