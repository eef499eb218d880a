/**
 * What goes to which API version in one call. A call gives its configuration and state, and gets one `Routing`, which
 * answers every question about gates that it has. Nothing here sends a request.
 */

import type { Decision } from "../config/Decision.ts"
import type { Diagnostic } from "../model/diagnostic/Diagnostic.ts"
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Changes from "./Changes.ts"
import * as Consent from "./Consent.ts"
import * as GateRecord from "./GateRecord.ts"
import * as Reads from "./Reads.ts"
import * as Uses from "./Uses.ts"

export type { Purpose } from "./Reads.ts"

/** What the declaration of a type says about gates. */
export interface Gated {
  /** The author's attributes. */
  readonly own: Field.Root
  /** The gate that the whole type is behind. */
  readonly gate: Gate | undefined
  /** For a resource that cannot mix versions, the gate whose API it moves to. */
  readonly movesTo: Gate | undefined
}

/** The object of a call. */
export interface Question {
  /** Left out of a refresh, an import and a delete, which go by the gated values in `prior`. */
  readonly config?: Value.Value
  readonly prior?: Value.Value
  /** The name of the gate that private state says the object has moved to. */
  readonly home?: string | undefined
  /** The attributes that the plan hook changed, which count as changes although only the service sets them. */
  readonly hooked?: ReadonlyArray<string> | undefined
}

/** What a create or an update has to do with one gate. */
export interface Write {
  readonly gate: Gate
  readonly fields: Uses.Fields
  /** What its `write` gets. Undefined if nothing changes, and the values need only outlast a stable update. */
  readonly changes: Readonly<Record<string, unknown>> | undefined
}

export interface Routing {
  /** The gate whose API the object lives in before the call. Undefined is the stable API. */
  readonly home: Gate | undefined
  /** The gate whose handlers take the whole object in this call. Undefined is the stable handlers. */
  readonly destination: Gate | undefined
  /** The attributes that those handlers are neither told nor asked. */
  readonly withheld: Uses.Fields
  /** What their input lacks: those, and a feature's default that is not configured and resets nothing. */
  unsent(planned: Value.Value): Uses.Fields
  /** The gates that any request about the object needs. */
  readonly objectNeeds: ReadonlyArray<Consent.Need>
  /** The gates that its values need, one for each place. */
  readonly valueNeeds: ReadonlyArray<Consent.Need>
  /** The gate of an unmixed resource, for when the stable API does not show an imported object. */
  hiddenNeeds(): ReadonlyArray<Consent.Need>
  /** In the plan of a create: what the delete of the object that it replaces needs. */
  predecessorNeeds(): ReadonlyArray<Consent.Need>
  /** Whether the object holds a gated value that only an operator can have set. */
  readonly chosen: boolean
  /** The gates that an imported object may turn out to use. */
  importNeeds(): ReadonlyArray<Consent.Need>
  /** The undecided gates that would add computed attributes to the result of a data source. */
  lookupNeeds(): ReadonlyArray<Consent.Need>
  /** The attributes that the gate's API fills in. */
  computed(gate: Gate): Uses.Fields
  /** The names of the attributes that the `update` handler must hear of. */
  changed(planned: Value.Value): ReadonlyArray<string>
  /** The writes that follow the stable one. */
  writes(planned: Value.Value): ReadonlyArray<Write>
  /**
   * The changes that take a gate's values from what a read has `seen` to what was planned. They repeat those of `write`,
   * since a read cannot show that each of them was made.
   */
  rewrite(write: Write, seen: Value.Value, planned: Value.Value): Write["changes"]
  /** Whether an unread value that was removed under a closed gate can now be cleared, which no drift could show. */
  readonly clearsUnread: boolean
  /** What `provider_gates` must go on listing, whatever the state holds, after a refresh or a call that got nowhere. */
  lingering(after: "refresh" | "failure"): ReadonlyArray<GateRecord.Entry>
  /** Whether the object still has an unknown that the stable `read` could fill in. */
  awaitsRead(object: Value.Value): boolean
  /** The read of a gate that follows the stable one, if there is to be one. */
  read(gate: Gate, purpose: Reads.Purpose, object: Value.Value): Reads.Read | undefined
  /** The value of `provider_gates`: what the configuration uses, and what a closed gate keeps from being cleared. */
  record(dropped?: ReadonlyArray<Uses.Use>): Value.Value
  /** A warning if this change moves the object to a gate's API for good. */
  moving(): ReadonlyArray<Diagnostic>
  /** Warnings for the gated values that a refresh cannot check, because their gate is closed. */
  unchecked(): ReadonlyArray<Diagnostic>
  /** The gated properties that leave the configuration, and that only a gate's `write` can clear on the service. */
  dropped(filled: Value.Value<Value.Slot>): ReadonlyArray<Uses.Use>
}

/** Whether only the operator can have set the value, so that leaving it out means clearing it. */
const isClearable = ({ field }: Pick<Uses.Use, "field">): boolean =>
  !field.options.gatedValues && !Field.isComputed(field)

export const make = (
  type: string,
  { own, gate: wholeGate, movesTo }: Gated,
  decide: (gate: Gate) => Decision,
  { config, prior = null, home: recorded, hooked = [] }: Question
): Routing => {
  const stored = Uses.usesInState(own, prior)
  const uses = config === undefined ? stored : Uses.uses(own, config)
  // The ordinary handlers read those, so only a configuration can need their gate.
  const features = Uses.uses(own, config ?? null, "feature")
  // A tainted object's private state is lost, so its record of gates, or a gated value in its state, counts as well.
  const home =
    prior !== null && (recorded === movesTo?.name || stored.length > 0 || GateRecord.lists(own, prior, movesTo))
      ? movesTo
      : undefined
  const destination = home ?? (uses.length > 0 ? movesTo : undefined)
  const withheld = destination ? new Set<Field.Field>() : Uses.withheld(own, uses)
  const isOpen = (gate: Gate): boolean => decide(gate).state === "open"
  const gateOf = (name: string) => own.shape.fields.get(name)?.options.gate
  const changed = (planned: Value.Value): ReadonlyArray<string> => [
    ...new Set([
      ...Changes.stable(own.shape, prior, planned, withheld),
      ...hooked.filter((name) => destination || !gateOf(name))
    ])
  ]
  const isAsStored = ({ field, path }: Uses.Use): boolean =>
    config !== undefined && Equality.equals(field.shape.type, Walk.at(config, path), Walk.at(prior, path))
  // A state cannot show a value that equals its default, or one that was removed under a closed gate. Its record can.
  const listed = movesTo ? [] : GateRecord.entries(own, prior).filter(isClearable)
  const held = Uses.fieldsOf([...stored, ...uses])
  const stranded = listed.filter(({ field }) => !held.has(field))
  /** What the gate's `write` gets of these fields, after a stable write of the attributes named in `sent`. */
  const changesOf = (gate: Gate, fields: Uses.Fields, planned: Value.Value, sent: ReadonlyArray<string>) => {
    const isHooked = hooked.some((name) => gateOf(name) === gate)
    // No read could show that a stable update has dropped an unread value.
    const due = uses.filter(({ field }) => isHooked || (sent.length > 0 && Uses.isUnread(field)))
    const resend = Uses.fieldsOf([...due, ...stranded].filter(({ field }) => fields.has(field)))
    return Changes.gated(own.shape, prior, planned, withheld, fields, { sent, resend })
  }
  return {
    home,
    destination,
    withheld,
    unsent: (planned) => {
      const set = [prior, planned].flatMap((object) => Uses.usesInState(own, Value.openAsNull(object), "feature"))
      return new Set([...withheld, ...Uses.atFeatureDefault(own, [...features, ...set])])
    },
    objectNeeds: [
      ...(wholeGate ? [Consent.ofType(wholeGate, type)] : []),
      ...(home ? [Consent.ofObject(home, type)] : [])
    ],
    valueNeeds: [...uses, ...features].map((use) => Consent.ofUse(use, isAsStored(use))),
    hiddenNeeds: () => (movesTo ? [Consent.ofHidden(movesTo, type)] : []),
    predecessorNeeds: () =>
      movesTo && recorded === movesTo.name && uses.length === 0 ? [Consent.ofObject(movesTo, type)] : [],
    chosen: uses.some(({ field }) => !Field.isComputed(field)),
    importNeeds: () => Uses.writable(own).map((gate) => Consent.ofPart(gate, type)),
    lookupNeeds: () =>
      Field.descendants(own.shape).flatMap(([name, field]) => {
        const { gate } = field.options
        if (!gate || !Uses.computed(own, gate).includes(field)) return []
        const { state, requested } = decide(gate)
        return state === "undecided" && requested ? [Consent.ofType(gate, `${type}.${name}`)] : []
      }),
    computed: (gate) => new Set(Uses.computed(own, gate)),
    changed,
    writes: (planned) =>
      (destination ? [] : own.gates.filter(isOpen)).flatMap((gate) => {
        const fields = Uses.fieldsOf([...uses, ...stored.filter(isClearable), ...stranded], gate)
        const sent = changed(planned)
        const changes = changesOf(gate, fields, planned, sent)
        const isAtRisk =
          sent.length > 0 &&
          (uses.some((use) => use.gate === gate) || changesOf(gate, fields, planned, []) !== undefined)
        return changes !== undefined || isAtRisk ? [{ gate, fields, changes }] : []
      }),
    rewrite: ({ gate, fields }, seen, planned) => {
      const sent = changed(planned)
      const resend = new Set([...fields].filter((field) => changesOf(gate, new Set([field]), planned, sent)))
      return Changes.gated(own.shape, seen, planned, withheld, fields, { sent: [], resend })
    },
    clearsUnread: stranded.some(({ gate, field }) => isOpen(gate) && Uses.isUnread(field)),
    lingering: (after) =>
      listed.filter(
        (entry) =>
          Uses.isUnread(entry.field) || !isOpen(entry.gate) || (after === "failure" && stranded.includes(entry))
      ),
    awaitsRead: (object) => Uses.unknown(own, object, withheld).some((field) => !withheld.has(field)),
    read: (gate, purpose, object) =>
      Reads.of(
        {
          own,
          unmixed: movesTo !== undefined,
          uses: purpose === "refresh" ? [...uses, ...stranded] : uses,
          purpose,
          object
        },
        gate,
        decide(gate)
      ),
    record: (dropped = []) => {
      const removed = [
        ...stranded,
        ...dropped.map(({ gate, field, path }) => ({ gate, field, name: Path.names(path) }))
      ]
      const left = removed.filter(({ gate }) => !isOpen(gate))
      // An unknown may decide whether an element loses its value or goes altogether.
      const isInDoubt = dropped.some(({ gate }) => !isOpen(gate)) && !Value.isKnown(config ?? null)
      return isInDoubt || left.some(({ gate }) => decide(gate).state === "undecided")
        ? GateRecord.unknown
        : GateRecord.ofUses([wholeGate, home], [...uses, ...features], config ?? null, left)
    },
    moving: () => (prior !== null && destination && !home ? [Consent.moving(destination, type, uses)] : []),
    unchecked: () =>
      own.gates.flatMap((gate) => {
        const chosen = stored.filter(
          (use) => use.gate === gate && (use.field.options.gatedValues || !Field.isComputed(use.field))
        )
        return chosen.length > 0 && decide(gate).state === "closed"
          ? [Consent.unchecked(type, chosen, decide(gate))]
          : []
      }),
    dropped: (filled) => {
      if (movesTo || stored.length === 0) return []
      const used = Uses.fieldsOf(uses)
      return Uses.usesInState(own, Changes.remaining(own.shape, prior, filled)).filter(
        (use) => !used.has(use.field) && isClearable(use)
      )
    }
  }
}
