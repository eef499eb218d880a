/** The source addresses that a configuration gives a provider. */
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs"
import { join, resolve } from "node:path"
import * as HclBlocks from "./HclBlocks.ts"

export const typeOf = (address: string): string => address.slice(address.lastIndexOf("/") + 1)

const itemsIn = (path: string): ReadonlyArray<HclBlocks.Item> =>
  existsSync(path) ? HclBlocks.all(HclBlocks.parse(readFileSync(path, "utf8"))) : []

const texts = (items: ReadonlyArray<HclBlocks.Item>, wanted: string): ReadonlyArray<string> =>
  items.flatMap(({ name, text }) => (name === wanted && text !== undefined ? [text] : []))

/** Of each requirement whose local name or type is `name`, in the module in `root` and in those that it calls. */
export const of = (name: string, root: string): ReadonlyArray<string> => {
  const found = new Set<string>()
  const seen = new Set<string>()
  const visit = (folder: string): void => {
    if (!existsSync(`${folder}/`) || seen.has(realpathSync(folder))) return
    seen.add(realpathSync(folder))
    const items = readdirSync(folder)
      .filter((file) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(file))
      .flatMap((file) => itemsIn(join(folder, file)))
    for (const required of items.flatMap((item) => (item.name === "required_providers" ? item.items : []))) {
      const source = texts(required.items, "source")[0]?.toLowerCase()
      // Anything else would make the CLI blame its own configuration file, in place of this line.
      if (source === undefined || !/^([^/\s]+\/){0,2}[a-z0-9-]+$/.test(source)) continue
      if (required.name === name || typeOf(source) === name)
        found.add(source.includes("/") ? source : `hashicorp/${source}`)
    }
    const called = texts(HclBlocks.all(items.filter((item) => item.name === "module")), "source")
    for (const source of called) if (/^\.\.?\//.test(source)) visit(resolve(folder, source))
  }
  const installed = resolve(root, process.env.TF_DATA_DIR || ".terraform", "modules/modules.json")
  for (const folder of [".", ...texts(itemsIn(installed), "Dir")]) visit(resolve(root, folder))
  // The second is what the CLI assumes for a provider that no module requires.
  return found.size > 0 ? [...found] : [`terraform.local/local/${name}`, `hashicorp/${name}`]
}
