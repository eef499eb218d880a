/** A working directory with files in it, as the resolver sees it. */
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Phases from "../../../src/config/Phases.ts"
import * as Resolver from "../../../src/config/Resolver.ts"
import { Host } from "../../../src/index.ts"
import * as Diagnostic from "../../../src/model/diagnostic/Diagnostic.ts"
import * as Field from "../../../src/model/schema/Field.ts"
import { scratch } from "../../support/Build.ts"
import provider from "./provider.ts"

export type Files = Readonly<Record<string, string | Uint8Array>>

export const folder = (files: Files): string => {
  const directory = scratch()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return directory
}

export const readIn = async (directory: string, env: Record<string, string> = {}) => {
  const { declaration } = provider
  const { setting, review } = await Phases.resolve(declaration, Field.blank(declaration.root.shape)).pipe(
    Effect.provideService(Host.Environment, { HOME: directory, ...env }),
    Effect.provideService(Host.WorkingDirectory, directory),
    Effect.provideService(Host.MachineDirectory, join(directory, "etc")),
    Effect.runPromise
  )
  const diagnostics = [...review.early, ...review.late]
  const given = [...declaration.root.shape.fields.keys()].map(setting).filter(Resolver.isGiven)
  return {
    values: Object.fromEntries(given.map((one) => [one.name, Resolver.revealed(one)])),
    origins: Object.fromEntries(given.map((one) => [one.name, one.answers[0]?.origin.label])),
    errors: diagnostics.filter(Diagnostic.isError).map(({ detail }) => detail),
    warnings: diagnostics.filter((one) => !Diagnostic.isError(one)).map(({ detail }) => detail),
    said: diagnostics.map(Diagnostic.format).join("\n")
  }
}

export const read = (files: Files, env?: Record<string, string>) => readIn(folder(files), env)
