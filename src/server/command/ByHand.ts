/** A provider's executable when a person runs it with arguments. A launch by the CLI never loads this. */
import { libraryVersion } from "../../config/Release.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as CommandLine from "./CommandLine.ts"
import * as Explain from "./Explain.ts"
import * as Gates from "./Gates.ts"
import { quietly } from "./Quietly.ts"

/** Answers `args`, and ends the process. */
export const run = (
  load: () => Promise<Provider>,
  version: string | undefined,
  args: ReadonlyArray<string>,
  more?: string
): Promise<void> =>
  CommandLine.exitAfter(async () => {
    const provider = await quietly(load)
    const name = `terraform-provider-${provider.name}`
    const program = CommandLine.program(
      name,
      "A provider for Terraform and OpenTofu, which launch it themselves. These commands are for you to run.",
      `${name} ${version ?? "unversioned"} (plansafe ${libraryVersion})${more ? `\n${more}` : ""}`
    )
    CommandLine.addExplain(program).action((options: Explain.Options, command) =>
      Explain.run(provider, options, CommandLine.misused(command))
    )
    CommandLine.addGates(program).action((options: Gates.Options) => Gates.run(provider, options))
    await program.parseAsync(args, { from: "user" })
  })
