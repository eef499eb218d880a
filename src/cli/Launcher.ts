/** A provider as one script that launches quickly: `launcher/Start.ts`, with the bundle as its text. */
import { hash } from "node:crypto"
import { extname, join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Bundle from "./Bundle.ts"

const self = fileURLToPath(import.meta.url)
const start = join(self, `../launcher/Start${extname(self)}`)

/** In ASCII, because Node reads a script much more slowly if it has even one other character. */
const literal = (text: string): string =>
  JSON.stringify(text).replaceAll(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)

/** The bundle, and the script that starts it once `providerText` holds it. */
export const parts = async (
  entry: string,
  version: string | undefined,
  child?: Bundle.Child
): Promise<{ readonly text: string; readonly starter: string }> => {
  const text = await Bundle.toFunction(await Bundle.served(entry, version, child))
  const source = `import { start } from "${Bundle.entryModule}"; start("${hash("sha256", text)}", providerText)`
  return { text, starter: await Bundle.make(start, source, { standalone: true }) }
}

export const make = async (...provider: Parameters<typeof parts>): Promise<string> => {
  const { text, starter } = await parts(...provider)
  return `var providerText = ${literal(text)};\n${starter}`
}
