/**
 * The one step that says whether a call may talk to the service. Two things can stand in its way: a setting that is not
 * known yet, and a gate that is not open. A refresh then keeps its state, a write or an import fails, and a plan fails
 * only if the apply is sure to.
 */

import type { Decision } from "../../config/Decision.ts"
import * as Needs from "../../config/Needs.ts"
import * as Consent from "../../gates/Consent.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type { Call } from "./Call.ts"

type Diagnostics = ReadonlyArray<Diagnostic.Diagnostic>

export interface Verdict {
  /**
   * - `proceed`: nothing is in the way.
   * - `wait`: send nothing and reply with what is known. A later call will ask again.
   * - `defer`: the same, and ask the CLI to put the object off to a later plan.
   * - `refuse`: send nothing and fail.
   */
  readonly outcome: "proceed" | "wait" | "defer" | "refuse"
  /** Errors for a refusal, and otherwise warnings. */
  readonly diagnostics: Diagnostics
}

type Obstacle = readonly [need: Consent.Need, decision: Decision]

/** Words what is in a call's way. Where that is an error the call is refused, and where it is not, the call waits. */
export type Patience = (
  type: string,
  obstacles: {
    readonly settings: ReadonlyArray<string>
    readonly gates: ReadonlyArray<Obstacle>
    readonly undecided: ReadonlyArray<Obstacle>
  }
) => Diagnostics

/** For a call that happens once and cannot be made up for: a write, an import or the read of a data source. */
export const cannotWait =
  (action: string, wayOut = "Apply what it depends on first, with -target."): Patience =>
  (type, { settings, gates, undecided }) => [
    ...(settings.length === 0
      ? []
      : [
          Diagnostic.error(
            `Cannot ${action} ${type} until ${Prose.are(settings)} known`,
            `${Needs.notKnown(settings)}, so nothing was sent. ${wayOut}`
          )
        ]),
    ...[...gates, ...undecided].flatMap(([need, decision]) => Consent.demand(need, decision, wayOut))
  ]

/** For a refresh, which can leave the object in state as it was. */
export const keepsState: Patience = (type, { settings, gates }) => {
  if (settings.length === 0) return gates.map(([need, decision]) => Consent.notRefreshed(need, decision))
  const detail = `${Needs.notKnown(settings)}, so nothing was sent. The object stays in state as it was, and the plan does not show changes made outside it.`
  return [Diagnostic.warning(`${type} was not refreshed, because ${Prose.are(settings)} not known yet`, detail)]
}

/** For a plan, which sends nothing. It refuses only what is sure to be refused at apply. */
export const untilApply =
  (consequence: (decision: Decision) => string): Patience =>
  (_, { gates }) =>
    gates.map(([need, decision]) =>
      decision.state === "closed" && need.certain
        ? Consent.refused(need, decision)
        : Consent.undecided(need, decision, consequence(decision))
    )

export interface Request {
  readonly patience: Patience
  /** The gates that must be open. */
  readonly needs: ReadonlyArray<Consent.Need>
  /** The gates that the call would use if they are open, and does without if they are closed. */
  readonly wants?: ReadonlyArray<Consent.Need>
  /** The settings that the call reads, beside those of its client and the provider's layer. */
  readonly settings?: ReadonlyArray<string>
  readonly deferralAllowed?: boolean
}

/** `settings` are the unknown ones that the call needs. */
export const decide = (
  type: string,
  gate: Call["runtime"]["decide"],
  settings: ReadonlyArray<string>,
  request: Request
): Verdict => {
  const decided = (needs: ReadonlyArray<Consent.Need>) => needs.map((need): Obstacle => [need, gate(need.gate)])
  const isUndecided = ([, { state }]: Obstacle): boolean => state === "undecided"
  const gates = decided(request.needs).filter(([, { state }]) => state !== "open")
  const undecided = decided(request.wants ?? []).filter(isUndecided)
  const diagnostics = request.patience(type, { settings, gates, undecided })
  const refused = diagnostics.some(Diagnostic.isError)

  const laterMayHelp = settings.length > 0 || [...gates, ...undecided].some(isUndecided)
  const refusedForGood = refused && gates.some(([{ certain }, { state }]) => certain && state === "closed")
  if (request.deferralAllowed && laterMayHelp && !refusedForGood) {
    // A CLI that allows deferral and then ignores it would otherwise take the reply without a word.
    return { outcome: "defer", diagnostics: diagnostics.map((one) => ({ ...one, severity: "warning" })) }
  }
  return { outcome: refused ? "refuse" : settings.length + gates.length > 0 ? "wait" : "proceed", diagnostics }
}

export const admit = ({ type, definition, runtime }: Call, request: Request): Verdict =>
  decide(
    type,
    runtime.decide,
    Needs.waiting(runtime.resolved, [...definition.needs, ...(request.settings ?? [])]),
    request
  )
