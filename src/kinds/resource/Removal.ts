/**
 * Keeps to what a plan said about a gated property that leaves the configuration: it is cleared on the service if the
 * gate is open, and only forgotten if it is closed. The planned value is null either way, so the choice must travel in
 * private state. An update gets the private state of the refresh and never that of the first plan, so the refresh
 * records whether the gate was open, and every plan goes by that record.
 */

import type { Decision } from "../../config/Decision.ts"
import * as Consent from "../../gates/Consent.ts"
import * as GateRecord from "../../gates/GateRecord.ts"
import * as Routing from "../../gates/Routing.ts"
import * as Uses from "../../gates/Uses.ts"
import type { Diagnostic } from "../../model/diagnostic/Diagnostic.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Draft } from "../../model/value/Draft.ts"
import type { Value } from "../../model/value/Value.ts"
import type { Call } from "../runtime/Call.ts"
import type { Private } from "../state/Private.ts"

type Recorded = Pick<Private, "closed" | "undecided">

/** The gates that `state` uses and that are not open now. An unmixed object forgets nothing. */
export const record = ({ definition: { own, movesTo }, runtime }: Call, state: Value): Recorded => {
  const shut = movesTo ? [] : own.gates.filter((gate) => runtime.decide(gate).state !== "open")
  const used = new Set(
    shut.length === 0
      ? []
      : [...Uses.usesInState(own, state), ...GateRecord.entries(own, state)].map(({ gate }) => gate)
  )
  const named = (wanted: Decision["state"]) =>
    shut.filter((gate) => used.has(gate) && runtime.decide(gate).state === wanted).map(({ name }) => name)
  return { closed: named("closed"), undecided: named("undecided") }
}

const asRefreshed: Decision = {
  state: "closed",
  reason: "they were at this object's last refresh, which the plan goes by",
  wayIn: "make a new plan with them on, and without -refresh=false",
  requested: false
}

/** The routing of a plan or a write. A gate that has opened since the refresh stays closed, unless `config` needs it. */
export const route = (call: Call, config: Value, prior: Value, { home, hooked, closed }: Private): Routing.Routing => {
  const { type, definition, runtime } = call
  if (prior === null || closed === undefined) return call.route({ config, prior, home, hooked })
  const needed = new Set(Uses.uses(definition.own, config).flatMap(({ gate, certain }) => (certain ? [gate] : [])))
  const decide = (gate: Gate): Decision => {
    const now = runtime.decide(gate)
    return now.state !== "closed" && closed.includes(gate.name) && !needed.has(gate) ? asRefreshed : now
  }
  return Routing.make(type, definition, decide, { config, prior, home, hooked })
}

/** A warning for each property that is forgotten, and an error where that may not be what the first plan said. */
export const review = (
  { runtime }: Call,
  routing: Routing.Routing,
  filled: Draft,
  { closed = [], undecided = [] }: Recorded
): ReadonlyArray<Diagnostic> =>
  routing.dropped(filled).flatMap((use) => {
    const { gate } = use
    const now = runtime.decide(gate)
    if (closed.includes(gate.name)) {
      if (now.state === "closed") return [Consent.forgotten(use, now)]
      const needed = routing.valueNeeds.some((need) => need.gate === gate && need.certain)
      return [needed ? Consent.inDoubt(use) : Consent.forgotten(use, asRefreshed)]
    }
    if (now.state === "open") return []
    if (!undecided.includes(gate.name)) return [Consent.notCleared(use, now)]
    const caveat =
      "The last refresh could not tell, so a plan with -refresh=false clears it if they are on at its apply."
    return [Consent.forgotten(use, now, now.state === "closed" ? caveat : "")]
  })
