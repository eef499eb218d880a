/** Variables as a tier of settings, whether they come from the environment or from a `.env` file. */
import * as Field from "../../model/schema/Field.ts"
import type { Problem } from "../../model/schema/Plain.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"

export interface Variable {
  readonly text: string
  readonly origin: Tier.Origin
  readonly problem?: string | undefined
}

/** The first of a setting's variables that is set answers for it. An empty one is unset. A kill switch is false only if all are. */
export const tier = (
  find: (name: string) => Variable | undefined,
  place: (name: string) => string,
  killSwitches: ReadonlySet<string>
): Tier.Tier => ({
  ambient: true,
  lookup: (path, field) => {
    const names = Field.variables(field)
    const set = names.flatMap((name) => find(name) ?? []).filter(({ text }) => text.trim() !== "")
    const kills = names.some((name) => killSwitches.has(name))
    const variable = set.find(({ text }) => kills && !Raw.isFalse(text)) ?? set[0]
    if (variable === undefined) return undefined
    const problems: Array<Problem> = variable.problem ? [{ path, reason: variable.problem }] : []
    const value = Raw.parse(field.shape, { content: variable.text }, problems, path, field.options.separator)
    return Tier.answer(variable.origin, value, problems[0] && { problem: problems[0] })
  },
  places: (_, field) => Field.variables(field).map(place)
})

const describe = (name: string): string => `the environment variable ${name}`

export const environment = (
  variables: Readonly<Record<string, string | undefined>>,
  killSwitches: ReadonlySet<string>
): Tier.Tier =>
  tier(
    (name) => {
      const text = variables[name]
      return text === undefined
        ? text
        : { text, origin: { source: "environment", label: name, description: describe(name) } }
    },
    describe,
    killSwitches
  )
