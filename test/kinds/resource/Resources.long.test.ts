import * as Schema from "effect/Schema"
import { Attribute, Block, Provider } from "plansafe"
import { expect, test } from "vitest"
import { launch } from "../../../src/provider/Launch.ts"
import * as Attached from "../../../src/testing/Attached.ts"
import { namespace, Workspace } from "../../../src/testing/Workspace.ts"
import * as Memory from "../../support/Memory.ts"
import { oneCli } from "../../support/Programs.ts"
import * as Examples from "./Examples.ts"
import * as FaultCases from "./FaultCases.ts"
import * as ImportCases from "./ImportCases.ts"
import * as PlanningCases from "./PlanningCases.ts"
import * as StateCases from "./StateCases.ts"
import * as ValueCases from "./ValueCases.ts"

oneCli("plans and results", (cli) => Examples.run(cli, { ...PlanningCases.examples, ...ValueCases.examples }))
oneCli("faults", FaultCases.cases)
oneCli("import", ImportCases.cases)
oneCli("stored state", StateCases.cases)

oneCli("refinements", (cli) => {
  test("a count can depend on what is certain about an unknown, at any depth", async () => {
    const url = Attribute.computed(Schema.String, { refine: { isNull: false, prefix: "https://a/" } })
    const inner = { name: Attribute.optional(Schema.String), url }
    const fields = {
      url,
      pair: Attribute.computed(Schema.Array(Schema.String), { refine: { isNull: false, minLength: 2, maxLength: 2 } }),
      list: Block.list(inner),
      set: Block.set(inner),
      map: Attribute.optional(Attribute.map(Attribute.object(inner)))
    }
    const create = () => ({
      id: "1",
      url: "https://a/1",
      pair: ["a", "b"],
      list: [part],
      set: [part],
      map: { k: part }
    })
    const part = { name: "n", url: "https://a/2" }
    const provider = Provider.make("lab", {
      resources: [Memory.resource("site", fields, { create, read: create }).resource]
    })
    const source = `${namespace}/lab`
    await using workspace = await Workspace.make({ cli, providers: {} })
    workspace.write(
      JSON.stringify({ terraform: { required_providers: { lab: { source } } } }),
      "required_providers.tf.json"
    )
    const counts = {
      pair: "length(lab_site.it.pair)",
      top: 'startswith(lab_site.it.url, "https://") ? 1 : 0',
      list: "lab_site.it.list[0].url != null ? 1 : 0",
      set: "[for one in lab_site.it.set : one.url != null ? 1 : 0][0]",
      map: "lab_site.it.map.k.url != null ? 1 : 0"
    }
    workspace.write(
      [
        'resource "lab_site" "it" {\nlist { name = "n" }\nset { name = "n" }\nmap = { k = { name = "n" } }\n}',
        ...Object.entries(counts).map(([name, count]) => `resource "terraform_data" "${name}" { count = ${count} }`)
      ].join("\n")
    )
    const result = await Attached.during(source, launch(provider), (TF_REATTACH_PROVIDERS) =>
      workspace.apply({ env: { TF_REATTACH_PROVIDERS } })
    )
    expect(result.diagnostics).toEqual([])
    expect(Object.keys(workspace.state()).filter((address) => address.startsWith("terraform_data"))).toHaveLength(6)
  })
})
