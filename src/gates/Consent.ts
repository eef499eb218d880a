/** What the operator is told when something needs a gate that is not open. */

import type { Decision } from "../config/Decision.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Path from "../model/value/Path.ts"
import type { Use } from "./Uses.ts"

/** Something that exists only behind a gate. */
export interface Need {
  readonly gate: Gate
  /** What the summary names. */
  readonly subject: string
  /** A sentence without its full stop. */
  readonly claim: string
  /** How to do without the gate, if there is a way. */
  readonly wayOut: string | undefined
  /** A sentence to end a refusal with. */
  readonly hint?: string
  readonly line: Path.Path | undefined
  readonly certain: boolean
}

const behind = ({ name, api }: Gate): string =>
  api ? `exists only in the ${name} API` : `is one of the ${name} features`

/** `asStored` says that state has the same value, in which case `ignore_changes` may have copied it from there. */
export const ofUse = ({ gate, field, path, secret, values, certain }: Use, asStored = false): Need => {
  const subject = Path.format(path)
  const shown = (secret ? [] : certain ? values : (field.options.gatedValues ?? [])).map(Prose.quote)
  const byValue = field.options.gatedValues !== undefined
  const what = byValue
    ? `${shown.length > 0 ? `The value ${Prose.list(shown, "or")}` : "A value"} of ${subject}`
    : `The property ${subject}`
  return {
    gate,
    subject,
    claim: `${what} ${behind(gate)}`,
    wayOut: byValue ? "Use another value" : "Remove the property",
    ...(asStored && {
      hint: `If ${subject} is not in the configuration, ignore_changes has copied it from state: take it out of that list.`
    }),
    line: secret ? undefined : path,
    certain
  }
}

export const ofType = (gate: Gate, type: string): Need => ({
  gate,
  subject: type,
  claim: `${type} ${behind(gate)}`,
  wayOut: undefined,
  line: undefined,
  certain: true
})

export const ofPart = (gate: Gate, type: string): Need => ({
  ...ofType(gate, type),
  claim: `Part of ${type} exists only in the ${gate.name} API`
})

/** An object that the stable API can no longer be trusted with. */
export const ofObject = (gate: Gate, type: string): Need => ({
  ...ofType(gate, type),
  subject: `This ${type}`,
  claim: `This ${type} lives in the ${gate.name} API`
})

/** An imported object that the stable API does not show. */
export const ofHidden = (gate: Gate, type: string): Need => ({
  ...ofObject(gate, type),
  claim: `The stable API does not show this ${type}. If the id is right, it lives in the ${gate.name} API`
})

/** The object that is to replace the one that is about to be deleted. */
export const ofSuccessor = (gate: Gate, type: string): Need => ({
  ...ofType(gate, `The replacement of this ${type}`),
  claim: `The old object was not deleted. Its replacement needs the ${gate.name} ${gate.api ? "API" : "features"}`
})

const closedBecause = ({ gate, claim }: Need, { reason }: Decision): string =>
  `${claim}, and ${gate.name} features are off: ${reason}.`

export const refused = (need: Need, decision: Decision, consequence = ""): Diagnostic.Diagnostic => {
  const way = need.wayOut ? `${need.wayOut}, or ${decision.wayIn}.` : `To go on, ${decision.wayIn}.`
  const detail = [closedBecause(need, decision), consequence, way, need.hint].filter(Boolean).join(" ")
  return Diagnostic.error(`${need.subject} needs ${need.gate.name} features`, detail, need.line)
}

const whyOpen = (need: Need, decision: Decision): string =>
  decision.state === "undecided"
    ? `${need.claim}. Whether ${need.gate.name} features are on is undecided: ${decision.reason}.`
    : `${closedBecause(need, decision)} Whether it is used here is not known until apply.`

export const undecided = (need: Need, decision: Decision, consequence: string): Diagnostic.Diagnostic =>
  Diagnostic.warning(
    `${need.subject} may need ${need.gate.name} features`,
    `${whyOpen(need, decision)} ${consequence}`,
    need.line
  )

/** For a call that cannot be left for later: an error unless the gate is open. */
export const demand = (need: Need, decision: Decision, wayOut: string): ReadonlyArray<Diagnostic.Diagnostic> => {
  if (decision.state === "open") return []
  if (decision.state === "closed") return [refused(need, decision)]
  const summary = `Cannot tell yet whether ${need.gate.name} features are on`
  return [Diagnostic.error(summary, `${whyOpen(need, decision)} ${wayOut}`, need.line)]
}

export const notRefreshed = (need: Need, decision: Decision): Diagnostic.Diagnostic => {
  const why =
    decision.state === "closed"
      ? `${closedBecause(need, decision)} To refresh it, ${decision.wayIn}.`
      : whyOpen(need, decision)
  return Diagnostic.warning(`${need.subject} was not refreshed`, `${why} It stays in state as it was.`)
}

export const forgotten = (
  { gate, path }: Use,
  { state, reason, wayIn }: Decision,
  caveat = ""
): Diagnostic.Diagnostic => {
  const subject = Path.format(path)
  const detail =
    state === "closed"
      ? `${subject} leaves the state, but the service still has it, because ${gate.name} features are off: ${reason}. provider_gates goes on listing it. To clear it there too, ${wayIn}.`
      : `Whether ${gate.name} features are on is undecided: ${reason}. If they end up off, ${subject} leaves the state, but the service still has it.`
  return Diagnostic.warning(
    `${subject} ${state === "closed" ? "is" : "may be"} forgotten, not cleared`,
    `${detail} ${caveat}`.trim()
  )
}

/** For a property that is removed under a gate which was open at the last refresh, and is not now. */
export const notCleared = (use: Use, decision: Decision): Diagnostic.Diagnostic => {
  const need = { ...ofUse(use), wayOut: undefined, line: undefined }
  const consequence = `They were on at this object's last refresh, so the plan is to clear ${need.subject} on the service. To forget it instead, make a new plan without -refresh=false.`
  return decision.state === "closed"
    ? refused(need, decision, consequence)
    : undecided(need, decision, `${consequence} Otherwise the apply fails if they are off.`)
}

/** For a property that is removed under a gate which was closed at the last refresh, and which another one now needs. */
export const inDoubt = ({ gate, path }: Use): Diagnostic.Diagnostic =>
  Diagnostic.error(
    `Cannot tell whether to clear ${Path.format(path)}`,
    `At this object's last refresh ${gate.name} features were off, so a saved plan may have said that the service keeps it. Nothing was sent. Make a new plan without -refresh=false.`
  )

const pathsOf = (uses: ReadonlyArray<Use>): ReadonlyArray<string> => [
  ...new Set(uses.map(({ path }) => Path.names(path)))
]

/** For a change that moves an object of an unmixed resource out of the stable API. */
export const moving = ({ name }: Gate, type: string, uses: ReadonlyArray<Use>): Diagnostic.Diagnostic =>
  Diagnostic.warning(
    `This ${type} ${uses.some(({ certain }) => certain) ? "moves" : "may move"} to the ${name} API for good`,
    `Using ${Prose.list(pathsOf(uses))} moves the whole object. Removing that later does not move it back, and from then on every refresh, change and delete needs ${name} features. Only a replacement returns it to the stable API.`
  )

/** For a refresh that leaves these uses of one closed gate as they are in state. */
export const unchecked = (
  type: string,
  uses: ReadonlyArray<Use>,
  { reason, wayIn }: Decision
): Diagnostic.Diagnostic => {
  const name = uses[0]?.gate.name
  return Diagnostic.warning(
    `The ${name} values of ${type} were not checked`,
    `${Prose.are(pathsOf(uses))} left as in state, whatever the service now has, because ${name} features are off: ${reason}. To check, ${wayIn}.`
  )
}
