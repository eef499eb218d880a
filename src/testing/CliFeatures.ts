/** Says so when the CLI lacks what a test uses, since its own error would be about a block that the test never wrote. */
import * as CliCommand from "./CliCommand.ts"
import * as Config from "./Config.ts"
import type { Workspace } from "./Workspace.ts"

/** The first 1.x that has each. OpenTofu 1.12 has no lists or actions, and a later one is left to answer for itself. */
const since = {
  "provider functions": { Terraform: 8, OpenTofu: 7 },
  "moves between types": { Terraform: 8, OpenTofu: 10 },
  "ephemeral resources": { Terraform: 10, OpenTofu: 11 },
  "import by identity": { Terraform: 12, OpenTofu: 12 },
  "list resources": { Terraform: 14, OpenTofu: 13 },
  actions: { Terraform: 14, OpenTofu: 13 }
} as const

export type Feature = keyof typeof since

export const usedBy = ({ resources = {}, import: imports = {}, moved = {} }: Config.Config): ReadonlyArray<Feature> => [
  ...(Object.keys(resources).some(Config.isEphemeral) ? (["ephemeral resources"] as const) : []),
  ...(Object.values(imports).some(Config.isRecord) ? (["import by identity"] as const) : []),
  ...(Object.entries(moved).some(([from, to]) => Config.typeOf(from) !== Config.typeOf(to))
    ? (["moves between types"] as const)
    : [])
]

/** What `version` printed, by the CLI's path. */
const versions = new Map<string, string>()

/** Throws for the first of these that `cli` lacks. One whose version cannot be read is taken to have all. */
export const demand = async (workspace: Workspace, cli: string, features: ReadonlyArray<Feature>): Promise<void> => {
  if (features.length === 0) return
  if (!versions.has(cli)) {
    const result = await workspace.run(["version"])
    CliCommand.diagnostics(result)
    versions.set(cli, result.output)
  }
  const [release, name, minor] = /^(Terraform|OpenTofu) v1\.(\d+)\S*/m.exec(versions.get(cli) ?? "") ?? []
  if (name !== "Terraform" && name !== "OpenTofu") return
  const lacking = features.find((feature) => Number(minor) < since[feature][name])
  if (lacking)
    throw new Error(
      `${release} has no ${lacking}. Give cli Terraform 1.${since[lacking].Terraform} or later, or leave cli out to run in process.`
    )
}
