/** Works out from the provider's settings whether a gate is open, closed or undecided, and why. */

import * as Prose from "../model/diagnostic/Prose.ts"
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Value from "../model/value/Value.ts"
import * as Resolver from "./Resolver.ts"
import * as Tier from "./Tier.ts"

/** Whether what is behind a gate may be used, which it may only while the gate is open. */
export interface GateDecision {
  readonly state: "open" | "closed" | "undecided"
  /** A clause: "use_beta_features is not set". */
  readonly reason: string
  /** For a closed gate, what would open it, as an instruction without a capital or a full stop. */
  readonly wayIn: string
}

export interface Decision extends GateDecision {
  /** Whether the operator asked for the gate, or may turn out to have, as opposed to not refusing it. */
  readonly requested: boolean
}

const inWords = (name: string, value: boolean, origin: Tier.Origin | undefined): string => {
  if (origin === undefined || origin.source === "default") return `${name} is ${value} by default`
  return origin.source === "environment" || origin.source === "dotenv"
    ? `${origin.description} is ${value}`
    : `${name} is ${value} in ${origin.description}`
}

/** What a list of names says of one gate, as a flag would: true if it names it, and unknown while it still may. */
const namedIn = ({ name }: Gate, list: Value.Value): Value.Value => {
  const entries = Array.from(Value.members(list), ([, entry]) => entry)
  if (entries.some((entry) => typeof entry === "string" && entry.trim().toLowerCase() === name.toLowerCase()))
    return true
  return Value.isKnown(list) ? null : Value.unknown
}

/** Whether a gate is open when the operator sets nothing. The default of one of its settings counts as a value. */
export const isOpenByDefault = (declaration: Resolver.Declared, gate: Gate): boolean => {
  const usual = (name: string | undefined): Value.Value =>
    name === undefined ? null : Resolver.fieldOf(declaration, name).fallback
  const flag = gate.listed ? namedIn(gate, usual(gate.enable)) : usual(gate.enable)
  return usual(gate.disable) !== true && (flag ?? gate.default === "open") === true
}

const listInWords = (gate: Gate, { name, answers: [first] }: Resolver.Outcome, named: boolean): string =>
  first === undefined
    ? `${name} is not set`
    : `${name}, from ${first.origin.description}, ${named ? "names" : "does not name"} ${Prose.quote(gate.name)}`

const howToEnable = (
  gate: Gate,
  { name, field, answers: [first] }: Resolver.Outcome,
  foreignBlock: boolean
): string => {
  const [variable] = Field.variables(field)
  const outside = foreignBlock && first?.origin.source !== "block"
  if (gate.listed) {
    const given = first && first.origin.source !== "default" ? first.origin.description : undefined
    const place = outside ? (variable ?? "a config file") : `the provider block${variable ? ` (or ${variable})` : ""}`
    return `add ${Prose.quote(gate.name)} to ${name} in ${given ?? place}`
  }
  if (outside) return variable ? `set ${variable}=true` : `set ${name} to true in a config file`
  const inBlock = `set ${name} = true in the provider block`
  return variable === undefined || first?.origin.source === "block" ? inBlock : `${inBlock} (or ${variable}=true)`
}

export const decide = (gate: Gate, setting: (name: string) => Resolver.Outcome, foreignBlock = false): Decision => {
  const enable = gate.enable === undefined ? undefined : setting(gate.enable)
  const disable = gate.disable === undefined ? undefined : setting(gate.disable)
  const given = enable ? Resolver.value(enable) : null
  const flag = gate.listed ? namedIn(gate, given) : given
  const requested = flag === true || Value.isUnknown(flag)
  const optIn =
    enable && (flag === false || (flag === null && gate.default === "closed"))
      ? [howToEnable(gate, enable, foreignBlock)]
      : []
  const decision = (state: Decision["state"], reason: string, steps = optIn): Decision => ({
    state,
    reason,
    wayIn: Prose.list(steps),
    requested
  })

  // The kill switch counts from any source, whatever a higher one says.
  const kills = (disable?.answers ?? []).filter((answer) => Tier.read(answer) === true).map(({ origin }) => origin)
  if (disable && kills.length > 0) {
    const where = ({ source, label, description, assumed }: Tier.Origin): string => {
      if (assumed) return `make ${label} readable`
      if (source === "environment" || source === "dotenv") return `unset ${description}`
      // A config file may hold the policy of a repository or a machine, which is not the operator's to lift.
      if (source === "file" || source === "custom")
        return `ask whoever keeps ${description} whether ${gate.name} features may be used`
      return `set ${disable.name} to false in the provider block`
    }
    return decision("closed", Prose.list(kills.map((origin) => inWords(disable.name, true, origin))), [
      ...kills.map(where),
      ...optIn
    ])
  }
  const subject = enable ?? (disable as Resolver.Outcome)
  const said = Resolver.value(subject)
  const reason = gate.listed
    ? listInWords(gate, subject, flag === true)
    : typeof said === "boolean"
      ? inWords(subject.name, said, subject.answers[0]?.origin)
      : `${subject.name} is not set${gate.default === "open" ? ", and they are on by default" : ""}`
  if (optIn.length > 0) return decision("closed", reason)
  const mayKill = disable?.answers.filter((answer) => Value.isUnknown(Tier.read(answer))) ?? []
  const unknown = new Set([
    ...(enable && Value.isUnknown(flag) ? [enable.name, ...Resolver.waitsFor(enable)] : []),
    ...mayKill.flatMap(({ waitsFor = [] }) => [disable?.name as string, ...waitsFor])
  ])
  return unknown.size > 0
    ? decision("undecided", `${Prose.are([...unknown])} not known until apply`)
    : decision("open", reason)
}
