/** What the blocks of a configuration refer to, and the order that follows from it. */
import type * as Field from "../model/schema/Field.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Config from "./Config.ts"

type Resources = Readonly<Record<string, Config.Body>>

/** The addresses that a block refers to. */
export const referencesOf = (body: unknown): ReadonlyArray<string> => {
  const found: Array<string> = []
  Config.substitute(Config.reveal(body), (marker) => marker instanceof Config.Ref && found.push(marker.address))
  return found
}

/** The addresses `from` and all that they lead to, each after those that it refers to. */
export const ordered = (
  resources: Resources,
  from: ReadonlyArray<string> = Object.keys(resources)
): ReadonlyArray<string> => {
  const done = new Set<string>()
  const visit = (address: string, trail: ReadonlyArray<string>): void => {
    if (done.has(address)) return
    if (!Object.hasOwn(resources, address))
      throw new Error(
        `${trail.at(-1) ?? "The provider block"} refers to ${address}, which is not in the configuration.`
      )
    if (trail.includes(address)) throw new Error(`${address} refers to itself.`)
    for (const other of referencesOf(resources[address])) visit(other, [...trail, address])
    done.add(address)
  }
  for (const address of from) visit(address, [])
  return [...done]
}

/** The ephemeral resources that the provider block needs, which are opened before it is configured. */
export const openedFirst = ({ provider, resources = {} }: Config.Config): ReadonlyArray<string> =>
  ordered(resources, referencesOf(provider))

/** The provider block that opens those: the same, without the settings that refer to them. */
export const firstBlock = ({ provider = {} }: Config.Config): Config.Body =>
  Object.fromEntries(Object.entries(provider).filter(([, setting]) => referencesOf(setting).length === 0))

/** The attributes that refer to an ephemeral resource and are not write-only, so that state would hold its value. */
export const persisted = (
  shape: Field.Shape,
  plain: unknown,
  path: ReadonlyArray<string> = []
): ReadonlyArray<string> => {
  if (plain instanceof Config.Ref) return Config.isEphemeral(plain.address) ? [path.join(".")] : []
  if (shape.kind === "one") return persisted(shape.element, plain, path)
  if (!Array.isArray(plain) && !Config.isRecord(plain)) return []
  return Object.entries(plain).flatMap(([key, member]) => {
    if (shape.kind !== "object")
      return persisted(Walk.member(shape, Array.isArray(plain) ? Number(key) : key), member, path)
    const field = shape.fields.get(key)
    return field && !field.options.writeOnly ? persisted(field.shape, member, [...path, key]) : []
  })
}
