/**
 * Two custom resources that serve `v1`, and `v1beta1` with one more field, and their provider, written with the kit
 * alone. A `v1` write prunes that field from a widget, and leaves it in a gadget.
 */
import * as Schema from "effect/Schema"
import { Attribute, Network, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"

export const group = "plansafe.test"

export const kinds = [
  { kind: "Widget", name: "widget", prunes: true },
  { kind: "Gadget", name: "gadget", prunes: false }
] as const

type Kind = (typeof kinds)[number]

const version = (name: string, storage: boolean, spec: object) => ({
  name,
  served: true,
  storage,
  schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", ...spec } } } }
})

const replicaCount = { type: "integer" }

export const definition = ({ kind, name, prunes }: Kind): object => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${name}s.${group}` },
  spec: {
    group,
    scope: "Namespaced",
    names: { kind, plural: `${name}s` },
    versions: [
      version("v1", false, {
        properties: { replicaCount },
        "x-kubernetes-preserve-unknown-fields": !prunes || undefined
      }),
      version("v1beta1", true, { properties: { replicaCount, burstLimit: { type: "integer" } } })
    ]
  }
})

const config = ProviderConfig.make({
  host: Attribute.required(Schema.String),
  token: Attribute.required(Schema.String, { sensitive: true }),
  cluster_ca_certificate: Attribute.required(Schema.String),
  use_beta: Attribute.optional(Schema.Boolean)
})

const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

const client = config.client(["host", "token", "cluster_ca_certificate"], ({ host, token, cluster_ca_certificate }) =>
  Rest.client({
    versions: { stable: `${host}/apis/${group}/v1`, beta: `${host}/apis/${group}/v1beta1` },
    credential: token,
    fetch: Network.fetchTrusting(cluster_ca_certificate, "cluster_ca_certificate")
  })
)

const labels = Schema.Record(Schema.String, Schema.String)

const location = ({ name }: Kind) => ({
  client,
  path: `/namespaces/{namespace}/${name}s/{name}`,
  names: {
    namespace: "metadata.namespace",
    name: "metadata.name",
    uid: "metadata.uid",
    labels: "metadata.labels",
    replica_count: "spec.replicaCount",
    burst_limit: "spec.burstLimit"
  }
})

const resource = (kind: Kind) =>
  Rest.resource(
    kind.name,
    {
      namespace: Attribute.required(Schema.String, { replace: true }),
      name: Attribute.required(Schema.String, { replace: true }),
      uid: Attribute.computed(Schema.String),
      labels: Attribute.optional(labels),
      replica_count: Attribute.required(Schema.Int),
      burst_limit: Attribute.optional(Schema.Int, { gate: beta })
    },
    {
      ...location(kind),
      updateWith: "merge-patch",
      wrap: (body, to) => ({ apiVersion: `${group}/${to === "beta" ? "v1beta1" : "v1"}`, kind: kind.kind, ...body })
    }
  )

const dataSource = (kind: Kind) =>
  Rest.dataSource(
    kind.name,
    {
      namespace: Attribute.required(Schema.String),
      name: Attribute.required(Schema.String),
      uid: Attribute.computed(Schema.String),
      labels: Attribute.computed(labels),
      replica_count: Attribute.computed(Schema.Int),
      burst_limit: Attribute.computed(Schema.Int, { gate: beta })
    },
    location(kind)
  )

export const provider: Provider.Provider = Provider.make("crd", {
  config,
  resources: kinds.map(resource),
  dataSources: kinds.map(dataSource)
})
