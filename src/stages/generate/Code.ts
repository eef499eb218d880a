/** Writes TypeScript expressions. Only `Code` is taken as code: every string becomes a literal, so text stays text. */

export class Code {
  readonly text: string
  constructor(text: string) {
    this.text = text
  }
}

/** Of the members on one line, which leaves room for what stands before them. */
const width = 70

/** As JSON, and with nothing that an editor would hide or that would turn the line around. */
export const literal = (text: string): string =>
  JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`)

export const key = (name: string): string => {
  if (name === "__proto__") return `[${literal(name)}]`
  return /^[A-Za-z_]\w*$/.test(name) ? name : literal(name)
}

const enclosed = (open: string, items: ReadonlyArray<string>, close: string): string => {
  const [line, pad] = [items.join(", "), open === "{" && items.length > 0 ? " " : ""]
  if (line.length <= width && !line.includes("\n")) return open + pad + line + pad + close
  return `${open}\n${items.join(",\n").replace(/^/gm, "  ")}\n${close}`
}

/** A member that is undefined is left out. */
export const print = (value: unknown): string => {
  if (value instanceof Code) return value.text
  if (typeof value === "string") return literal(value)
  if (typeof value === "bigint") return `${value}n`
  if (Array.isArray(value)) return enclosed("[", value.map(print), "]")
  if (typeof value !== "object" || value === null) return String(value)
  const members = Object.entries(value).flatMap(([name, inner]) => {
    const text = print(inner)
    return inner === undefined ? [] : text === name ? name : `${key(name)}: ${text}`
  })
  return enclosed("{", members, "}")
}

export const code = (text: string): Code => new Code(text)

/** A last argument with no members is left out. */
export const call = (callee: string, ...args: ReadonlyArray<unknown>): Code =>
  code(
    `${callee}(${args
      .map(print)
      .join(", ")
      .replace(/, \{\}$/, "")})`
  )

/** `HTTPRoute` is `http_route`, and `podCIDRs` is `pod_cidrs`. Empty for a name with no letter or digit of ASCII. */
export const snake = (name: string): string =>
  name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g, "_")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^\d/, "_$&")

export const camel = (name: string): string => snake(name).replace(/(?<!^)_(.)/g, (_, first) => first.toUpperCase())

/** `wanted`, or with the first number that makes it new. It is added to `taken`. */
export const unique = (wanted: string, taken: Set<string>): string => {
  let name = wanted
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`
  taken.add(name)
  return name
}
