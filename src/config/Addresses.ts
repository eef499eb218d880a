/** Says which settings name a server. An address is the target by default, and a secret stays with the one beside it. */
import * as Field from "../model/schema/Field.ts"

export const usualNames: ReadonlySet<string> = new Set([
  "host",
  "hostname",
  "endpoint",
  "url",
  "base_url",
  "api_url",
  "address",
  "server"
])

/** Whether the setting with this dotted name is a `Network.endpoint`, or a string with one of the usual names. */
export const is = (name: string, { shape }: Field.Field): boolean =>
  shape.kind === "string" && (shape.endpoint === true || usualNames.has(name.slice(name.lastIndexOf(".") + 1)))

/** Every address among a provider's settings, at any depth, with its dotted name. */
export const of = (root: Field.Root): ReadonlyArray<readonly [string, Field.Field]> =>
  Field.descendants(root.shape).filter(([name, field]) => is(name, field))
