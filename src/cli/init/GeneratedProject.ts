/** The files of a project from `init --from` that are the author's to edit, beside the generated ones. */
import { relative, sep } from "node:path"
import * as Schema from "effect/Schema"
import * as Network from "../../network/Network.ts"
import type { Description, Pair } from "../../stages/Description.ts"
import type { Holds } from "../../stages/generate/AttributeDraft.ts"
import { type Code, call, code, key, literal, print } from "../../stages/generate/Code.ts"
import * as Corrections from "../../stages/generate/Corrections.ts"
import * as Generation from "../../stages/generate/Generation.ts"
import type { Outline } from "../../stages/generate/Outline.ts"
import * as Shell from "../Shell.ts"
import * as Workflow from "./Workflow.ts"

export interface Plan {
  readonly name: string
  readonly prefix: string
  readonly folder: string
  readonly from: string
  readonly beta: string | undefined
  readonly chosen: ReadonlyArray<Generation.Chosen>
}

export interface Project {
  readonly generated: Generation.Generated
  readonly files: ReadonlyMap<string, string>
  readonly scripts: Readonly<Record<string, string>>
  /** The descriptions that lie outside its folder. */
  readonly outside: ReadonlyArray<string>
}

/** The settings that sign in, and the options of the client that use them. */
const signInOf = ({ signIn }: Description): readonly [ReadonlyArray<string>, object] => {
  if (!signIn) return [[], {}]
  if (signIn.scheme === "basic")
    return [["username", "password"], { credential: code("Credential.basic(username, password)") }]
  return [
    ["token"],
    signIn.scheme === "header" ? { headers: { [signIn.header]: code("token") } } : { credential: code("token") }
  ]
}

const isKubernetes = ({ format }: Description): boolean => format === "Kubernetes"

const configOf = (api: Description, { name, prefix }: Plan): string => {
  const setting = (name: string, mode: string, holds: string, description: string, more: object = {}) => ({
    [name]: call(`Attribute.${mode}`, code(holds), { description, env: `${prefix}_${name.toUpperCase()}`, ...more })
  })
  const origin = Schema.is(Network.endpoint)(api.origin) && !api.origin.includes("{") ? api.origin : undefined
  const [secrets, credential] = signInOf(api)
  const trust = "cluster_ca_certificate"
  const needed: Readonly<Record<string, Code>> = Object.assign(
    setting("endpoint", origin ? "optional" : "required", "Network.endpoint", "The service's origin.", {
      default: origin,
      target: true
    }),
    ...secrets.map((one) =>
      setting(one, "required", "Schema.String", `The ${one} to sign in with.`, {
        sensitive: one !== "username" || undefined
      })
    ),
    isKubernetes(api) && setting(trust, "optional", "Schema.String", "The cluster's CA certificate, in PEM.")
  )
  const settings = {
    ...needed,
    ...setting("use_beta", "optional", "Schema.Boolean", "Allows beta features."),
    ...setting("disable_beta", "optional", "Schema.Boolean", "Refuses beta features, whatever use_beta says.")
  }
  const client = call("Rest.client", {
    versions: code('versions(endpoint.replace(/\\/+$/, ""))'),
    ...credential,
    fetch: isKubernetes(api) ? call("Network.fetchTrusting", code(trust), trust) : undefined
  })
  return `import * as Schema from "effect/Schema"
import { Attribute, Network, ProviderConfig, Source } from "plansafe"
import { ${secrets.includes("password") ? "Credential, " : ""}Rest } from "plansafe/http"

export const config = ${call("ProviderConfig.make", settings, { sources: [code("Source.dotenv()"), call("Source.files", name)] }).text}

// What opens and closes the gates of the generated types.
export const consent = { enable: "use_beta", disable: "disable_beta", default: "closed" } as const

// The generated types call this with the base of each version that they use.
export const connect = <Version extends string>(versions: (origin: string) => Rest.Service<Version>["versions"]) =>
  config.client(${print(Object.keys(needed))}, ({ ${Object.keys(needed).join(", ")} }) =>
    ${client.text.replaceAll("\n", "\n    ")}
  )
`
}

const correctionsOf = ({ stable, beta }: Corrections.Corrections, { chosen }: Plan): string => {
  const types = chosen.map(
    ({ name, from, problem }) => `    ${problem ? "// " : ""}${key(name)}: ${print({ from })},\n`
  )
  return `import type { Corrections } from "./${Generation.folder}/schemas.ts"

// After a change here or in a description, run: npm run generate
export default {
  stable: ${literal(stable)},${beta === undefined ? "" : `\n  beta: ${literal(beta)},`}
  types: {
${types.join("")}  },
  // What the description leaves out or gets wrong, such as: Widget: { color: { default: "grey" } }
  schemas: {}
} satisfies Corrections
`
}

const providerOf = ({ name }: Plan): string => `import { Provider } from "plansafe"
import { config } from "./config.ts"
import { resources } from "./${Generation.folder}/index.ts"

export default Provider.make("${name}", { config, resources })
`

const sampleOf = (holds: Holds): unknown => {
  if (holds.kind === "oneOf")
    return Object.fromEntries(holds.fields.slice(0, 1).map((one) => [one.name, sampleOf(one.holds)]))
  if (holds.kind !== "object")
    return {
      list: [],
      set: [],
      map: {},
      Boolean: true,
      Int: 1,
      BigInt: 1,
      Number: 1,
      String: "example",
      json: "{}",
      Unknown: {}
    }[holds.kind]
  return Object.fromEntries(
    holds.fields.flatMap((one) => (one.mode === "required" ? [[one.name, sampleOf(one.holds)]] : []))
  )
}

const testOf = (api: Description, { name }: Plan, first: Outline | undefined): string => {
  const required = (first?.fields ?? []).filter(({ mode }) => mode === "required")
  const body = Object.fromEntries(required.map((one) => [one.name, call("later", sampleOf(one.holds))]))
  const secrets = signInOf(api)[0].map((one) => [one, "example"])
  const provider = { endpoint: "http://127.0.0.1:1", ...Object.fromEntries(secrets), use_beta: true }
  const address = `${name}_${first?.name}.first`
  const step = {
    provider,
    planOnly: true,
    ...(first && { resources: { [address]: body }, expect: { changes: { [address]: "create" } } })
  }
  return `import { test } from "node:test"
import { ${required.length > 0 ? "later, " : ""}Scenario } from "plansafe/testing"
import provider from "./provider.ts"

// In process, unless TEST_CLI is terraform or tofu. With TEST_EXECUTABLE too, the CLI runs that packaged provider.
const options = { cli: process.env.TEST_CLI, executable: process.env.TEST_EXECUTABLE }

// This sends nothing. To find what needs a correction, give it a test server and real values, and remove planOnly.
test("a new object is planned", () =>
  Scenario.run(provider, [${print(step).replaceAll("\n", "\n  ")}], options))
`
}

const mainOf = ({ name, prefix }: Plan): string => `terraform {
  required_providers {
    ${name} = {
      source = "terraform.local/local/${name}"
    }
  }
}

# Each setting in config.ts also has a variable, such as ${prefix}_ENDPOINT.
provider "${name}" {
  # use_beta = true
}

# npm run docs writes an example of each resource to docs/resources.
`

const readmeOf = ({ name }: Plan): string => `# terraform-provider-${name}

A provider for Terraform and OpenTofu, drafted by plansafe from its API's description. Try each resource against the
service, and put what the description left out in \`corrections.ts\`. \`node_modules/plansafe/docs/descriptions.md\` says how.

| File | Holds |
| --- | --- |
| \`corrections.ts\` | Where the descriptions are, the types to generate, and your corrections |
| \`config.ts\` | The settings, and how the client signs in |
| \`provider.ts\` | The provider. Add types of your own here |
| \`generated/\` | The resources and their gates. Commit it, and never edit it |

| Command | Does |
| --- | --- |
| \`npm run generate\` | Writes \`generated/\` again |
| \`npm run stages\` | Checks the gates against the descriptions |
| \`npm run check\` | Checks the types and the gates |
| \`npm test\` | Runs the scenarios |
| \`npm run dev -- terraform plan\` | Runs a CLI command against these sources |
`

export const make = (pair: Pair, plan: Plan): Project => {
  const [stable = "", beta] = [plan.from, plan.beta ?? []]
    .flat()
    .map((path) => relative(plan.folder, path).replaceAll(sep, "/") || ".")
  const types = Object.fromEntries(
    plan.chosen.flatMap(({ name, from, problem }) => (problem ? [] : [[name, { from }]]))
  )
  const corrections = { stable, ...(beta !== undefined && { beta }), types }
  const generated = Generation.make(pair, corrections, {})
  const descriptions = [stable, beta ?? []].flat()
  return {
    generated,
    files: new Map([
      ["provider.ts", providerOf(plan)],
      ["config.ts", configOf(pair.v1, plan)],
      [Corrections.file, correctionsOf(corrections, plan)],
      ["provider.test.ts", testOf(pair.v1, plan, generated.outlines[0])],
      ["main.tf", mainOf(plan)],
      ["README.md", readmeOf(plan)],
      [".github/workflows/check.yml", Workflow.ofChecks],
      ...generated.files
    ]),
    scripts: {
      check: "tsc && npm run stages",
      generate: "plansafe generate",
      stages: `plansafe stages ${descriptions.map((path) => Shell.quote(path.replace(/^-/, "./-"))).join(" ")} --check provider.ts`
    },
    outside: descriptions.filter((path) => path.split("/")[0] === "..")
  }
}
