/** Runs the vault provider under a real CLI or as a session in process, and reads what its service was sent. */
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Host } from "plansafe"
import { onTestFinished } from "vitest"
import type { Described } from "../../../src/kinds/runtime/Reply.ts"
import type * as Value from "../../../src/model/value/Value.ts"
import { launch } from "../../../src/provider/Launch.ts"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { built, scratch } from "../Build.ts"
import provider from "./provider.ts"

export const executable = () => built("test/support/vault/provider.ts")

export const journal = () => {
  const path = join(scratch(), "journal")
  writeFileSync(path, "")
  /** The lines since the last time. */
  const all = () => {
    const lines = readFileSync(path, "utf8").split("\n").filter(Boolean)
    writeFileSync(path, "")
    return lines
  }
  return { path, all, sent: () => all().filter((line) => line !== "disconnect") }
}

export const workspace = async (cli: string, env: Record<string, string> = {}) => {
  const service = journal()
  const made = await Workspace.make({
    cli,
    providers: { vault: await executable() },
    env: { VAULT_JOURNAL: service.path, ...env }
  })
  onTestFinished(async () => await made[Symbol.asyncDispose]())
  return Object.assign(made, service)
}

/** An object of this schema with these attributes, and null for the rest. */
export const object = ({ block }: Described, given: Record<string, Value.Value> = {}): Value.Value =>
  new Map([...block.attributes.keys(), ...block.blocks.keys()].map((name) => [name, given[name] ?? null]))

export const session = async (settings: Record<string, Value.Value> = {}) => {
  const service = journal()
  const launched = await Effect.runPromise(Effect.provideService(launch(provider), Host.Environment, {}))
  const config = object(launched.provider, { journal: service.path, ...settings })
  await Effect.runPromise(launched.configure({ config }))
  onTestFinished(() => Effect.runPromise(launched.close))
  return { ...launched, ...service }
}

export const said = ({
  diagnostics
}: {
  diagnostics: ReadonlyArray<{ severity: string; summary: string; detail?: string }>
}) => diagnostics.map(({ severity, summary, detail }) => `${severity}: ${summary}: ${detail}`).join("\n")
