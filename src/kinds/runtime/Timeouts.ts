/** The `timeouts` block that the library adds to a type, and the limit that it sets on each operation. */
import { memoize } from "effect/Function"
import * as Schema from "effect/Schema"
import * as Attribute from "../../model/schema/Attribute.ts"
import * as Block from "../../model/schema/Block.ts"
import type { Declared } from "../../model/schema/HandlerTypes.ts"
import * as Value from "../../model/value/Value.ts"

export const attribute = "timeouts"

export const operations = ["create", "read", "update", "delete"] as const

export type Operation = (typeof operations)[number] | "open" | "renew" | "close" | "list" | "invoke"

/** `default` is SDKv2's limit for every operation that has none of its own. The block has it only if the author gives it. */
export type Defaults = { readonly [O in Operation | "default"]?: string }

const usual = "20m"

const units: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/** A positive duration as Terraform's providers write them: `90s`, `1.5h`, `1h30m`. */
export const millis = (text: string): number | undefined => {
  if (text.length > 64 || !/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text)) return undefined
  const parts = Array.from(
    text.matchAll(/([\d.]+)([a-z]+)/g),
    ([, count, unit = ""]) => Number(count) * (units[unit] ?? 0)
  )
  return parts.reduce((sum, part) => sum + part) || undefined
}

const duration = Schema.String.check(
  Schema.makeFilter((text) =>
    millis(text) === undefined ? 'Expected a duration such as "90s", "10m" or "1h30m"' : undefined
  )
)

const declare = (offered: ReadonlyArray<Operation>, defaults: Defaults = {}): Declared =>
  Block.single(
    Object.fromEntries(
      [...offered, ...(defaults.default === undefined ? [] : (["default"] as const))].map((name) => [
        name,
        Attribute.optional(duration, { description: `${defaults[name] ?? defaults.default ?? usual} by default.` })
      ])
    ),
    { description: "How long each operation may take." }
  )

const usualBlock = memoize((offered: ReadonlyArray<Operation>) => declare(offered))

/** The types that set no limit of their own share one declaration. */
export const block = (offered: ReadonlyArray<Operation>, defaults?: Defaults): Declared =>
  defaults ? declare(offered, defaults) : usualBlock(offered)

export interface Limit {
  readonly text: string
  readonly millis: number
}

export const of = (value: Value.Value, operation: Operation, defaults: Defaults = {}): Limit => {
  const written = (name: string) => Value.get(Value.get(value, attribute), name)
  const choices = [written(operation), written("default"), defaults[operation], defaults.default]
  const text = choices.find((one): one is string => typeof one === "string" && millis(one) !== undefined) ?? usual
  return { text, millis: millis(text) as number }
}
