/** An author's project with any number of types, one in each file. It uses only what every release has. */
import { copyFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "./Programs.ts"

const config = `import * as Schema from "effect/Schema"
import { Attribute, Network, ProviderConfig, Source } from "plansafe"
import { Rest } from "plansafe/http"

export const config = ProviderConfig.make(
  {
    endpoint: Attribute.optional(Network.endpoint, { env: "ACME_ENDPOINT", default: "http://127.0.0.1:1", target: true }),
    use_beta: Attribute.optional(Schema.Boolean, { env: "ACME_USE_BETA" })
  },
  { sources: [Source.dotenv(), Source.files("acme")] }
)
export const beta = config.gate("beta", { enable: "use_beta", default: "closed" })
export const client = config.client(["endpoint"], ({ endpoint }) =>
  Rest.client({ versions: { stable: endpoint + "/v1", beta: endpoint + "/beta" } })
)
`

/** Each has attributes of its own name, so the compiler cannot reuse one's types for the next. */
const type = (index: number, note: string): string => `import * as Schema from "effect/Schema"
import { Attribute, Block, Rule } from "plansafe"
import { Rest } from "plansafe/http"
import { beta, client } from "./config.ts"

export const type${index} = Rest.resource(
  "type${index}",
  {
    id: Attribute.computed(Schema.String),
    name: Attribute.required(Schema.String, { replace: true }),
    note: Attribute.optional(Schema.String, { default: "${note}" }),
    size${index}: Attribute.optional(Schema.Int, { rules: [Rule.range({ min: 1, max: 100 })] }),
    tags: Attribute.optional(Attribute.set(Schema.String)),
    password: Attribute.optional(Schema.String, { sensitive: true, unread: true }),
    cache: Block.single({
      max_age${index}: Attribute.optional(Schema.Int, { default: 60 }),
      edge_rules: Attribute.optional(Schema.Boolean, { gate: beta })
    }),
    rule: Block.list({ host${index}: Attribute.required(Schema.String), port: Attribute.required(Schema.Int) })
  },
  {
    client,
    path: "/type${index}/{id}",
    case: "camel",
    create: (input, _, usual) => usual({ ...input, size${index}: input.size${index} ?? input.rule.length })
  }
)
`

export const objects = 13

/** Changes the default that the plan shows for `note`. */
export const edit = (folder: string, note: string): void => writeFileSync(join(folder, "type0.ts"), type(0, note))

/** Its `main.tf` plans a few new objects, which needs no service. */
export const write = (folder: string, types: number): string => {
  const names = Array.from({ length: types }, (_, index) => `type${index}`)
  const files = {
    "package.json": '{ "type": "module" }',
    "config.ts": config,
    ...Object.fromEntries(names.map((name, index) => [`${name}.ts`, type(index, "")])),
    "provider.ts": `import { Provider } from "plansafe"
import { config } from "./config.ts"
${names.map((name) => `import { ${name} } from "./${name}.ts"`).join("\n")}

export default Provider.make("acme", { config, resources: [${names.join(", ")}] })
`,
    "main.tf": `resource "acme_type0" "one" {\n  count = ${objects}\n  name = "one-\${count.index}"\n}\n`
  }
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text)
  copyFileSync(join(root, "template/tsconfig.json"), join(folder, "tsconfig.json"))
  return folder
}
