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

/** A script that starts `text`, which it gets from the expression `from`. */
const starter = async (text: string, from: string): Promise<string> => {
  const source = `import { start } from "${Bundle.entryModule}"; start("${hash("sha256", text)}", providerText)`
  return `var providerText = ${from};\n${await Bundle.make(start, source, { standalone: true })}`
}

/** The provider and its server, as the source of a function. */
export const textOf = async (...provider: Parameters<typeof Bundle.served>): Promise<string> =>
  Bundle.toFunction(await Bundle.served(...provider))

export const make = async (...provider: Parameters<typeof textOf>): Promise<string> => {
  const text = await textOf(...provider)
  return starter(text, literal(text))
}

/** A script for a `text` that is in a file of its own, which is read sooner than a literal of it is parsed. */
export const reading = (file: string, text: string): Promise<string> =>
  starter(text, `process.getBuiltinModule("node:fs").readFileSync(${JSON.stringify(file)}, "utf8")`)
