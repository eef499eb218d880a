import { median, type Samples } from "./Measure.ts"

export interface Line {
  readonly work: string
  readonly unit: "ms" | "µs" | "MiB" | "MB" | "requests"
  readonly ours: Samples
  readonly beside?: Samples
  /** The most that the ratio of the medians may be. With nothing beside it, the most that any one sample may be. */
  readonly atMost?: number | undefined
}

/** The times of one subject beside those of another. */
export const compare = <Subject extends { readonly label: string }>(
  work: string,
  ours: Subject,
  other: Subject,
  samples: (subject: Subject) => Samples,
  atMost?: number
): Line => ({
  work: `${work}: ${ours.label}, beside ${other.label}`,
  unit: "ms",
  ours: samples(ours),
  beside: samples(other),
  atMost
})

export const figure = (value: number): string => Math.round(value).toLocaleString("en")

const summary = (samples: Samples, unit: string): string =>
  `${figure(median(samples))} ${unit} (${figure(Math.min(...samples))}–${figure(Math.max(...samples))})`

const judged = ({ ours, beside }: Line): number => (beside ? median(ours) / median(beside) : Math.max(...ours))

export const isMissed = (line: Line): boolean => line.atMost !== undefined && !(judged(line) <= line.atMost)

const cells = (line: Line): ReadonlyArray<string> => {
  const { work, unit, ours, beside, atMost } = line
  const limit = beside ? atMost?.toFixed(2) : `${atMost} ${unit}`
  return [
    work,
    summary(ours, unit),
    beside ? summary(beside, unit) : "",
    beside ? judged(line).toFixed(2) : "",
    atMost === undefined ? "" : `${limit}: ${isMissed(line) ? "MISSED" : "met"}`
  ]
}

/** As Markdown. `byRow` has the lines of each row, by its name. */
export const table = (byRow: ReadonlyMap<string, ReadonlyArray<Line>>): string => {
  const head = ["Row", "Work", "Ours", "Beside", "Ratio", "At most"]
  const body = [...byRow].flatMap(([name, lines]) => lines.map((line) => [name, ...cells(line)]))
  const rows = [head, head.map(() => "---"), ...body]
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)))
  return rows.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`).join("\n")
}
