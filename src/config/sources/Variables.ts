/** Variables as a tier of settings, whether they come from the environment or from a `.env` file. */
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Raw from "../Raw.ts"
import type * as Tier from "../Tier.ts"
import * as Misspellings from "./Misspellings.ts"

export interface Variable {
  readonly text: string
  readonly origin: Tier.Origin
  readonly problem?: string | undefined
}

export interface Misspelt {
  /** By the right name. A kill switch is then true, and any other is an error if used. */
  readonly found: ReadonlyMap<string, Variable>
  readonly diagnostics: ReadonlyArray<Diagnostic.Diagnostic>
}

/** The first of a setting's variables that is set answers for it. An empty one is unset. A kill switch is false only if all are. */
export const tier = (
  find: (name: string) => Variable | undefined,
  misspelt: Misspelt,
  place: (name: string) => string,
  killSwitches: ReadonlySet<string>
): Tier.Tier => ({
  ambient: true,
  diagnostics: misspelt.diagnostics,
  lookup: (path, field) => {
    const names = Field.variables(field)
    const set = [...names.map(find), ...names.map((name) => misspelt.found.get(name))].flatMap((one) =>
      one && (one.problem || one.text.trim() !== "") ? [one] : []
    )
    const kills = names.some((name) => killSwitches.has(name))
    const variable = set.find(({ text }) => kills && !Raw.isFalse(text)) ?? set[0]
    return variable && Raw.answer(variable.origin, { content: variable.text }, path, field, variable.problem)
  },
  places: (_, field) => Field.variables(field).map(place)
})

/** A variable that is set, and whose text and origin are worked out only if it matters. */
export interface Other {
  readonly name: string
  text(): string
  origin(): Tier.Origin
}

/** The variables that were meant to have the name of one of the provider's. */
export const misspelt = (others: ReadonlyArray<Other>, vocabulary: Misspellings.Vocabulary): Misspelt => {
  const found = new Map<string, Variable>()
  const diagnostics: Array<Diagnostic.Diagnostic> = []
  for (const other of others) {
    for (const right of Misspellings.meant(other.name, vocabulary)) {
      const [text, origin] = [other.text(), other.origin()]
      const isSwitch = vocabulary.killSwitches.has(right) || right === vocabulary.ignoreLocal
      if (text.trim() === "" || (isSwitch && Raw.isFalse(text))) continue
      const summary = `Unknown variable ${other.name}`
      const unknown = `${origin.description.replace(/^the /, "The ")} is not a variable of this provider.`
      if (right === vocabulary.ignoreLocal)
        diagnostics.push(Diagnostic.error(summary, `${unknown} Did you mean ${right}?`))
      else if (isSwitch) {
        diagnostics.push(Diagnostic.warning(summary, `${unknown} It counts as the kill switch. Did you mean ${right}?`))
        found.set(right, { text: "true", origin })
      } else
        found.set(right, {
          text,
          origin,
          problem: `is spelt ${other.name}, which is no variable. Did you mean ${right}?`
        })
    }
  }
  return { found, diagnostics }
}

const describe = (name: string): string => `the environment variable ${name}`

const originOf = (name: string): Tier.Origin => ({ source: "environment", label: name, description: describe(name) })

export const environment = (
  variables: Readonly<Record<string, string | undefined>>,
  vocabulary: Misspellings.Vocabulary
): Tier.Tier => {
  // On Windows, a variable in another letter case is the same variable.
  const isRead = (name: string): boolean =>
    vocabulary.names.has(name.toUpperCase()) && variables[name.toUpperCase()] === variables[name]
  const others = Object.keys(variables)
    .filter((name) => !isRead(name))
    .map((name) => ({ name, text: () => variables[name] ?? "", origin: () => originOf(name) }))
  const find = (name: string): Variable | undefined => {
    const text = variables[name]
    return text === undefined ? text : { text, origin: originOf(name) }
  }
  return tier(find, misspelt(others, vocabulary), describe, vocabulary.killSwitches)
}
