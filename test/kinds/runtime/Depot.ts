/** A provider whose servers are maps in memory, one for each host. */

import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, DataSource, Host, Provider, ProviderConfig, Resource } from "plansafe"
import type { DataSourceCalls } from "../../../src/kinds/datasource/DataSourceCalls.ts"
import type { ResourceCalls } from "../../../src/kinds/resource/ResourceCalls.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Config from "../../../src/testing/Config.ts"
import * as Memory from "../../support/Memory.ts"

export const make = () => {
  /** Every client that was built and every request, as `create a`. */
  const log: Array<string> = []
  const servers = new Map<string, Set<string>>()
  const faults = { unreachable: false, failCreate: false }
  const config = ProviderConfig.make({
    host: Attribute.optional(Schema.String, { env: "DEPOT_HOST", default: "http://127.0.0.1:8200", target: true }),
    token: Attribute.required(Schema.String, { env: "DEPOT_TOKEN", sensitive: true }),
    region: Attribute.optional(Schema.String)
  })
  const client = config.client(["host", "token"], ({ host }) => {
    log.push(`connect ${host}`)
    return (verb: string) => {
      if (faults.unreachable) throw new Error("connect ECONNREFUSED")
      log.push(`${verb} ${host}`)
      servers.set(host, servers.get(host) ?? new Set())
      return servers.get(host) as Set<string>
    }
  })
  const fields = {
    id: Attribute.computed(Schema.String),
    name: Attribute.required(Schema.String, { replace: true }),
    note: Attribute.optional(Schema.String)
  }
  const box = Resource.make("box", fields, {
    client,
    import: "id",
    create: ({ name }, { client, checkpoint }) => {
      client("create").add(name)
      checkpoint({ id: name })
      if (faults.failCreate) throw new Error("The second step failed.")
      return { id: name }
    },
    read: ({ id }, { client }) => (client("read").has(id) ? { name: id } : null),
    update: (_, { client }) => void client("update"),
    delete: ({ id }, { client }) => client("delete").delete(id)
  })
  const lookup = DataSource.make(
    "box",
    { id: fields.id, name: Attribute.required(Schema.String) },
    {
      client,
      read: ({ name }, { client }) => (client("find").has(name) ? { id: name } : null)
    }
  )
  const region = Attribute.optional(Schema.String, { inherit: config.setting("region") })
  const provider = Provider.make("depot", {
    config,
    resources: [box, Memory.resource("label", { region }).resource],
    dataSources: [lookup]
  })
  return { provider, log, faults }
}

/** A configured session, with the calls of `depot_box`. */
export const session = async (provider: Provider.Provider, block: Config.Body) => {
  const launched = Effect.runSync(Effect.provideService(launch(provider), Host.Environment, {}))
  const config = Config.toValue(provider.declaration.root.shape, block, "the provider block")
  const { diagnostics } = await Effect.runPromise(launched.configure({ config }))
  return {
    diagnostics,
    box: launched.resources.get("depot_box") as ResourceCalls,
    label: launched.resources.get("depot_label") as ResourceCalls,
    lookup: launched.dataSources.get("depot_box") as DataSourceCalls,
    value: (address: string, body: Config.Body) => Config.toValue(Config.rootOf(provider, address).shape, body, address)
  }
}

export default make().provider
