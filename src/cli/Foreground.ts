/** Runs the user's own command, which keeps the terminal, Ctrl-C and the exit code. */
import { spawn } from "node:child_process"
import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { constants, tmpdir } from "node:os"
import { join } from "node:path"

export type Command = readonly [program: string, ...args: Array<string>]

/** The folder of the root module that the CLI will work in. */
export const rootOf = (command: Command): string =>
  command.find((word) => word.startsWith("-chdir="))?.slice("-chdir=".length) ?? "."

const codeOf = (signal: NodeJS.Signals): number => 128 + constants.signals[signal]

const early = (signal: NodeJS.Signals): never => process.exit(codeOf(signal))

/** A folder that goes when this process ends. Only its owner can read it, which matters for the CLI's tokens. */
export const temporaryFolder = (prefix: string): string => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)))
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  process.on("SIGINT", early).on("SIGTERM", early)
  return folder
}

/** Gives the exit code as a shell would. `release` is called at a signal, and at the end. */
export const run = (
  [program, ...args]: Command,
  env: NodeJS.ProcessEnv,
  release: () => void = () => {}
): Promise<number> =>
  new Promise((done, fail) => {
    const child = spawn(program, args, { stdio: "inherit", env })
    // Ctrl-C reaches the CLI by itself. A second one would make it exit without saving its state.
    process.on("SIGINT", release)
    for (const signal of ["SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        child.kill(signal)
        release()
      })
    }
    process.off("SIGINT", early).off("SIGTERM", early)
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      fail(new Error(`Cannot run ${program} (${code}). After --, give terraform or tofu, on PATH or by its path.`))
    )
    child.on("exit", (code, signal) => {
      release()
      done(signal === null ? (code ?? 1) : codeOf(signal))
    })
  })
