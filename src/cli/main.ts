#!/usr/bin/env node
/** The `plansafe` command: its subcommands, their flags and its exit codes. */
import { createRequire } from "node:module"
import { type Command, InvalidArgumentError, Option } from "commander"
import * as CommandLine from "../server/command/CommandLine.ts"
import type * as Explain from "../server/command/Explain.ts"
import type * as Gates from "../server/command/Gates.ts"
import type * as Dev from "./Dev.ts"
import type * as Docs from "./Docs.ts"
import type * as Foreground from "./Foreground.ts"
import type * as Gather from "./Gather.ts"
import type * as Generate from "./Generate.ts"
import type * as Guarded from "./Guarded.ts"
import type * as Init from "./Init.ts"
import type * as Package from "./Package.ts"
import type * as Run from "./Run.ts"
import type * as Stages from "./Stages.ts"

const { version } = createRequire(import.meta.url)("plansafe/package.json") as { readonly version: string }

const port = (text: string): number => {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("A port is from 0 to 65535.")
  return Number(text)
}

const program = CommandLine.program(
  "plansafe",
  "Tools for Terraform and OpenTofu providers that are written with plansafe.",
  version
)

// Each command's module is imported only when it runs.
program
  .command("init")
  .description("Write a working provider, with a test and a configuration to try. No file of yours is overwritten.")
  .argument("<DIR>", "the project's folder, which is made if need be")
  .option("--name <NAME>", "the provider's name (default: the folder's, without terraform-provider-)")
  .option("--wrapped <PATH>", "a released provider's executable: write a wrapper of it, from its schema")
  .addOption(
    new Option("--from <STABLE>", "the API's description, a file or a folder: generate its resources").conflicts(
      "wrapped"
    )
  )
  .option("--beta <BETA>", "with --from, the beta API's description: gate what only that has")
  .option("--type <NAME>", "with --from, a type to generate (repeatable; default: all)", CommandLine.collect)
  .action(async (directory: string, options: Init.Options, command: Command) =>
    (await import("./Init.ts")).run(directory, options, CommandLine.misused(command))
  )

program
  .command("generate")
  .description("Write the folder generated again, from the descriptions and corrections in corrections.ts.")
  .argument("[DIR]", "the folder of a project from init --from (default: this one)")
  .option("--check", "write nothing, and fail if a file is stale")
  .action(async (directory: string | undefined, options: Generate.Options, command: Command) =>
    (await import("./Generate.ts")).run(directory, options, CommandLine.misused(command))
  )

program
  .command("run")
  .description("Run a Terraform or OpenTofu command with the installed Go providers wrapped, and exit as it does.")
  .usage("[options] -- <COMMAND...>")
  .argument("<COMMAND...>", "the CLI and its arguments, such as: terraform apply")
  .option("--wrapper <ENTRY>", "a wrapper of your own, for the provider of its name (repeatable)", CommandLine.collect)
  .option("--bare <PROVIDER>", "a provider to leave unwrapped, such as helm (repeatable)", CommandLine.collect)
  .showHelpAfterError("The CLI goes after --, as in: plansafe run -- terraform apply. Add --help for more.")
  .action(async (command: Foreground.Command, options: Run.Options) => (await import("./Run.ts")).run(command, options))

program
  .command("guarded")
  .description("List the objects in a state, each with the target that it is guarded to.")
  .argument("[STATE]", "a state file, or - for the output of `state pull` on standard input", "terraform.tfstate")
  .option("--json", "print JSON in place of a table")
  .action(async (state: string, options: Guarded.Options) => (await import("./Guarded.ts")).run(state, options))

program
  .command("dev")
  .description("Run a Terraform or OpenTofu command against the provider's sources, and exit as it does.")
  .usage("[options] <ENTRY> -- <COMMAND...>")
  .argument("<ENTRY>", "the module whose default export is the provider")
  .argument("<COMMAND...>", "the CLI and its arguments, such as: terraform plan")
  .option("--wrapped <PATH>", "for a provider from Provider.wrap, the released provider's executable")
  .option("--inspect", "wait for a debugger each time that the provider is about to be configured")
  .addOption(
    new Option("--inspect-port <PORT>", "the debugger's port on 127.0.0.1")
      .argParser(port)
      .default(9229)
      .implies({ inspect: true })
  )
  .showHelpAfterError("The CLI goes after --, as in: plansafe dev provider.ts -- terraform plan. Add --help for more.")
  .action(async (entry: string, command: Foreground.Command, options: Dev.Options) =>
    (await import("./Dev.ts")).run(entry, command, options)
  )

program
  .command("build")
  .description("Bundle a provider into one executable, DIR/terraform-provider-NAME, and print its path.")
  .argument("<ENTRY>", "the module whose default export is the provider")
  .requiredOption("--out <DIR>", "the folder to write to")
  .option("--wrapped <PATH>", "for a provider from Provider.wrap, the released provider's executable to carry")
  .action(async (entry: string, options: { out: string; wrapped?: string }) =>
    (await import("./Build.ts")).run(entry, options)
  )

program
  .command("package")
  .description(
    "Write a release with its own runtime: zips, checksums, the manifest and a filesystem mirror, DIR/mirror."
  )
  .argument("<ENTRY>", "the module whose default export is the provider")
  .requiredOption("--out <DIR>", "the folder to write to")
  .option("--release <X.Y.Z>", "the provider's version (default: the one in the nearest package.json)")
  .option("--source <ADDRESS>", "the provider's address in the mirror (default: terraform.local/local/NAME)")
  .option("--platform <OS_ARCH>", "a platform to package, or all (repeatable; default: this one)", CommandLine.collect)
  .option("--no-aot", "compile this platform to bytecode too, and not ahead of time, which Bun calls experimental")
  .option(
    "--allow-unbundled <PACKAGE>",
    "a package whose native addon or computed import is never used (repeatable)",
    CommandLine.collect
  )
  .option(
    "--wrapped <[os_arch=]PATH>",
    "for a provider from Provider.wrap, the released provider to carry, one for each platform (repeatable)",
    CommandLine.collect
  )
  .action(async (entry: string, options: Package.Options, command: Command) =>
    (await import("./Package.ts")).run(entry, options, CommandLine.misused(command))
  )

program
  .command("gather")
  .description("Join what package wrote on several machines into one release, with its checksums and its mirror.")
  .argument("<FROM...>", "folders that hold the zips and the manifest, at any depth")
  .requiredOption("--out <DIR>", "the folder to write to")
  .option("--source <ADDRESS>", "the provider's address in the mirror (default: terraform.local/local/NAME)")
  .action(async (folders: ReadonlyArray<string>, options: Gather.Options, command: Command) =>
    (await import("./Gather.ts")).run(folders, options, CommandLine.misused(command))
  )

program
  .command("docs")
  .description("Write the provider's pages in the Terraform Registry's layout.")
  .argument("<ENTRY>", "the module whose default export is the provider")
  .requiredOption("--out <DIR>", "the folder of the pages, usually docs")
  .option("--check", "write nothing, and fail if a page is stale")
  .action(async (entry: string, options: Docs.Options) => (await import("./Docs.ts")).run(entry, options))

CommandLine.addExplain(program)
  .argument("<ENTRY>", "the module whose default export is the provider")
  .action(async (entry: string, options: Explain.Options, command: Command) =>
    (await import("./ExplainEntry.ts")).run(entry, options, CommandLine.misused(command))
  )

CommandLine.addGates(program)
  .argument("<ENTRY>", "the module whose default export is the provider")
  .action(async (entry: string, options: Gates.Options) => {
    const { provider, internals } = await (await import("./Entry.ts")).load(entry)
    internals.gates(provider, options)
  })

program
  .command("stages")
  .description("List what an API has only in beta, from OpenAPI, CRDs, Discovery or CSDL, or check a provider's gates.")
  .argument("<STABLE>", "the stable API's description: a file or a folder")
  .argument("[BETA]", "the beta API's (default: STABLE with what it marks as a preview)")
  .option("--type <NAME>", "only this type, and the paths that are reachable from it")
  .option("--check <ENTRY>", "fail if this provider lacks a gate, or declares what neither version has")
  .option("--except <FILE>", "for --check, a YAML or JSON file with the reason for each finding that is to pass")
  .option("--json", "print JSON")
  .action(async (stable: string, beta: string | undefined, options: Stages.Options, command: Command) =>
    (await import("./Stages.ts")).run(stable, beta, options, CommandLine.misused(command))
  )

await CommandLine.exitAfter(() => program.parseAsync())
