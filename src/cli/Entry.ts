/** Loads the author's entry module into the command's own process, so that a command can look at the provider. */
import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import type { Provider } from "../provider/Provider.ts"
import { quietly } from "../server/command/Quietly.ts"
import * as Bundle from "./Bundle.ts"
import type * as Internals from "./Internals.ts"

export interface Loaded {
  readonly provider: Provider
  /** From the same bundle as the provider. Use these on it, never the command's own imports. */
  readonly internals: typeof Internals
}

export interface Bundled {
  readonly internals: typeof Internals
  load(): Promise<{ readonly default?: unknown }>
}

const source = `export * as internals from "${Bundle.internalsModule}"
export const load = () => import("${Bundle.entryModule}")`

const evaluate = async <Exports = Bundled>(script: string): Promise<Exports> => {
  const folder = await mkdtemp(join(tmpdir(), "plansafe-entry-"))
  try {
    const file = join(folder, "entry.mjs")
    await writeFile(file, script)
    return await import(pathToFileURL(file).href)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** Runs the bundled `entry`, whose default export is a provider. Throws an error that is worded for the author. */
export const run = async (entry: string, { internals, load }: Bundled): Promise<Loaded> => {
  const { default: provider } = await quietly(load).catch((error) => {
    throw new Error(`${entry} failed while it was loading: ${error instanceof Error ? error.message : error}`)
  })
  if (internals.isProvider(provider)) return { provider, internals }
  const problem = provider === undefined ? "has no default export" : "has a default export that is not a provider"
  throw new Error(`${entry} ${problem}. End it with: export default Provider.make(...)`)
}

/** The same, after bundling it. */
export const load = async (entry: string): Promise<Loaded> =>
  run(entry, await evaluate(await Bundle.make(entry, source, { standalone: false })))

/** The default export of a module of the author's that is no provider. */
export const defaultOf = async (file: string): Promise<unknown> => {
  const script = await Bundle.make(file, `export { default } from "${Bundle.entryModule}"`, { standalone: false })
  return (await evaluate<{ readonly default: unknown }>(script)).default
}
