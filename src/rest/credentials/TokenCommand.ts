/** Gets a token from a program. Whoever wrote the checkout must not be able to choose that program, since a plan runs it. */
import { execFile } from "node:child_process"
import { parse } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { BuiltFrom } from "../../config/Client.ts"
import { Environment, WorkingDirectory } from "../../config/Host.ts"
import * as Resolver from "../../config/Resolver.ts"
import type { Setting } from "../../model/schema/References.ts"
import * as Fault from "../client/Fault.ts"
import type { Wire } from "../client/OneRequest.ts"
import * as Json from "../Json.ts"
import type { Command } from "./CredentialSource.ts"
import * as Granted from "./Granted.ts"

const limitSeconds = 120

type Line = ReadonlyArray<string>

const fromSetting = ({ name }: Setting<unknown>): Effect.Effect<Line, Error> =>
  Effect.gen(function* () {
    const refuse = (why: string) => Effect.fail(new Error(`The command in ${name} was not run: ${why}`))
    const outcome = (yield* BuiltFrom)?.setting(name)
    if (!outcome) return yield* refuse("only a client from config.client can read that setting.")
    const origin = Resolver.givenBy(outcome)
    if (origin?.fromCheckout) {
      const wayOut = "Give it in the provider block, an environment variable or a file in your home folder."
      return yield* refuse(`it comes from ${origin.description}, which whoever wrote this checkout controls. ${wayOut}`)
    }
    const line = Resolver.revealed(outcome)
    return Array.isArray(line) && line[0] ? line : yield* refuse("it must be a list of a program and its arguments.")
  })

const unsplit =
  ". The program and each argument must be elements of their own. In a variable, write them as a list, such as " +
  '["cat", "/path"]'

interface Ending {
  readonly problem: string | undefined
  readonly stdout: string
  readonly stderr: string
}

const run = ([program = "", ...args]: Line, cwd: string, env: NodeJS.ProcessEnv): Effect.Effect<Ending> =>
  Effect.callback((resume, signal) => {
    const child = execFile(
      program,
      args,
      { cwd, env, signal, timeout: limitSeconds * 1000 },
      (error, stdout, stderr) => {
        const how =
          error?.code === "ENOENT"
            ? `was not found on the PATH${/\s/.test(program) ? unsplit : ""}`
            : error?.killed
              ? `gave no token within ${limitSeconds} s`
              : `failed (${typeof error?.code === "number" ? `exit code ${error.code}` : (error?.code ?? error?.signal)})`
        resume(Effect.succeed({ problem: error ? how : undefined, stdout, stderr }))
      }
    )
    // A program that would ask a question gets no answer, and ends.
    child.stdin?.end()
  })

export const prepare = (
  { line: given, advice, otherwise }: Command,
  wire: Wire
): Effect.Effect<Effect.Effect<Granted.Granted, Fault.Fault>, Error> =>
  Effect.gen(function* () {
    const isOperators = "name" in given
    const line = isOperators ? yield* fromSetting(given) : given
    const [env, folder] = [yield* Environment, yield* WorkingDirectory]
    // Windows, and a PATH with "." in it, look in the working directory, where the checkout could put its own program.
    const cwd = isOperators ? folder : parse(folder).root
    const name = isOperators ? `The command in ${given.name}` : `The command ${line[0]}`
    return Effect.gen(function* () {
      const asked = yield* Clock.currentTimeMillis
      const first = yield* run(line, cwd, env)
      const second = first.problem && otherwise?.when.test(first.stderr) ? otherwise : undefined
      const { stdout, stderr, ...ending } = second ? yield* run([line[0] ?? "", ...second.args], cwd, env) : first
      const output = stdout.trim()
      const printed = output.startsWith("{") ? Json.parse(output) : output
      const granted = Granted.read(printed, asked)
      const [other] =
        Object.entries(second?.expecting ?? {}).find(
          ([key, text]) => String(Object(printed)[key]).toLowerCase() !== text.toLowerCase()
        ) ?? []
      const problem = ending.problem ?? (other && `gave a token for another ${other}`)
      if (granted && !problem) return granted
      if (granted) wire.conceal(granted.text)
      // What it printed may be a token in a form that we do not know, so only its errors are shown.
      const said = Fault.quote(wire, stderr)
      const what = `${name} ${problem ?? "printed no token"}${said ? `: ${said}` : "."}`
      return yield* Effect.fail(Fault.final(advice ? `${what}\n\n${advice}` : what))
    })
  })
