/** The files of a new project that wraps a released provider. Of the child, they hold only what its provider schema says. */
import { basename, isAbsolute, relative, sep } from "node:path"
import type { Inspected } from "../Inspect.ts"
import * as Ready from "../run/Ready.ts"
import * as Shell from "../Shell.ts"
import * as DeclarationText from "./DeclarationText.ts"
import * as Workflow from "./Workflow.ts"

/** From a file such as `terraform-provider-acme_v1.2.3_x5`, or else from the start of its types' names. */
export const nameOf = ({ path, schema }: Inspected): string | undefined =>
  /^terraform-provider-([^_.]+)/.exec(basename(path))?.[1] ??
  [...schema.names("resources"), ...schema.names("dataSources")].sort()[0]?.split("_")[0]

/** A file in a mirror, or under `.terraform/providers`, lies in HOST/NAMESPACE/NAME/VERSION/OS_ARCH. */
const releaseOf = (path: string): { readonly address?: string | undefined; readonly version?: string | undefined } => ({
  version: /_v(\d+\.\d+\.\d+)(_|\.exe$|$)/.exec(basename(path))?.[1],
  .../\/(?<address>[a-z\d-]+(\.[a-z\d-]+)+(\/[a-z\d-]+){2})\/(?<version>\d+\.\d+\.\d+)\/[a-z]+_[a-z\d]+\/[^/]+$/.exec(
    path.replaceAll(sep, "/")
  )?.groups
})

const provider = (name: string, prefix: string, settings: string): string => {
  const uses = (module: string): boolean => settings.replace(/"(\\.|[^"\\])*"/g, "").includes(`${module}.`)
  const files = `Source.files("${name}")`
  const hasSettings = uses("Attribute")
  const sources = hasSettings
    ? `    // Add ${files} once each setting has its variables. Before that, a file would outrank them.\n    sources: [Source.dotenv()]`
    : `    sources: [Source.dotenv(), ${files}]`
  const target = hasSettings
    ? ",\n  // Nothing builds until a setting has `target: true`. If this provider's objects live on no server, remove this line.\n  requireTarget: true"
    : ""
  const imported = [...["Attribute", "Block"].filter(uses), "Provider", "ProviderConfig", "Source"]
  return `${uses("Schema") ? 'import * as Schema from "effect/Schema"\n' : ""}import { ${imported.join(", ")} } from "plansafe"

// The settings of the released provider, the child, with its descriptions. A schema does not tell the following, so take
// it from the child's documentation:
//
// - Give each setting the child's own variables, as in \`env: "${prefix}_HOST"\`. Until then they do not work in .env.
// - Put \`target: true\` on each setting that says where objects live. Make the server's Attribute.required, or the child
//   may fall back to localhost.
// - Settings that look like secrets have \`sensitive: true\`. Add it to any other.
const config = ProviderConfig.make(
${settings.replace(/^/gm, "  ")},
  {
${sources}
    // List the ways to sign in, and the child gets the settings of the chosen one alone:
    // alternatives: { auth: { token: { needs: ["token"] }, password: { needs: ["username", "password"] } } }
  }
)

// A gate needs a setting of your own above, which operators give in a variable or a file:
//   use_beta: Attribute.optional(Schema.Boolean, { env: "${prefix}_USE_BETA" })
// const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

export default Provider.wrap("${name}", {
  config${target}
  // gated: [{ gate: beta, only: ["TYPE", "data.TYPE"] }],
  // A resource of your own stands beside the child's, or replaces the one with its name:
  // resources: []
})
`
}

const fromReady = (name: string): string => `import { Provider } from "plansafe"
import { wrapping } from "plansafe/config-schemas/wrappers/${name}"

// The ready wrapper has the settings, the secrets and the target. To change those, give a \`config\` of your own, made from
// the \`fields\` and \`options\` of plansafe/config-schemas/${name}.
export default Provider.wrap("${name}", {
  ...wrapping
  // A resource of your own stands beside the child's, or replaces the one with its name:
  // resources: []
})
`

/** Whether the child is a provider that has a ready wrapper, in a release that this fits. */
const isReady = async (child: Inspected, name: string, address: string | undefined): Promise<boolean> => {
  if (name !== nameOf(child) || !(address ? Ready.covers(address) : Ready.names.includes(name))) return false
  const { provider, internals } = await (await import("../Entry.ts")).load(Ready.entry(name))
  return internals.misfits(provider, child.schema, child.identities).length === 0
}

const mainTf = (name: string, address: string | undefined): string => `terraform {
  required_providers {
    ${name} = {
      source = "${address ?? `hashicorp/${name}`}"${address ? "" : " # a guess: write the released provider's own address"}
    }
  }
}

provider "${name}" {}
`

const readme = (name: string): string => `# terraform-provider-${name}

A wrapper of the released provider \`${name}\`, written with plansafe. Start with the comments in \`provider.ts\`.

| Command | Does |
| --- | --- |
| \`npm test\` | Checks the types, and checks the declaration against the released provider's schema |
| \`npm run dev -- terraform plan\` | Runs a CLI command against these sources |
| \`npx plansafe explain provider.ts\` | Shows each setting and where it came from |
| \`npm run build\` | Writes \`dist/terraform-provider-${name}\`, which needs Node, and the released provider beside it |
| \`npm run package\` | Writes a release for this machine, which needs no Node, to \`release/\` |

The scripts in \`package.json\` name the released provider's executable after \`--wrapped\`. It keeps its own licence,
which also covers the descriptions in \`provider.ts\`. Read that before you pass on a build.

A tag such as \`v1.2.3\` publishes a release: see \`${Workflow.path}\`.

The manual is \`node_modules/plansafe/docs/wrapping.md\`.
`

export interface Project {
  readonly files: ReadonlyMap<string, string>
  readonly scripts: Readonly<Record<string, string>>
  readonly leftOut: ReadonlyArray<string>
}

/** `given` is the child's path as the author typed it. A relative one stays relative, now to `folder`. */
export const make = async (
  child: Inspected,
  given: string,
  folder: string,
  name: string,
  prefix: string
): Promise<Project> => {
  const { code, leftOut } = DeclarationText.write(child.schema.provider().block)
  const { address, version } = releaseOf(child.path)
  const ready = await isReady(child, name, address)
  const fromFolder = relative(folder, child.path).replaceAll(sep, "/")
  const path = isAbsolute(given) ? child.path : fromFolder.startsWith("../") ? fromFolder : `./${fromFolder}`
  const wrapped = `--wrapped ${Shell.quote(path)}`
  const release = `${address ? ` --source ${address}` : ""}${version ? ` --release ${version}` : ""}`
  return {
    leftOut: ready ? [] : leftOut,
    files: new Map([
      ["provider.ts", ready ? fromReady(name) : provider(name, prefix, code)],
      ["main.tf", mainTf(name, address)],
      ["README.md", readme(name)],
      [Workflow.path, Workflow.ofWrapper(name, address, version)]
    ]),
    scripts: {
      test: `tsc && plansafe build provider.ts ${wrapped} --out dist`,
      check: "tsc",
      dev: `plansafe dev provider.ts ${wrapped} --`,
      build: `plansafe build provider.ts ${wrapped} --out dist`,
      package: `plansafe package provider.ts ${wrapped}${release} --out release`
    }
  }
}
