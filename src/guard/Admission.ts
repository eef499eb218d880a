/**
 * The one step that says whether a call may talk to the service. Two things can stand in its way: a setting that is not
 * known yet, and a gate that is not open. A refresh then keeps its state, a write or an import fails, and a plan fails
 * only if the apply is sure to.
 */

import type { Decision } from "../config/Decision.ts"
import * as Needs from "../config/Needs.ts"
import type { Resolved } from "../config/Phases.ts"
import * as Consent from "../gates/Consent.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import type { Listed } from "../model/rules/Waivers.ts"
import type { Gate } from "../model/schema/References.ts"

type Diagnostics = ReadonlyArray<Diagnostic.Diagnostic>

/** One call about one type, of our own or of a wrapped provider. */
export interface Guarded {
  /** The type's full name. */
  readonly type: string
  readonly runtime: { readonly resolved: Resolved; readonly waivers: Listed; decide(gate: Gate): Decision }
  /** The settings that its connection needs, and that are not known yet. */
  readonly waitsFor: ReadonlyArray<string>
}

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

/**
 * How a kind of call takes what is in its way: an error refuses the call, and otherwise it waits. `settings` are unknown,
 * `gates` are needed and not open, and `undecided` are merely wanted.
 */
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

/** The CLIs allow no unknown in a data source's result, and keep its nulls for good. */
export const dataSource: Patience = cannotWait(
  "read",
  "Add depends_on to this data source, naming what the setting comes from, so that it is read during apply."
)

/** The CLIs give no address with the error of an import, so the message has the id, if there is one. */
export const importing = (id: string): Patience =>
  cannotWait("import", `Apply what it depends on first, with -target, and then import ${id ? Prose.quote(id) : "it"}.`)

export const listing: Patience = cannotWait("list", "Give the setting a value that is known before any apply.")

// Nothing that a provider is sent tells the two CLIs apart, so the message is for both.
const meanwhile =
  "Terraform goes on with its results unknown. OpenTofu refuses those: there, add depends_on to this block, naming what the setting comes from."

/** For an ephemeral resource, which is opened again at apply. */
export const opening: Patience = (type, { settings, gates }) => [
  ...(settings.length === 0
    ? []
    : [
        Diagnostic.warning(
          `${type} is not opened until ${Prose.are(settings)} known`,
          `${Needs.notKnown(settings)}, so nothing was sent. ${meanwhile}`
        )
      ]),
  ...gates.map(([need, decision]) =>
    decision.state === "closed"
      ? Consent.refused(need, decision)
      : Consent.undecided(need, decision, `Nothing was sent. ${meanwhile}`)
  )
]

/** For a refresh, which can leave the object in state as it was. */
export const keepsState: Patience = (type, { settings, gates }) => {
  if (settings.length === 0) return gates.map(([need, decision]) => Consent.notRefreshed(need, decision))
  const detail = `${Needs.notKnown(settings)}, so nothing was sent. The object stays in state as it was, and the plan does not show changes made outside it.`
  return [Diagnostic.warning(`${type} was not refreshed, because ${Prose.are(settings)} not known yet`, detail)]
}

/** For a plan, which sends nothing. It refuses what the apply is sure to refuse, or might refuse after a replacement's delete. */
export const planning =
  (replacing: boolean): Patience =>
  (_, { gates }) =>
    gates.map(([need, decision]) => {
      if (decision.state !== "closed" || !(need.certain || replacing))
        return Consent.undecided(
          need,
          decision,
          "If it is needed and they are off, the apply fails before it sends anything for this object."
        )
      const deletesFirst =
        "Whether it is used is not known until apply, when this object would have been deleted to be replaced. Apply what it depends on first, with -target."
      return Consent.refused(need, decision, need.certain ? "" : deletesFirst)
    })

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

export const admit = ({ type, runtime, waitsFor }: Guarded, request: Request): Verdict => {
  const settings = [...new Set([...waitsFor, ...Needs.waiting(runtime.resolved, request.settings ?? [])])]
  const decided = (needs: ReadonlyArray<Consent.Need>) =>
    needs.map((need): Obstacle => [need, runtime.decide(need.gate)])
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
