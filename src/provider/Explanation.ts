/** Every setting with its origin, and every gate with its reason. It holds no secret. */

import * as Alternatives from "../config/Alternatives.ts"
import * as Decision from "../config/Decision.ts"
import type { Sought } from "../config/Files.ts"
import type { Resolved } from "../config/Phases.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Secrecy from "../config/Secrecy.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import * as Scrubber from "../model/diagnostic/Scrubber.ts"
import * as Field from "../model/schema/Field.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import * as Value from "../model/value/Value.ts"

export interface Setting {
  readonly name: string
  readonly state: "known" | "absent" | "unknown" | "invalid"
  /** It is marked as a secret, or its name or its value suggests one. */
  readonly sensitive: boolean
  /** As JSON text, which keeps every digit. Only a known value that is no secret has one. */
  readonly json: string | undefined
  readonly source: string | undefined
  readonly origin: string | undefined
  readonly overrides: ReadonlyArray<string>
  /** False if it belongs to a method that was not chosen. */
  readonly used: boolean
  readonly waitsFor: ReadonlyArray<string>
  readonly lookedIn: ReadonlyArray<string>
}

export interface Verdict {
  readonly name: string
  readonly state: string
  readonly reason: string
}

export interface Explanation {
  readonly settings: ReadonlyArray<Setting>
  /** `state` is the author's name for a chosen method, for programs. `label` has the settings that chose it, for people. */
  readonly alternatives: ReadonlyArray<Verdict & { readonly label?: string }>
  readonly gates: ReadonlyArray<Verdict>
  readonly files: ReadonlyArray<Sought>
}

const settingsOf = (
  outcome: Resolver.Outcome,
  used: boolean,
  secret: boolean,
  scrub: Scrubber.Scrub
): ReadonlyArray<Setting> => {
  const { name, field, inside, answers, places } = outcome
  const marked = secret || Secrecy.isSecret(outcome)
  if (inside.length > 0) return inside.flatMap((inner) => settingsOf(inner, used, marked, scrub))
  const [first, ...rest] = answers
  const value = Resolver.value(outcome)
  const present = Walk.isWritten(field, value) || (first !== undefined && Field.nested(field.shape) !== undefined)
  const state = first?.problem ? "invalid" : !Value.isKnown(value) ? "unknown" : present ? "known" : "absent"
  const json = state === "known" && !marked ? ValueJson.encodePlain(field.shape.type, value) : undefined
  const sensitive = marked || (json !== undefined && (Secrecy.mayBeSecret(outcome, json) || scrub(json) !== json))
  return [
    {
      name,
      state,
      sensitive,
      json: sensitive ? undefined : json,
      source: first?.origin.source,
      origin: first?.origin.label,
      overrides: rest.map(({ origin }) => origin.label),
      used,
      waitsFor: state === "unknown" ? Resolver.waitsFor(outcome).filter((other) => other !== name) : [],
      lookedIn: places
    }
  ]
}

export const explain = ({ declaration, setting, choices, unused, files, scrub }: Resolved): Explanation => ({
  files,
  settings: [...declaration.root.shape.fields.keys()].flatMap((name) =>
    settingsOf(setting(name), !unused.has(name), false, scrub)
  ),
  alternatives: Array.from(choices, ([name, choice]) => {
    switch (choice._tag) {
      case "Chosen": {
        const origin =
          choice.by && Resolver.flatten(choice.by).find(({ answers }) => answers.length > 0)?.answers[0]?.origin
        return {
          name,
          state: choice.method,
          label: Alternatives.label(choice),
          reason: origin ? `selected by ${choice.by?.name} from ${origin.description}` : "nothing selects another way"
        }
      }
      case "Unknown":
        return { name, state: "unknown", reason: `${Prose.are(choice.waitsFor)} not known` }
      case "Conflict":
        return {
          name,
          state: "conflict",
          reason: `${Prose.list(choice.between.map((outcome) => outcome.name))} select different ways`
        }
      default:
        return { name, state: "absent", reason: "nothing selects a way" }
    }
  }),
  gates: declaration.gates.map((gate) => {
    const { state, reason } = Decision.decide(gate, setting, declaration.foreignBlock)
    return { name: gate.name, state, reason }
  })
})

/** Without the settings and the methods that nothing gives, which in a log would bury the few that count. */
export const present = (explanation: Explanation): Explanation => ({
  ...explanation,
  settings: explanation.settings.filter(({ state }) => state !== "absent"),
  alternatives: explanation.alternatives.filter(({ state }) => state !== "absent"),
  files: explanation.files.filter(({ state }) => state !== "not found")
})

const widest = 48

const shown = ({ state, sensitive, json = "" }: Setting): string => {
  if (state !== "known") return `(${state})`
  // A plain string goes without its quotes. Any other keeps its escapes, so that it cannot draw on a terminal.
  const text = sensitive ? Scrubber.hidden : json.replace(/^"(\S([^"\\]*\S)?)"$/, "$1")
  return text.length > widest ? `${text.slice(0, widest - 1)}…` : text
}

/** The names that a missing config file could have had share one line. */
const folded = (files: ReadonlyArray<Sought>): ReadonlyArray<Sought> => {
  const stem = (path: string): string => path.replace(/\.(json|ya?ml)$/, "")
  return files.flatMap((file) => {
    const kin = files.filter(({ path }) => stem(path) === stem(file.path))
    if (file.state !== "not found" || kin.length === 1) return [file]
    return file === kin[0] && kin.every(({ state }) => state === "not found")
      ? [{ ...file, path: `${stem(file.path)}.*` }]
      : []
  })
}

/** One line for each setting, group, gate and file, in columns. */
export const table = ({ settings, alternatives, gates, files }: Explanation): ReadonlyArray<string> => {
  const notes = (one: Setting): string =>
    [
      one.overrides.length > 0 && `overrides ${one.overrides.join(", ")}`,
      one.waitsFor.length > 0 && `waits for ${one.waitsFor.join(", ")}`,
      !one.used && one.state !== "absent" && "not used"
    ]
      .filter(Boolean)
      .join("; ")
  const rows = [
    ...settings.map((one) => [one.name, shown(one), one.origin ?? "", notes(one)]),
    ...alternatives.map(({ name, state, label, reason }) => [name, label ?? state, reason]),
    ...gates.map(({ name, state, reason }) => [`gate ${name}`, state, reason]),
    ...folded(files).map(({ path, state }) => ["file", state, path])
  ]
  const width = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, column < row.length - 1 ? (row[column]?.length ?? 0) : 0), 0)
  const widths = [0, 1, 2].map(width)
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd()
  )
}
