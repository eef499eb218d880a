/**
 * The user's CLI configuration as one file, with `dev_overrides` added. A CLI that is given a file reads no other, and
 * one that is given a `provider_installation` block forgets its implied mirrors, so both are written out here.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import * as HclBlocks from "./HclBlocks.ts"

export interface User {
  readonly env: NodeJS.ProcessEnv
  readonly isTofu: boolean
}

const quoted = JSON.stringify
const namesIn = (folder: string): ReadonlyArray<string> => (existsSync(`${folder}/`) ? readdirSync(folder).sort() : [])
const homeOf = ({ env }: User): string => env.HOME || homedir()

/** OpenTofu takes an XDG folder only if there is no `~/.terraform.d`. */
const folderOf = (user: User, xdg: string | undefined): string => {
  const classic = join(homeOf(user), ".terraform.d")
  return user.isTofu && xdg && !existsSync(classic) ? join(xdg, "opentofu") : classic
}

const filesOf = (user: User): ReadonlyArray<string> => {
  const { TF_CLI_CONFIG_FILE, TERRAFORM_CONFIG, XDG_CONFIG_HOME } = user.env
  const named = TF_CLI_CONFIG_FILE || TERRAFORM_CONFIG
  if (named) {
    if (existsSync(named)) return [named]
    console.error(`warning: the CLI configuration file ${named} does not exist.`)
    return []
  }
  const classic = join(homeOf(user), ".terraformrc")
  const xdg = XDG_CONFIG_HOME ? [join(XDG_CONFIG_HOME, "opentofu/tofurc")] : []
  const main = (user.isTofu ? [join(homeOf(user), ".tofurc"), classic, ...xdg] : [classic]).filter(existsSync)
  const folder = folderOf(user, XDG_CONFIG_HOME)
  const others = namesIn(folder).filter((file) => /\.tfrc(\.json)?$/.test(file))
  return [...main.slice(0, 1), ...others.map((file) => join(folder, file))]
}

const isObject = (json: unknown): json is object => typeof json === "object" && json !== null && !Array.isArray(json)
const labelled = new Set(["credentials", "credentials_helper", "host", "oci_credentials"])

const fromJson = (json: object): string =>
  Object.entries(json)
    .flatMap(([key, value]: [string, unknown]) => {
      const blocks = [value].flat()
      if (blocks.length === 0 || !blocks.every(isObject)) return `${quoted(key)} = ${quoted(value)}\n`
      return labelled.has(key)
        ? blocks.flatMap(Object.entries).map(([label, body]) => `${key} ${quoted(label)} {\n${fromJson(body)}}\n`)
        : blocks.map((body) => `${quoted(key)} {\n${fromJson(body)}}\n`)
    })
    .join("")

/** `terraform login` writes its tokens as JSON. */
const read = (path: string): string => {
  const text = readFileSync(path, "utf8").replace(/^\ufeff/, "")
  try {
    return text.trimStart().startsWith("{") ? fromJson(JSON.parse(text)) : text
  } catch {
    throw new Error(`The CLI configuration file ${path} is not valid JSON. Mend it, and run this again.`)
  }
}

const impliedMethods = (user: User, overridden: ReadonlyArray<string>): string => {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = user.env
  const shared =
    process.platform === "darwin"
      ? [homeOf(user), "/"].map((base) => join(base, "Library/Application Support/io.terraform"))
      : [XDG_DATA_HOME || join(homeOf(user), ".local/share"), XDG_DATA_DIRS || "/usr/local/share:/usr/share"]
          .flatMap((list) => list.split(":"))
          .map((base) => join(base, "terraform"))
  const mirrors = ["terraform.d", folderOf(user, XDG_DATA_HOME), ...shared]
    .map((base) => resolve(base, "plugins"))
    .filter(existsSync)
  // A provider that is in a mirror, as HOST/NAMESPACE/TYPE, is never looked for in its registry.
  const below = (mirror: string, paths: ReadonlyArray<string>): ReadonlyArray<string> =>
    paths.flatMap((path) => namesIn(join(mirror, path)).map((name) => join(path, name)))
  const local = mirrors
    .flatMap((mirror) => below(mirror, below(mirror, namesIn(mirror))))
    .filter((address) => /^[\w.:-]+(\/[a-z0-9]+(-[a-z0-9]+)*){2}$/i.test(address))
  const unpublished = overridden.filter((address) => address.startsWith("terraform.local/"))
  return [
    ...mirrors.map((mirror) => `filesystem_mirror { path = ${quoted(mirror)} }`),
    `direct { exclude = ${quoted([...unpublished, ...local])} }`
  ].join("\n")
}

const texts = new WeakMap<User, string>()

/** Read once, since the file may be a pipe. */
const textOf = (user: User): string => {
  if (!texts.has(user)) texts.set(user, filesOf(user).map(read).join("\n"))
  return texts.get(user) as string
}

/** The addresses that the user's own configuration overrides, as it spells them. */
export const overridden = (user: User): ReadonlyArray<string> =>
  HclBlocks.all(HclBlocks.parse(textOf(user))).flatMap(({ name, items }) =>
    name === "dev_overrides" ? items.map((item) => item.name) : []
  )

/** The text of a file that sends each address to the executable in its folder. It may hold the user's tokens. */
export const overriding = (user: User, folders: ReadonlyMap<string, string>, mirror?: string): string => {
  const [text, addresses] = [textOf(user), [...folders.keys()]]
  const lines = Array.from(folders, ([address, folder]) => `${quoted(address)} = ${quoted(folder)}\n`)
  const added = `\ndev_overrides {\n${lines.join("")}}\n${mirror ? `filesystem_mirror { path = ${quoted(mirror)} }\n` : ""}`
  const block = HclBlocks.parse(text).find(({ name }) => name === "provider_installation")
  if (block === undefined) return `${text}\nprovider_installation {${added}${impliedMethods(user, addresses)}\n}\n`
  // Overrides must come before every method, and of two for one address the later counts.
  const at = block.items.findLast(({ name }) => name === "dev_overrides")?.end ?? block.start
  return text.slice(0, at) + added + text.slice(at)
}

export const mirrorIn = (folder: string): string => join(folder, "mirror")

/** The same for `plansafe dev`, whose `folder` has every executable, and the mirror that `init` takes dummies from. */
export const make = (user: User, addresses: ReadonlyArray<string>, folder: string): string =>
  overriding(user, new Map(addresses.map((address) => [address, folder])), mirrorIn(folder))
