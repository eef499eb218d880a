/**
 * Keeps an object on the server or tenant that it has recorded. Nothing is read or written on another one, and "gone" is
 * not believed from another one, unless the operator has taken one of three ways out.
 */
import { acceptEmptyTarget, acceptTargetChange, targetName } from "../config/Declaration.ts"
import type { Resolved } from "../config/Phases.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import * as Value from "../model/value/Value.ts"
import * as Moves from "./Moves.ts"
import * as Target from "./Target.ts"

type Diagnostics = ReadonlyArray<Diagnostic.Diagnostic>

/** The object that a call is about. */
export interface Subject {
  readonly type: string
  /** Its `id`, if that may be shown. The CLIs give no address with the error of a delete. */
  readonly id?: Value.Value
  /** Its target, as a map of texts. Null if it has none yet, or is still to be created. */
  readonly recorded: Value.Value
}

export interface TargetGuard {
  /** An error if the object lives on another target, and the operator has not accepted that. */
  readonly refusals: Diagnostics
  /** For a write: an error if the object is on its way to an accepted target, where no refresh has found it. */
  unconfirmed(): Diagnostics
  /** For a write to an object that has no record of its target: an error, unless the operator vouches for this one. */
  unrecorded(): Diagnostics
  /** The error to give if a read does not find the object, or none if "gone" can be believed. */
  doubts(spelt: string | undefined): Diagnostics
  /** Whether the object has no record of its target, while the provider's is not known either. */
  readonly isUnplaced: boolean
  /** How the target is spelt now, for private state. */
  readonly spelling: string | undefined
  /** What an object records once it is made or found. Null if the provider has no target. */
  current(): Value.Value
  /** The same for the plan of a create, with an unknown for whatever may differ at apply. */
  planned(): Value.Value
}

type Named = Pick<Moves.Move, "now" | "normal">

const nameOf = ({ now }: Named): string => now || "unset"

/** Whether the setting `wayOut`, such as `accept_target_change`, names each of these values. */
const accepts = (resolved: Resolved, wayOut: string, values: ReadonlyArray<Named>): boolean => {
  const given = Resolver.value(resolved.setting(wayOut))
  if (typeof given !== "string") return false
  const texts = [given, ...given.split(",")].filter((text) => text.trim() !== "")
  return values.every(
    (one) => `,${given.trim()},`.includes(`,${nameOf(one)},`) || texts.some((text) => one.normal(text) === one.now)
  )
}

/** The variable of `wayOut` with this value, ready for a shell. It is indented, so that the CLIs do not wrap it. */
const paste = (resolved: Resolved, wayOut: string, value: string): string => {
  const word = /^[\w@%+=:,./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`
  return `\n\n  ${resolved.setting(wayOut).field.options.env}=${word}\n\n`
}

/** A sentence for each way out that is set and does not help. */
const unhelpful = (resolved: Resolved): ReadonlyArray<string> =>
  [acceptTargetChange, acceptEmptyTarget].flatMap((wayOut) => {
    const outcome = resolved.setting(wayOut)
    const given = Resolver.value(outcome)
    if (!Value.isKnown(given)) return `${wayOut} must be known at plan time, and is not.`
    return given ? `${wayOut}, from ${outcome.answers[0]?.origin.description}, does not name this target.` : []
  })

const describe = (moved: ReadonlyArray<Moves.Move>): string =>
  moved
    .map(({ name, now, then, origin }) => {
      const [before, after] = [then && Prose.quote(then), origin && `${Prose.quote(now)}, from ${origin}`]
      return `${name} was ${before || "not set"} and is now ${after || "not set"}.`
    })
    .join(" ")

const changed = (moved: ReadonlyArray<Moves.Move>, detail: string): Diagnostics => [
  Diagnostic.error(`${Prose.list(moved.map(({ name }) => name))} changed`, detail.trim())
]

/** `name` is the `target_name` to offer, if any. */
const elsewhere = (resolved: Resolved, object: string, moved: ReadonlyArray<Moves.Move>, name: Value.Value): string => {
  const value = moved.map(nameOf).join(",")
  const argument = (wayOut: string): string =>
    resolved.declaration.foreignBlock ? "" : ` ${wayOut} = ${Prose.quote(value)} in the provider block, or`
  return [
    `${object} lives on another target than the provider points at, so it was not read or changed. `,
    [describe(moved), ...unhelpful(resolved)].join(" "),
    `\n\nPoint the provider back${moved.some((one) => one.name === Moves.targetId) ? ", and check that its credentials are of the same account" : ""}. If the object has really moved, set${argument(acceptTargetChange)} this for one apply:`,
    paste(resolved, acceptTargetChange, value),
    "If the target was replaced on purpose, this plans anew whatever it lacks:",
    paste(resolved, acceptEmptyTarget, value),
    typeof name === "string" && moved.some(({ kind }) => kind === "address")
      ? `If the address is a tunnel's and differs in each run, keep a ${targetName} for the server behind it:${paste(resolved, targetName, name)}`
      : ""
  ].join("")
}

/** `names` are the settings that make up the target. */
export const make = (
  resolved: Resolved,
  names: ReadonlyArray<string>,
  { type, id: shown, recorded }: Subject,
  id?: Moves.Id
): TargetGuard => {
  const target = Target.of(resolved, names)
  const { parts, name } = target
  // Under a name or an id, the host and the port may differ in each run.
  const spelling = target.spelling[name === null && id === undefined ? "whole" : "afterHost"]
  const object = typeof shown === "string" ? `The ${type} ${Prose.quote(shown)}` : `This ${type}`
  const moved = recorded === null ? [] : Moves.between(target, id, recorded)
  const unnamed = moved.filter(({ named }) => !named)
  const isAccepted = () => [acceptTargetChange, acceptEmptyTarget].some((way) => accepts(resolved, way, unnamed))
  const storedId = Value.get(recorded, Moves.targetId)
  /** The values by which an operator accepts a target that has not moved. With no target setting, that is the recorded id. */
  const known = (): ReadonlyArray<Named> => {
    const own =
      name === null ? parts : [{ now: name, normal: String }, ...parts.filter(({ kind }) => kind !== "address")]
    return (own.length > 0 ? own : [{ now: storedId, normal: String }]).flatMap(({ now, normal }) =>
      typeof now === "string" ? [{ now, normal }] : []
    )
  }
  const offer = (wayOut: string, values: ReadonlyArray<Named>) => paste(resolved, wayOut, values.map(nameOf).join(","))
  const entries = (ownId: Value.Value, open: (part: Target.Part) => boolean): Value.Value => {
    const all = new Map<string, Value.Value>(parts.map((one) => [one.name, open(one) ? Value.unknown : one.now]))
    if (name !== null) all.set(targetName, name)
    if (ownId !== null) all.set(Moves.targetId, ownId)
    return all.size > 0 ? all : null
  }
  return {
    spelling,
    isUnplaced: recorded === null && parts.some(({ now }) => Value.isUnknown(now)),
    refusals:
      unnamed.length === 0 || isAccepted()
        ? []
        : changed(
            unnamed,
            elsewhere(resolved, object, unnamed, name === null ? (Value.get(recorded, targetName) ?? "NAME") : null)
          ),
    unconfirmed: () =>
      moved.length === 0
        ? []
        : changed(
            moved,
            `${object} has not been found on the accepted target yet, so nothing was sent. ${describe(moved)}\n\nMake a new plan without -refresh=false, once the provider's settings are known. Its refresh records the move.`
          ),
    unrecorded: () => {
      const values = known()
      if (values.length > 0 && accepts(resolved, acceptTargetChange, values)) return []
      const vouch =
        values.length > 0 && ` Or, if you know that it lives on this target:${offer(acceptTargetChange, values)}`
      const detail = `${object} was not refreshed for this plan, and the plan has no record of its target. A write could reach an object of the same name on another server, so nothing was sent.\n\nMake a new plan without -refresh=false, once the provider's settings are known.${vouch || ""}`
      return [Diagnostic.error(`Cannot tell where this ${type} lives`, detail.trim())]
    },
    doubts: (spelt) => {
      const unvouched = storedId !== null && id === null
      // One variable gives every alias the same `target_name`, so under a name, "gone" is believed only from the same host.
      const strayed = name === null || typeof id === "string" ? [] : Moves.toOtherHosts(target, recorded)
      if (moved.length + strayed.length === 0 && !unvouched && (recorded === null || spelt === spelling)) return []
      const values = moved.length > 0 ? moved : known()
      if (accepts(resolved, acceptEmptyTarget, values)) return []
      const cause =
        describe(moved.length > 0 ? moved : strayed) ||
        (unvouched
          ? "The service said who it is when the object was last found, and now does not."
          : `${Prose.list(names, "or")} may be spelt another way than when it was last found, such as with a final slash or another query.`)
      const detail = `${object} was not found, but the wrong server may have answered, so it stays in state. ${cause}\n\nSet the provider back as it was. If this is the right server, this plans anew whatever it lacks:${offer(acceptEmptyTarget, values)}`
      return [Diagnostic.error(`Cannot tell whether this ${type} is gone`, detail.trim())]
    },
    current: () => entries(typeof id === "string" ? id : moved.length === 0 ? storedId : null, () => false),
    planned: () =>
      // An unknown name or id may turn out null, and then the map has no key for it.
      Value.isUnknown(name) || Value.isUnknown(id ?? null)
        ? Value.unknown
        : entries(id ?? null, ({ kind }) => (id ? kind !== "other" : name !== null && kind === "address"))
  }
}

/** The object with this target in it, if it has one. */
export const record = (object: Value.Value, target: Value.Value): Value.Value =>
  target !== null && Value.isEntries(object) ? new Map(object).set(Target.attribute, target) : object
