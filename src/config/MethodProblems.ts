/** Words what is wrong with the choice that `Alternatives.ts` made: a conflict, no method, or one that lacks a setting. */
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import { type Choice, label, lacking, ways } from "./Alternatives.ts"
import * as Declaration from "./Declaration.ts"
import * as Resolver from "./Resolver.ts"

const from = (outcome: Resolver.Outcome): string =>
  `${outcome.name} (${(Resolver.givenBy(outcome) ?? Resolver.byDefault).description})`

export interface Problems {
  readonly errors: ReadonlyArray<Diagnostic.Diagnostic>
  /** What is merely not there, which `validate` does not ask for. */
  readonly missing: ReadonlyArray<Diagnostic.Diagnostic>
}

export const of = (
  group: string,
  { alternatives, unsupported }: Declaration.Declaration,
  choice: Choice,
  setting: (name: string) => Resolver.Outcome
): Problems => {
  const methods = alternatives.get(group) ?? {}
  const offered = Object.entries(methods).filter(([name]) => !unsupported.has(name))
  const error = (summary: string, detail: string): Problems => ({
    errors: [Diagnostic.error(summary, detail)],
    missing: []
  })
  const where = (name: string): string => `${name} was looked for in ${Prose.list(setting(name).places)}.`
  const choices = Prose.list([...new Set(offered.flatMap(([, method]) => ways(method)))], "or")
  if (choice._tag === "Unknown") return { errors: [], missing: [] }
  if (choice._tag === "Conflict") {
    const detail = `${Prose.list(choice.between.map(from))} select different ways, and none of them ranks higher. Remove all but one, or choose in a higher source, such as the provider block.`
    return error(`Conflicting settings: ${Prose.list(choice.between.map(({ name }) => name))}`, detail)
  }
  // Nobody asked for an unsupported method that is merely the default, and `validate` needs no credentials.
  if (choice._tag === "Absent" || (unsupported.has(choice.method) && !(choice.by && Resolver.isGiven(choice.by)))) {
    const names = new Set(offered.flatMap(([, method]) => Declaration.selectors(method)))
    const sought = [...names].filter((name) => setting(name).places.length > 0)
    const detail = [`Set ${choices}.`, ...sought.map(where)].join("\n\n")
    // What most ways need is asked for now, and not in the operator's next attempt.
    const wanted = offered.flatMap(([, method]) => lacking(method, setting)).filter((name) => !names.has(name))
    const shared = [...new Set(wanted)]
      .filter((name) => wanted.filter((one) => one === name).length > Math.max(1, offered.length / 2))
      .map((name) => Diagnostic.error(`Missing ${name}`, `Most ways need ${name}. ${where(name)}`))
    return { errors: [], missing: [Diagnostic.error(`Missing ${choices}`, detail), ...shared] }
  }
  const { method, by, qualifier } = choice
  const selected = by === undefined ? "With no other way selected, the provider" : `${from(by)}${qualifier}`
  if (unsupported.has(method)) {
    const instead = offered.map(([, { needs, ...rest }]) => (needs?.length ? needs.join(" with ") : ways(rest)[0]))
    const others = Prose.list([...new Set(instead.filter((way) => way !== undefined))], "or")
    const detail = `This provider does not implement ${selected}. Change or remove it${others && `, and use ${others}`}.`
    return error(`${label(choice)} is not supported`, detail)
  }
  const own = Declaration.settingsOf(methods[method] ?? {}).map(setting)
  const blank = own.find(
    (one) => Resolver.value(one) === "" && Declaration.selectors(methods[method] ?? {}).includes(one.name)
  )
  if (blank) {
    const detail = `${from(blank)} is an empty string. That is a value, so no other setting stands in for it. Give it a value, or set it to null.`
    const line = blank.answers[0]?.origin.source === "block" && !blank.field.holdsSecret ? blank.path : undefined
    return { errors: [Diagnostic.error(`${blank.name} is empty`, detail, line)], missing: [] }
  }
  // The same selector may stand for other methods, which an operator could complete instead.
  const rivals = offered
    .filter(([name, other]) => name !== method && by && Declaration.selectors(other).includes(by.name))
    .map(([, other]) => `\n\nOr set ${Prose.list(lacking(other, setting))} instead.`)
  return {
    errors: [],
    missing: lacking(methods[method] ?? {}, setting).map((name) =>
      Diagnostic.error(`Missing ${name}`, `${selected} needs ${name}. ${where(name)}${rivals.join("")}`)
    )
  }
}
