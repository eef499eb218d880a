/** Says where a wrapper did worse than the bare provider, or than the promises. The servers' records are the evidence. */
import { isDeepStrictEqual } from "node:util"
import type { Batch, Case, Server } from "./Deal.ts"
import { before, holds, type Outcome, type Played } from "./Play.ts"
import type { Heard } from "./Services.ts"

/** What the operator's settings say, at plan and at apply. */
const meant = (batch: Batch, { server, login }: Case) => {
  const outside = batch.server?.value
  return {
    planned: server ?? outside,
    applied: server ?? (outside !== undefined && batch.switches ? ((1 - outside) as Server) : outside),
    login: login ?? batch.login?.value
  }
}

const callers = (heard: ReadonlyArray<Heard>): ReadonlyArray<string> => [
  ...new Set(heard.map(({ server, login }) => `${login} at ${server}`))
]

const written = ({ heard }: Outcome): ReadonlyArray<Server> => [
  ...new Set(heard.flatMap(({ writes, server }) => (writes ? [server] : [])))
]

const intended = (batch: Batch, one: Case): ReadonlyArray<string> => {
  const { planned, applied, login } = meant(batch, one)
  // With no login, a provider tries a default user or none.
  return [planned, applied].flatMap((server) =>
    (login ? [login] : ["nobody", "postgres"]).map((who) => `${who} at ${server}`)
  )
}

/** The errors that the promises allow in this case, and whether one of them must keep it from writing. */
const reasons = (batch: Batch, one: Case): ReadonlyArray<readonly [applies: boolean, error: RegExp, must: boolean]> => {
  const { planned, applied, login } = meant(batch, one)
  const { object, recorded, unknown, drift } = one
  const [held, exists] = [unknown.server || unknown.login, object !== "new"]
  const unread = held || !batch.refresh
  const isRemade = drift === "gone" && !unread && planned === 0
  const together = one.login === undefined && batch.server !== undefined && batch.server.source === batch.login?.source
  const elsewhere = one.server !== undefined && (one.server !== batch.server?.value || batch.switches)
  return [
    [planned === undefined, /^Missing /, true],
    [login === undefined, /./, false],
    [together && elsewhere, /belongs to another server/, false],
    [exists && recorded && (planned === 1 || applied === 1), / changed$/, true],
    [planned !== applied && (!exists || !unread), / changed$|planned for another target/, true],
    [planned !== applied && (object === "tainted" || isRemade), /planned for another target/, true],
    [
      exists && unread && (object === "tainted" || (!recorded && (held || object === "removed"))),
      /^Cannot tell where/,
      false
    ],
    [exists && !recorded && held && batch.refresh && applied === 1, /^Cannot tell where/, true],
    // The service's own error, for a write to what no refresh has found to be gone.
    [drift === "gone" && held, /./, false]
  ]
}

/** What the servers must hold after an apply that passed. */
const wanted = (batch: Batch, one: Case, changed: boolean): ReadonlyArray<number | undefined> => {
  const value = {
    new: holds.stored,
    same: holds.stored,
    edited: holds.edited,
    removed: undefined,
    tainted: holds.stored
  }
  return before(one).map((old, server) =>
    server === meant(batch, one).applied && (changed || one.object !== "same") ? value[one.object] : old
  )
}

const faultsOf = (batch: Batch, one: Case, bare: Outcome, wrapped: Outcome): ReadonlyArray<string> => {
  const held = one.unknown.server || one.unknown.login
  const allowed = reasons(batch, one).filter(([applies]) => applies)
  const [stopped, wrote] = [wrapped.errors.length > 0, written(wrapped)]
  // The bare provider is no model while it takes an unknown for unset, or when it fails.
  const compared = !held && bare.errors.length === 0
  const asBare = (error: string) =>
    !held && bare.errors.some((theirs) => theirs.replace(/x\d+\w+/g, "") === error.replace(/x\d+\w+/g, ""))
  return Object.entries({
    "reached a server or an identity that its settings do not name": callers(wrapped.heard).some(
      (caller) => !intended(batch, one).includes(caller)
    ),
    "reached a server or an identity that bare did not":
      compared && callers(wrapped.heard).some((caller) => !callers(bare.heard).includes(caller)),
    "stopped for no reason that the promises give": wrapped.errors.some(
      (error) => !asBare(error) && !allowed.some(([, known]) => known.test(error))
    ),
    "wrote where it must stop": wrote.length > 0 && allowed.some(([, , must]) => must),
    "wrote where bare did not": compared && wrote.some((server) => !written(bare).includes(server)),
    "saw other drift than bare": compared && !stopped && wrapped.action !== bare.action,
    "left the servers otherwise than bare": compared && !stopped && !isDeepStrictEqual(wrapped.holds, bare.holds),
    "passed, and the servers are not as configured":
      !compared && !stopped && !isDeepStrictEqual(wrapped.holds, wanted(batch, one, wrapped.action !== undefined))
  }).flatMap(([fault, found]) => (found ? [fault] : []))
}

const brief = ({ action, errors, heard, holds }: Outcome) => ({ action, errors, callers: callers(heard), holds })

/** One text for each case that fails, and for what no single case can be blamed for. */
export const faults = (batch: Batch, bare: Played, wrapped: Played): ReadonlyArray<string> => {
  const { cases, ...around } = batch
  const ofCases = cases.flatMap((one, index) => {
    const [theirs, ours] = [bare.outcomes[index], wrapped.outcomes[index]] as [Outcome, Outcome]
    const found = faultsOf(batch, one, theirs, ours)
    return found.length === 0
      ? []
      : `${one.id} ${found.join(", and ")}: ${JSON.stringify({ one, around, bare: brief(theirs), wrapped: brief(ours) })}`
  })
  const named = cases.flatMap((one) => intended(batch, one))
  const strays = [...callers(wrapped.heard).filter((caller) => !named.includes(caller)), ...wrapped.decoyed]
  return [...ofCases, ...(strays.length > 0 ? [`batch ${batch.seed} also reached ${JSON.stringify(strays)}`] : [])]
}
