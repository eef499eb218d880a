import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Host, Provider } from "plansafe"
import aws from "plansafe/config-schemas/aws"
import azuread from "plansafe/config-schemas/azuread"
import helm from "plansafe/config-schemas/helm"
import kubernetes from "plansafe/config-schemas/kubernetes"
import mysql from "plansafe/config-schemas/mysql"
import postgresql from "plansafe/config-schemas/postgresql"
import vault from "plansafe/config-schemas/vault"
import { expect, test } from "vitest"
import { type BlockJson, toBlock } from "../../scripts/conformance/SchemaJson.ts"
import * as Wire from "../../src/model/schema/Wire.ts"
import { root, scratch } from "../support/Build.ts"
import { schemasOf } from "../support/Schemas.ts"
import { withShared } from "../support/Shared.ts"

const configs = { aws, azuread, helm, kubernetes, mysql, postgresql, vault }
const folder = join(root, "config-schemas")

test("each declaration has a JSON Schema that is up to date", () => {
  expect(
    readdirSync(folder)
      .filter((name) => name.includes("."))
      .sort()
  ).toEqual(Object.keys(configs).flatMap((name) => [`${name}.json`, `${name}.ts`]))
  for (const [name, config] of Object.entries(configs)) {
    const committed = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"))
    expect(committed, `${name}.json is stale: run \`npm run config-schemas\``).toEqual(config.jsonSchema(name))
  }
})

test.each([
  [{ config_paths: ["a"] }, { KUBE_CONFIG_PATH: "b" }, { _tag: "kubeconfigs", config_paths: ["a"] }],
  [{}, { KUBE_CONFIG_PATHS: "a:b", KUBE_CTX: "c" }, { config_paths: ["a", "b"], config_context: "c" }],
  [{ token: "t" }, { KUBE_CONFIG_PATH: "b", KUBE_USER: "u" }, { _tag: "token" }],
  [{ username: "u" }, { KUBE_PASSWORD: "p", KUBE_TOKEN: "t" }, { _tag: "basic" }],
  [{ exec: { api_version: "v", command: "c" } }, { KUBE_TOKEN: "t" }, { _tag: "exec_plugin" }]
])("kubernetes signs in with %j before %j", async (block, env, auth) => {
  const configured = await kubernetes
    .configure(block)
    .pipe(
      Effect.provideService(Host.Environment, env),
      Effect.provideService(Host.WorkingDirectory, scratch()),
      Effect.runPromise
    )
  expect(await Effect.runPromise(configured.values("auth"))).toMatchObject({ auth })
})

withShared("the released provider blocks", (shared) => {
  test.each(["azuread", "kubernetes"] as const)("%s offers every name and type", async (name) => {
    const config = configs[name]
    type Printed = { provider_schemas: Record<string, { provider: { block: BlockJson } }> }
    const [released] = Object.values(shared.json<Printed>(`provider-schemas/blocks/${name}.json`).provider_schemas)
    const [ours] = await schemasOf(Provider.make(name, { config }))
    const types = (block?: Wire.Block) => {
      const type = block && Wire.impliedType(block)
      return type?.kind === "object" ? type.attributes : expect.fail("There is no block.")
    }
    const theirs = released && toBlock(released.provider.block)
    expect(types(theirs).size).toBeGreaterThan(15)
    for (const [setting, type] of types(theirs)) expect(types(ours).get(setting), setting).toEqual(type)
    expect([...(ours?.blocks.keys() ?? [])]).toEqual([...(theirs?.blocks.keys() ?? [])])
  })
})
