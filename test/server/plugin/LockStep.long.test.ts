import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig } from "plansafe"
import { expect, test } from "vitest"
import type { ResourceCalls } from "../../../src/kinds/resource/ResourceCalls.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Attached from "../../../src/testing/Attached.ts"
import { namespace, Workspace } from "../../../src/testing/Workspace.ts"
import * as Memory from "../../support/Memory.ts"
import { needs } from "../../support/Programs.ts"

// Terraform 1.5 is older than deferral, so it skips the flag and takes the body at face value.
needs(["terraform-1.5"], "lock-step versions", (cli) => {
  test("a CLI that ignores the deferred flag gets a full plan, which it applies", async () => {
    const config = ProviderConfig.make({ host: Attribute.required(Schema.String) })
    const size = Attribute.optional(Schema.Number, { default: 1 })
    const { resource, objects } = Memory.resource("thing", { size }, { client: config.client(["host"], () => ({})) })
    const deferred: Array<boolean | undefined> = []
    const allowing = Effect.map(launch(Provider.make("demo", { config, resources: [resource] })), (session) => {
      const calls = session.resources.get("demo_thing") as ResourceCalls
      const { plan } = calls
      const allowed: typeof plan = (request) =>
        Effect.tap(plan({ ...request, deferralAllowed: true }), (reply) =>
          Effect.sync(() => deferred.push(reply.deferred))
        )
      Object.assign(calls, { plan: allowed })
      return session
    })
    const source = `${namespace}/demo`
    await using workspace = await Workspace.make({ cli, providers: {} })
    workspace.write(
      JSON.stringify({ terraform: { required_providers: { demo: { source } } } }),
      "required_providers.tf.json"
    )
    workspace.write(`resource "terraform_data" "host" { input = "h" }
provider "demo" { host = terraform_data.host.output }
resource "demo_thing" "a" {}`)
    const applied = await Attached.during(source, allowing, (TF_REATTACH_PROVIDERS) =>
      workspace.apply({ env: { TF_REATTACH_PROVIDERS } })
    )
    expect(applied).toMatchObject({ code: 0, diagnostics: [], changes: { "demo_thing.a": "create" } })
    expect([deferred, [...objects.values()]]).toEqual([[true, false], [{ size: 1 }]])
  })
})
