/** Differences as text. */
import type { Differences } from "./Differences.ts"

type Row = readonly [name: string, detail: string]

/** A name from a file cannot break a line or steer the terminal. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, "\uFFFD")

const widest = 72

const section = (title: string, rows: ReadonlyArray<Row>, count = rows.length): ReadonlyArray<string> => {
  if (rows.length === 0) return []
  const width = rows.reduce((most, [{ length }]) => (length > widest ? most : Math.max(most, length)), 0)
  const lines = rows.map(([name, detail]) => printable(`  ${name.padEnd(width)}  ${detail}`)).sort()
  return [`${title} (${count})\n${lines.join("\n")}\n`]
}

const only = (found: Differences, side: "beta" | "v1", label: string): ReadonlyArray<string> => {
  const typed = ({ path, type }: Differences["betaOnly"][number]): Row => [path, type]
  const enums = found[`${side}OnlyEnumMembers`]
  return [
    ...section(
      `${label} types`,
      found[`${side}OnlyTypes`].map(({ name, kind }) => [name, kind])
    ),
    ...section(`${label} properties`, found[`${side}Only`].map(typed)),
    ...section(`${label} navigation properties`, found[`${side}OnlyNavigation`].map(typed)),
    ...section(
      `${label} enum members`,
      enums.map(({ path, members }) => [path, members.join(", ")]),
      enums.flatMap(({ members }) => members).length
    )
  ]
}

/** `type` is the type that the paths start from, if there is one. */
export const format = (found: Differences, type: string | undefined): string => {
  const sections = [
    ...only(found, "beta", "Beta-only"),
    ...section(
      "Properties whose type differs",
      found.typeDiffers.map(({ path, v1, beta }) => [path, `${v1} in v1, ${beta} in beta`])
    ),
    ...only(found, "v1", "V1-only")
  ]
  const heading = type === undefined ? [] : [`${printable(type)}\n`]
  return [...heading, ...(sections.length > 0 ? sections : ["No differences.\n"])].join("\n")
}
