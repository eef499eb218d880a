import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, type DeclaredResource, ProviderConfig } from "plansafe"
import { Credential, Rest } from "plansafe/http"
import { exact } from "./Exact.ts"

const config = ProviderConfig.make({ use_beta: Attribute.optional(Schema.Boolean) })
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })
export const both = config.client([], () => Rest.client({ versions: { stable: "", beta: "" } }))
export const stable = config.client([], () => Rest.client({ versions: { stable: "" } }))
export const credential = Credential.command(["tool", String(1)])

const fields = {
  id: Attribute.computed(Schema.String),
  web: Block.single({
    url: Attribute.optional(Schema.String),
    fast: Attribute.optional(Schema.Boolean, { gate: beta })
  })
}
const path = "/sites/{id}"

export const site = Rest.resource("site", fields, {
  client: both,
  path,
  create: (input, _, usual) => {
    exact(input).is<{ readonly web: { readonly url: string | null } | null }>()
    return usual(input)
  }
})
exact(site).is<DeclaredResource>()

class Audit extends Context.Service<Audit, { readonly name: string }>()("Audit") {}
class Quota extends Context.Service<Quota, { readonly left: number }>()("Quota") {}

const audited = Rest.resource("site", fields, {
  client: both,
  path,
  delete: (state, _, usual) => Effect.andThen(Effect.service(Audit), usual(state)),
  gates: { beta: { write: (changes, _, usual) => Effect.andThen(Effect.service(Quota), usual(changes)) } }
})
exact(audited).is<DeclaredResource<Audit | Quota>>()

// @ts-expect-error Property 'beta' is missing
Rest.resource("site", fields, { client: stable, path })
// @ts-expect-error 'urls' does not exist
Rest.resource("site", fields, { client: both, path, names: { web: { names: { urls: "u" } } } })
// @ts-expect-error PassTheSettingItselfSoThatItsOriginIsChecked
Credential.command([String("tool")])

// @ts-expect-error {idd} is not an attribute
Rest.resource("site", fields, { client: both, path: "/sites/{idd}" })
// @ts-expect-error {zone} is not an attribute
Rest.resource("site", fields, { client: both, path, collection: "/zones/{zone}/sites" })
// @ts-expect-error {idd} is not an attribute
Rest.resource("site", fields, { client: both, path, requests: { read: "/a/{id}", update: "POST /sites/{idd}" } })
// @ts-expect-error {etag} is not an attribute
Rest.resource("site", fields, { client: both, path, requests: { update: [{ headers: { "if-match": "{etag}" } }] } })
// @ts-expect-error {web.uri} is not an attribute
Rest.dataSource("site", fields, { client: both, path: "/sites/{web.uri}" })
// @ts-expect-error '"webs"' is not assignable
Rest.resource("site", fields, { client: both, path, requests: { create: { sends: ["webs"] } } })
// @ts-expect-error header is not an option of a request
Rest.resource("site", fields, { client: both, path, requests: { update: { method: "PUT", header: {} } } })
// @ts-expect-error A request belongs under requests: { update: ... }
Rest.resource("site", fields, { client: both, path, update: "PUT" })
// @ts-expect-error 'updateWidth' does not exist
Rest.resource("site", fields, { client: both, path, updateWidth: "PUT" })
// @ts-expect-error The handlers of a gate belong under gates: { beta: ... }
Rest.resource("site", fields, { client: both, path, beta: { write: () => undefined } })

Rest.resource("site", fields, {
  client: both,
  path: "/sites/{web.url}/{id}.json?view=full",
  collection: "/sites",
  lock: "/sites/{id}",
  requests: {
    create: "POST /new",
    update: [
      "PUT",
      { path: "/a/{id}", query: { mask: "{$changed}" }, always: ["web"], wrap: (site) => ({ a: site.a }) }
    ],
    delete: null
  },
  read: (_state, _context, _usual, kit) => Effect.map(kit.send("/sites/{id}"), ({ json }) => kit.fromJson(json))
})
