/** Writes config-schemas/NAME.json for each declaration in that folder. */
import { readdirSync, writeFileSync } from "node:fs"
import { basename } from "node:path"

const folder = new URL("../config-schemas/", import.meta.url)

for (const file of readdirSync(folder).filter((name) => name.endsWith(".ts"))) {
  const name = basename(file, ".ts")
  const { default: config } = await import(new URL(file, folder).href)
  writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify(config.jsonSchema(name), null, 2)}\n`)
}
