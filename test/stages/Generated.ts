/** Projects from `init --from`, made and loaded in process. */
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Provider } from "plansafe"
import { vi } from "vitest"
import * as Generate from "../../src/cli/Generate.ts"
import * as Init from "../../src/cli/Init.ts"
import type { Corrections } from "../../src/stages/generate/Corrections.ts"
import { root, scratch } from "../support/Build.ts"

/** What a command prints. */
const printed = async (work: () => Promise<void> | void): Promise<string> => {
  const lines: Array<string> = []
  const spies = (["log", "error"] as const).map((one) =>
    vi.spyOn(console, one).mockImplementation((line) => lines.push(line))
  )
  try {
    await work()
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
  return lines.join("\n")
}

const misused = (problem: string): never => {
  throw new Error(problem)
}

export const init = async (name: string, options: Init.Options) => {
  const folder = scratch()
  const said = await printed(() => Init.run(folder, { name, ...options }, misused))
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"))
  const asWritten = readFileSync(join(folder, "corrections.ts"), "utf8").replace("export default", "const written =")
  return {
    folder,
    said,
    /** Runs `plansafe generate`, with these laid over the corrections as `init` wrote them. */
    generate: (changes: Partial<Corrections> = {}, flags: Generate.Options = {}) => {
      writeFileSync(
        join(folder, "corrections.ts"),
        `${asWritten}\nexport default { ...written, ...${JSON.stringify(changes)} } satisfies Corrections`
      )
      return printed(() => Generate.run(folder, flags, misused))
    },
    /** From a copy, since a module is loaded only once. */
    load: async (): Promise<Provider.Provider> => {
      const copy = scratch()
      cpSync(folder, copy, { recursive: true })
      return (await import(join(copy, "provider.ts"))).default
    }
  }
}
