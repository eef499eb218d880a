/** Small pieces of the sentences in messages. */

/** "a, b and c". */
export const list = (items: ReadonlyArray<string>, joint: "and" | "or" = "and"): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${joint} ${items.at(-1)}`

/** "a is" or "a and b are". */
export const are = (items: ReadonlyArray<string>): string => `${list(items)} ${items.length === 1 ? "is" : "are"}`

const notInHcl: Readonly<Record<string, string>> = { "\\b": "\\u0008", "\\f": "\\u000c" }

/** Text as an HCL string literal that an operator can paste. */
export const quote = (text: string): string =>
  JSON.stringify(text)
    .replace(/\\./g, (escaped) => notInHcl[escaped] ?? escaped)
    .replace(
      /([$%]+)\{/g,
      (_, run: string) => `${[...run].map((sign) => (sign === "$" ? "\\u0024" : "\\u0025")).join("")}{`
    )

export const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`)

/** Text from a file that anyone may have written, such that it cannot break a line or steer the terminal. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, "\uFFFD")
