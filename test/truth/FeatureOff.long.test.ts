/** With a feature off, Kubernetes accepts its field, answers with success, and drops it without a warning. */
import * as Schema from "effect/Schema"
import { Attribute, Network, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { beforeAll, describe, expect, test } from "vitest"
import * as Kubernetes from "../support/Kubernetes.ts"
import { needs, oneCli } from "../support/Programs.ts"

const group = "resource.k8s.io"

const config = ProviderConfig.make({
  host: Attribute.required(Schema.String),
  token: Attribute.required(Schema.String, { sensitive: true }),
  cluster_ca_certificate: Attribute.required(Schema.String),
  stable_only: Attribute.optional(Schema.Boolean)
})

const client = config.client(["host", "token", "cluster_ca_certificate"], ({ host, token, cluster_ca_certificate }) =>
  Rest.client({
    versions: { stable: `${host}/apis/${group}/v1`, beta: `${host}/apis/${group}/v1beta2` },
    credential: token,
    fetch: Network.fetchTrusting(cluster_ca_certificate, "cluster_ca_certificate")
  })
)

const gates = {
  plain: {},
  feature: { gate: config.feature("alpha", { disable: "stable_only", default: "open" }) },
  gated: { gate: config.gate("beta", { disable: "stable_only", default: "open" }) }
}

const deviceClass = (type: string, options: object) =>
  Rest.resource(
    type,
    {
      name: Attribute.required(Schema.String, { replace: true }),
      extended_resource_name: Attribute.optional(Schema.String, options)
    },
    {
      client,
      path: "/deviceclasses/{name}",
      names: { name: "metadata.name", extended_resource_name: "spec.extendedResourceName" },
      updateWith: "merge-patch",
      wrap: (body, to) => ({ apiVersion: `${group}/${to === "beta" ? "v1beta2" : "v1"}`, kind: "DeviceClass", ...body })
    }
  )

const provider = Provider.make("k8s", {
  config,
  resources: Object.entries(gates).map(([type, options]) => deviceClass(type, options))
})

/** An object of each type is made with the field, and another gains it in an update. */
const objects = Object.keys(gates).flatMap((type) => ["made", "updated"].map((how) => ({ type, how })))
const addressOf = ({ type, how }: (typeof objects)[number]) => `k8s_${type}.${how}`
const value = "example.com/gpu"

needs(["kubernetes", "etcd"], "a field of a real API server", (apiServer, etcd) => {
  describe.each([false, true])("whose feature is on: %s", (on) => {
    let server: Kubernetes.Kubernetes
    beforeAll(async () => {
      const flags = [`--feature-gates=DRAExtendedResource=${on}`, `--runtime-config=${group}/v1beta2=true`]
      server = await Kubernetes.start(apiServer, etcd, ...flags)
      return server.stop
    })

    oneCli("an apply that sets it", (cli) => {
      test(on ? "passes" : "fails and names it, gated or not", async () => {
        await using harness = await Harness.open(provider, { cli })
        const nameOf = ({ type, how }: (typeof objects)[number]) => `${type}-${how}-${cli.split("/").at(-1)}`
        const apply = (some: typeof objects, extended_resource_name: string | null) =>
          harness.apply({
            provider: server.settings,
            resources: Object.fromEntries(
              some.map((one) => [addressOf(one), { name: nameOf(one), extended_resource_name }])
            )
          })
        expect(
          (
            await apply(
              objects.filter(({ how }) => how === "updated"),
              null
            )
          ).diagnostics
        ).toEqual([])

        const { diagnostics } = await apply(objects, value)
        const errors = diagnostics.filter(({ severity }) => severity === "error")
        expect(errors.map(({ address }) => address).sort()).toEqual(on ? [] : objects.map(addressOf).sort())
        for (const { summary } of errors) expect(summary).toMatch(/did not keep.*extended_resource_name/)
        for (const one of objects) {
          const { spec } = await server.send(`/apis/${group}/v1/deviceclasses/${nameOf(one)}`)
          expect(spec).toEqual(on ? { extendedResourceName: value } : {})
          expect(harness.state()[addressOf(one)]?.attributes.extended_resource_name).toBe(on ? value : null)
        }
      })
    })
  })
})
