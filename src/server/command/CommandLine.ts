/**
 * What `plansafe` and a provider's own executable have in common as programs: the flags of the commands that both
 * have, how a mistake is reported, and the exit codes.
 */
import { Command, CommanderError } from "commander"

/** Commander quotes a word that it does not know, which may be `name=value` or the rest of a value with a space. */
const withoutValues = (message: string): string =>
  message.replace(/(unknown (?:option|command)) '(.*)'/s, (_, what: string, word: string) => {
    const name = /^(--)?[a-z][a-z-]*(?==|$)/.exec(word)?.[0]
    return name === undefined ? what : `${what} '${name}'`
  })

/** For an option that may be repeated. */
export const collect = (value: string, earlier: ReadonlyArray<string> = []): ReadonlyArray<string> => [
  ...earlier,
  value
]

export const program = (name: string, description: string, version: string): Command =>
  new Command(name)
    .description(description)
    .version(version)
    .showHelpAfterError("Add --help to see the usage.")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(withoutValues(message)) })
    .exitOverride()

/** Reports a mistake in the command line. */
export type Misused = (problem: string) => never

export const misused =
  (command: Command): Misused =>
  (problem) =>
    command.error(`error: ${problem}`)

export const addExplain = (parent: Command): Command =>
  parent
    .command("explain")
    .description("Show every setting with its origin, and every gate with its reason, as seen from this directory.")
    .option("--json", "print JSON in place of a table")
    .option("--set <name=value>", "a setting of the provider block, with dots for nested names (repeatable)", collect)
    .option("--unknown <name>", "a setting of the provider block that is not known until apply (repeatable)", collect)

export const addGates = (parent: Command): Command =>
  parent
    .command("gates")
    .description("List every gated type, path and value, with the settings that open and close its gate.")
    .option("--json", "print JSON in place of a table")

/** Does the work, and ends the process: with 0, with 1 for a failure, or with 2 for a mistake in the command line. */
export const exitAfter = async (work: () => Promise<unknown>): Promise<void> => {
  // A provider's module may throw from a callback, or leave a rejection.
  const escaped = new Promise<never>((_, reject) => process.on("uncaughtException", reject))
  const exitCode = await Promise.race([work(), escaped]).then(
    () => Number(process.exitCode ?? 0),
    (error) => {
      // Commander has printed the help, the version or the usage error.
      if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
      process.stderr.write(`error: ${error instanceof Error ? error.message : error}\n`)
      return 1
    }
  )
  // A provider's module may have left a timer or a socket open.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)))
}
