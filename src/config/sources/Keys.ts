/** Finds the keys of a config file that were meant for a setting, so that a lower source never silently stands in for one. */
import * as Field from "../../model/schema/Field.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Addresses from "../Addresses.ts"
import * as Raw from "../Raw.ts"
import * as Secrecy from "../Secrecy.ts"
import { folded, isNearSwitch, isTypo } from "./Misspellings.ts"

const spellings = (name: string, field: Field.Field): ReadonlyArray<string> =>
  [name, ...Field.variables(field)].map(folded)

const meant = (key: string, { fields }: Field.ObjectShape): string | undefined => {
  const typed = folded(key)
  const secrets = [...fields].filter(([name, field]) => Secrecy.isSecret({ path: [name], field })).map(([name]) => name)
  const where = (test: (name: string, field: Field.Field) => boolean) =>
    [...fields].find((entry) => test(...entry))?.[0]
  return (
    where((name, field) => spellings(name, field).includes(typed)) ??
    where((name, field) => spellings(name, field).some((right) => isTypo(typed, right))) ??
    where((name) => typed.length >= 4 && folded(name).startsWith(typed)) ??
    (Addresses.isUsualName(key.toLowerCase()) ? where(Addresses.is) : undefined) ??
    (/^[a-z_]+$/i.test(key) && Secrecy.isSecretName(key.toLowerCase()) && secrets.length === 1 ? secrets[0] : undefined)
  )
}

const isSet = (raw: Raw.Raw | undefined): boolean => raw !== undefined && raw.content !== null

const hasField = ({ fields }: Field.ObjectShape, key: string): boolean => fields.has(key.toLowerCase())

/**
 * Each key that is nearly a setting's becomes that setting, with a doubt that is an error if it is the value in use.
 * The names in `own` are left alone.
 */
export const corrected = (shape: Field.Shape, raw: Raw.Raw, own: ReadonlyArray<string> = []): Raw.Raw => {
  const { content } = raw
  if (Raw.isList(content))
    return { ...raw, content: content.map((at, index) => corrected(Walk.member(shape, index), at)) }
  if (!Raw.isTable(content)) return raw
  if (shape.kind === "map")
    return { ...raw, content: new Map(Array.from(content, ([key, at]) => [key, corrected(shape.element, at)])) }
  if (shape.kind !== "object") return "element" in shape ? corrected(shape.element, raw) : raw
  const members = new Map(content)
  for (const [key, at] of content) {
    const field = shape.fields.get(key.toLowerCase())
    if (field && members.get(key) === at) members.set(key, corrected(field.shape, at))
    const right = field || own.includes(key.toLowerCase()) || !isSet(at) ? undefined : meant(key, shape)
    if (right === undefined || own.includes(right) || isSet(Raw.member({ content: new Map(members) }, right))) continue
    members.delete(key)
    members.set(right, { ...at, doubt: `is spelt ${key.slice(0, 80)}, which is no setting: write ${right}` })
  }
  return { ...raw, content: members }
}

/** The same for settings that stand too deep, under the provider's name or the like. */
export const unwrapped = (shape: Field.ObjectShape, raw: Raw.Raw, program: string): Raw.Raw => {
  const wrappers = [program, "provider", "providers", "settings", "config", "default", "defaults"]
  const under = (around: Raw.Raw): ReadonlyArray<readonly [string, Raw.Raw]> =>
    wrappers.flatMap((outer) => {
      const wrapper = hasField(shape, outer) ? undefined : Raw.member(around, outer)
      if (!wrapper || !Raw.isTable(wrapper.content)) return []
      const doubt = `is under the key ${outer}, which is no setting: move it out`
      const own = [...wrapper.content].filter(([key, at]) => hasField(shape, key) && isSet(at) && !Raw.member(raw, key))
      return [...own.map(([key, at]) => [key, { ...at, doubt }] as const), ...under(wrapper)]
    })
  const inner = under(raw)
  return inner.length > 0 && Raw.isTable(raw.content) ? { ...raw, content: new Map([...raw.content, ...inner]) } : raw
}

/** The values that were meant to turn this kill switch on, under a key that is nearly its own or in the wrong place. */
export const killing = (
  shape: Field.ObjectShape,
  name: string,
  raw: Raw.Raw,
  own: ReadonlyArray<string>
): ReadonlyArray<Raw.Raw> => {
  const variables = Field.variables(shape.fields.get(name) as Field.Field)
  const within = ({ content }: Raw.Raw, top: boolean): ReadonlyArray<Raw.Raw> => {
    if (Raw.isList(content)) return content.flatMap((at) => within(at, false))
    return (Raw.isTable(content) ? [...content] : []).flatMap(([key, at]) => {
      const lower = key.toLowerCase()
      if (top ? hasField(shape, key) || own.includes(lower) : hasField(shape, key) && lower !== name) return []
      const isOn = typeof at.content === "string" && !Raw.isFalse(at.content)
      return isOn && (isNearSwitch(key, name) || variables.some((right) => isTypo(key, right)))
        ? [at]
        : within(at, false)
    })
  }
  return within(raw, true)
}
