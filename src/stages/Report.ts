/** Differences and findings as text. */
import { printable } from "../model/diagnostic/Prose.ts"
import { type Finding, isFailure } from "./check/GateCheck.ts"
import type { Pair } from "./Description.ts"
import type { Differences } from "./Differences.ts"

type Row = readonly [name: string, detail: string]

/** Ask after the work is done, since a reference is found to be broken only when it is followed. */
export const warnings = ({ v1, beta }: Pair): ReadonlyArray<string> =>
  Array.from(new Set([...v1.warnings, ...beta.warnings]), printable)

const widest = 72

const section = (title: string, rows: ReadonlyArray<Row>, count = rows.length): ReadonlyArray<string> => {
  if (rows.length === 0) return []
  const width = rows.reduce((most, [{ length }]) => (length > widest ? most : Math.max(most, length)), 0)
  const lines = rows.map(([name, detail]) => printable(`  ${name.padEnd(width)}  ${detail}`).trimEnd()).sort()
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
    ...section(`${label} operations`, found[`${side}OnlyOperations`]?.map((one) => [one, ""]) ?? []),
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
    ...only(found, "v1", "V1-only"),
    ...section("Likely renames", found.likelyRenames?.map(({ path, v1 }) => [path, `${v1} in v1`]) ?? [])
  ]
  const heading = type === undefined ? [] : [`${printable(type)}\n`]
  return [...heading, ...(sections.length > 0 ? sections : ["No differences.\n"])].join("\n")
}

const titles: Readonly<Record<Finding["kind"], string>> = {
  ungated: "Only in beta, with no gate: give each one a gate",
  withdrawn: "In neither version, so withdrawn or misspelt: remove or correct each one",
  stale: "Exceptions that match no finding: remove each one",
  graduated: "Graduated: remove each gate once every server has the feature",
  held: "Still only in beta, inside something that has graduated: gate each one when that gate goes",
  renamed: "Likely renames",
  excepted: "Exceptions",
  unmatched: "Could not be matched, and so not checked"
}

/** `types` is the number of kit types that were checked. */
export const findings = (found: ReadonlyArray<Finding>, types: number): string => {
  const sections = Object.entries(titles).flatMap(([kind, title]) =>
    section(
      title,
      found.filter((one) => one.kind === kind).map(({ subject, detail }) => [subject, detail])
    )
  )
  const checked = `${types} kit type${types === 1 ? "" : "s"}`
  const verdict = found.some(isFailure)
    ? `The check of ${checked} failed. Where the description is wrong, give the reason in a file for --except.`
    : `The check of ${checked} passed.`
  return [...sections, `${verdict}\n`].join("\n")
}
