/** What a configuration promises, worked out on plain values without the planner. */
import { inspect, isDeepStrictEqual } from "node:util"
import * as Redacted from "effect/Redacted"
import * as Field from "../../src/model/schema/Field.ts"
import * as Walk from "../../src/model/schema/Walk.ts"
import { type Body, isRecord, Later } from "../../src/testing/Config.ts"

export const print = (plain: unknown): string => inspect(plain, { depth: null, breakLength: Infinity, compact: true })

const keysOf = (plain: unknown) => (Array.isArray(plain) || isRecord(plain) ? Object.keys(plain) : undefined)

const at = (plain: unknown, key: string): unknown => (plain as Body)[key] ?? null

const wanted = ({ options }: Field.Field, parent: unknown, name: string, settings: Body): unknown => {
  if (options.writeOnly) return null
  if (options.merge) return { ...(settings.tags as Body), ...(at(parent, options.merge) as Body) }
  return at(parent, name) ?? (options.inherit && settings.region) ?? options.default ?? null
}

/** Whether a state has what is configured, inherited or a default, and null wherever the service has no say. */
export const holds = (
  shape: Field.Shape,
  config: unknown,
  given: unknown,
  settings: Body,
  anyCase = false
): boolean => {
  const state = Redacted.isRedacted(given) ? Redacted.value(given) : given
  if (shape.kind === "one") return holds(shape.element, config, state, settings, anyCase)
  if (anyCase && typeof config === "string") return config.toLowerCase() === String(state).toLowerCase()
  const [keys, others] = [keysOf(config), keysOf(state)]
  if (shape.kind === "dynamic" || !keys || !others) return isDeepStrictEqual(config, state)
  if (shape.kind === "object" && !shape.plain) {
    return [...shape.fields].every(([name, field]) => {
      const member = wanted(field, config, name, settings)
      if (member === null && Field.isComputed(field)) return true
      return holds(field.shape, member, at(state, name), settings, anyCase || field.options.compare !== undefined)
    })
  }
  const same = (key: string, other: string) =>
    holds(Walk.member(shape, key), at(config, key), at(state, other), settings, anyCase)
  return (
    keys.length === others.length &&
    keys.every((key) => (shape.kind === "set" ? others.some((other) => same(key, other)) : same(key, key)))
  )
}

const replaces = (field: Field.Field): boolean => Boolean(field.options.replace)

const anyInside = (field: Field.Field, test: (field: Field.Field) => boolean): boolean =>
  test(field) || Field.descendants(field.shape).some(([, inner]) => test(inner))

/** All that a configuration says about what can replace the object. If two agree on it, there is no cause. */
export const causes = (shape: Field.Shape, config: unknown, settings: Body, whole = false): unknown => {
  const object = Field.nested(shape)
  if (config instanceof Later || config === null || object === undefined) return config
  if (!Field.isSingle(shape))
    return Object.entries(config as Body).map(([key, element]) => [key, causes(object, element, settings, whole)])
  return [...object.fields]
    .filter(([, field]) => (whole || anyInside(field, replaces)) && !field.options.writeOnly)
    .map(([name, field]) => [
      causes(field.shape, at(config, name), settings, whole || replaces(field)),
      field.options.inherit && settings,
      field.options.default !== undefined && anyInside(field, ({ options }) => Boolean(options.inherit)) && settings
    ])
}

/** Whether a plain attribute at the top that always replaces has gone from one number or boolean to another. */
export const mustReplace = (shape: Field.ObjectShape, first: Body, second: Body): boolean =>
  [...shape.fields].some(([name, { options }]) => {
    const [before, after] = [first[name], second[name]]
    const scalars = [before, after].every((one) => ["number", "bigint", "boolean"].includes(typeof one))
    return options.replace === true && scalars && before !== after
  })

/** A declaration in one line, for the report of a failure. */
export const outline = (shape: Field.Shape): string => {
  if ("element" in shape) return `${shape.kind}(${outline(shape.element)})`
  if (shape.kind === "tuple") return `[${shape.elements.map(outline).join(", ")}]`
  if (shape.kind !== "object") return shape.kind
  const members = Array.from(shape.fields, ([name, { mode, shape: inner, options }]) =>
    [`${name}:`, shape.plain ? "" : mode, outline(inner), Object.keys(options).length > 0 ? print(options) : ""]
      .filter(Boolean)
      .join(" ")
  )
  return `{ ${members.join(", ")} }`
}
