/**
 * A file such as `NAME.config.js` or `~/.NAMErc`, which is not read, and may be the operator's settings or another tool's.
 * A setting that it seems to give is an error unless a higher source gives it, so that no lower one silently stands in.
 */
import { statSync } from "node:fs"
import { basename, join } from "node:path"
import * as Value from "../../model/value/Value.ts"
import type { Files } from "../Files.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"
import type { Loading } from "./Loader.ts"
import { folded } from "./Misspellings.ts"

/** Of a package's manifest, only what is under the provider's name. */
const textOf = (path: string, program: string, files: Files): string => {
  try {
    const content = statSync(files.locate(path)).isFile() && files.read(path)
    if (!content || !("text" in content)) return ""
    if (basename(path) !== "package.json") return content.text
    return JSON.stringify(JSON.parse(content.text)[program]) ?? ""
  } catch {
    return ""
  }
}

/** A key and the first word of its value, in any of JSON, YAML, TOML, INI, HCL and JavaScript. */
const entry = /(?:^|[{,])[ \t]*["']?([\w-]{1,64})["']?[ \t]*[:=][ \t]*["']?(?=(\w{0,5}))/gm

/** Undefined if the file seems to give no setting. */
export const tier = (
  { path, right, fromCheckout }: { readonly path: string; readonly right: string; readonly fromCheckout: boolean },
  program: string,
  { files, root, killSwitches }: Loading
): Tier.Tier | undefined => {
  const entries = Array.from(textOf(path, program, files).matchAll(entry), ([, key = "", word = ""]) => ({
    key: folded(key),
    word
  }))
  // The machine's folder may be the service's own, with the host and port that it listens on.
  const isMachine = files.locate(path).startsWith(join(files.shared.machine, program, "/"))
  const given = [...(isMachine ? killSwitches : root.shape.fields).keys()].filter((name) => {
    const spelt = folded(name)
    return entries.some(({ key, word }) => key === spelt && !(killSwitches.has(name) && Raw.isFalse(word)))
  })
  if (given.length === 0) return undefined
  const origin: Tier.Origin = { source: "file", label: path, description: path, holder: path, fromCheckout }
  const reason = "seems to be set in a file that is not read under its name"
  const wayOut = `Put its settings in ${right}, as YAML. If it is another tool's file, make an empty ${right}.`
  return {
    ambient: false,
    lookup: (at) =>
      at.length === 1 && given.includes(String(at[0]))
        ? Tier.answer(origin, Value.unknown, { problem: { path: at, reason, wayOut } })
        : undefined,
    places: () => []
  }
}
