/** One command of a real CLI, with the provider under test attached or an executable in its place. */
import { join } from "node:path"
import { quote } from "../model/diagnostic/Prose.ts"
import * as Attached from "./Attached.ts"
import type { Result } from "./CliOutput.ts"
import { type Diagnostic, distinct, failed, type Setup, sourceOf } from "./Engine.ts"
import * as Hcl from "./Hcl.ts"
import type { Workspace } from "./Workspace.ts"

const writeSource = (workspace: Workspace, { provider }: Setup): void =>
  workspace.write(
    JSON.stringify({ terraform: { required_providers: { [provider.name]: { source: sourceOf(provider) } } } }),
    "required_providers.tf.json"
  )

/** Writes the configuration. A `stamp` that differs from the last makes each `later` value unknown again. */
export const write = (workspace: Workspace, { provider, config }: Setup, stamp = ""): void => {
  const { text, later } = Hcl.render(provider, config)
  const carriers = Array.from(
    later,
    ([name, values]) =>
      `resource "terraform_data" "${name}" {\ninput = [${[...values, stamp].map(quote).join(",\n")}]\n}\n`
  )
  workspace.write(text)
  workspace.write(carriers.join("\n"), "later.tf")
}

export const run = async (workspace: Workspace, setup: Setup, args: ReadonlyArray<string>): Promise<Result> => {
  const { provider, config, launch, env = {} } = setup
  await workspace.install(config.executable === undefined ? {} : { [provider.name]: config.executable })
  if (config.executable !== undefined) {
    // An executable has its variables from the CLI, which must not take any of them for its own.
    const passed = Object.entries(env).filter(([name]) => !name.startsWith("TF_"))
    return workspace.run(args, { env: { ...Object.fromEntries(passed), HOME: join(workspace.directory, "home") } })
  }
  writeSource(workspace, setup)
  return Attached.during(sourceOf(provider), launch, (TF_REATTACH_PROVIDERS) =>
    workspace.run(args, { env: { TF_REATTACH_PROVIDERS } })
  )
}

/** The CLI's diagnostics. Throws if it failed without giving an error. */
export const diagnostics = ({ code, diagnostics: given, output }: Result): ReadonlyArray<Diagnostic> => {
  if (code !== 0 && !failed(given)) throw new Error(`The CLI ended with code ${code}:\n${output}`)
  return distinct(given.map(({ severity, summary, detail, address }) => ({ severity, summary, detail, address })))
}
