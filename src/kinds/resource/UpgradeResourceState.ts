/** Converts a stored state from any earlier version of the schema to the current one. */

import * as Effect from "effect/Effect"
import * as GateRecord from "../../gates/GateRecord.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Scrubber from "../../model/diagnostic/Scrubber.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Secrets from "../../model/schema/Secrets.ts"
import * as Walk from "../../model/schema/Walk.ts"
import * as Sync from "../../model/task/Sync.ts"
import * as ValueJson from "../../model/value/json/ValueJson.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import { ValueError } from "../../model/value/ValueError.ts"
import type { StoredState } from "../runtime/Handlers.ts"
import * as ProviderFault from "../runtime/ProviderFault.ts"
import * as AddedAttributes from "./AddedAttributes.ts"
import type { ResourceDefinition } from "./ResourceDefinition.ts"
import type { Raw } from "./ResourceRequests.ts"

/**
 * The attributes that hold something and that the schema no longer has. The CLIs send those only with an earlier version
 * or a move: from a state of the current version they remove them first.
 */
const dropped = (shape: Field.Shape, stored: Value.Value): ReadonlyArray<string> => {
  const names: Array<string> = []
  Walk.walk(shape, stored, (value, place) => {
    if (place.shape.kind !== "object") return
    for (const [key, member] of Value.members(value))
      if (member !== null && !place.shape.fields.has(String(key))) names.push(Path.names([...Walk.pathOf(place), key]))
  })
  return names.sort()
}

/** The numbers that a handler would get as other numbers. No other check applies to what is stored. */
const inexact = (shape: Field.Shape, state: Value.Value): ReadonlyArray<Plain.Problem> => {
  const problems: Array<Plain.Problem> = []
  Walk.walk(shape, state, (value, place) => {
    if (place.shape.kind !== "number") return
    const { kind, as, type } = place.shape
    for (const { reason } of Invariants.ofValue({ kind, as, type }, value, []))
      problems.push({ path: Walk.pathOf(place), reason })
  })
  return problems
}

type Step<A> = Effect.Effect<A, Diagnostic.Failure>

const unreadable = (type: string, detail: string): Step<never> =>
  Effect.fail(Diagnostic.failure(`Cannot read the state of ${type}`, detail))

/** Runs a codec, which throws a `ValueError` for what is no value of its type. */
const decoding = <A>(type: string, version: number, decode: () => A): Step<A> =>
  Effect.catchDefect(Effect.sync(decode), (error) =>
    error instanceof ValueError
      ? unreadable(
          type,
          `At ${Path.format(error.path) || "its top level"}, ${error.message}. The state is untouched. If nobody edited it, the provider lacks an upgrade from schema version ${version}: report that to its authors.`
        )
      : Effect.die(error)
  )

type Steps = ReadonlyArray<(state: StoredState) => StoredState>

/** Runs the steps, of which the first takes a state of this `version`. */
const migrate = (
  type: string,
  { own, root }: ResourceDefinition,
  steps: Steps,
  version: number,
  stored: Value.Entries,
  secrets: Scrubber.Store
): Step<Value.Value> =>
  Effect.gen(function* () {
    // An attribute that the schema no longer has may have been a secret.
    const texts = [...stored].flatMap(([name, value]) =>
      root.shape.fields.get(name)?.holdsSecret === false ? [] : Secrets.textsIn(value)
    )
    secrets.add(texts)
    const failed = (index: number) => (error: unknown) => {
      const why =
        error instanceof SyntaxError ? "a value is not well formed" : Scrubber.scrubber(texts)(Thrown.describe(error))
      return Diagnostic.failure(
        `Cannot upgrade the state of ${type}`,
        `The step from schema version ${index} failed: ${why}\n\nThe state is untouched. ${ProviderFault.advice}`
      )
    }
    // The library's own attributes go round the author's functions, which then cannot lose them.
    const isOurs = (name: string): boolean => root.shape.fields.has(name) && !own.shape.fields.has(name)
    let state = Plain.untyped(new Map([...stored].filter(([name]) => !isOurs(name)))) as StoredState
    for (const [index, step] of steps.entries())
      state = yield* Effect.try({ try: () => Sync.result("it", step(state)), catch: failed(version + index) })
    return yield* decoding(type, version, () => {
      const migrated = Plain.infer(state)?.value ?? null
      if (Value.isEntries(migrated)) return new Map([...[...stored].filter(([name]) => isOurs(name)), ...migrated])
      throw new ValueError("an upgrade returned something other than an object of JSON values")
    })
  })

/** `conversion` takes the place of the upgrades, for a state that another type wrote. */
export const upgrade = (
  type: string,
  definition: ResourceDefinition,
  { version, json }: Raw,
  secrets: Scrubber.Store,
  warn: (warning: Diagnostic.Diagnostic) => void,
  conversion?: Steps[number]
): Step<{ readonly state: Value.Value }> =>
  Effect.gen(function* () {
    const { shape } = definition.root
    const { upgrades = [] } = definition.options
    const current = upgrades.length
    const steps = conversion ? [conversion] : upgrades.slice(version)
    if (version > current && !conversion) {
      const detail = `Its state has schema version ${version}, and this provider reads up to ${current}, so it was left untouched. Upgrade the provider.`
      return yield* Effect.fail(Diagnostic.failure(`This ${type} was written by a newer provider`, detail))
    }
    const stored = yield* decoding(type, version, () => ValueJson.parse(json))
    const migrated =
      steps.length > 0 && Value.isEntries(stored)
        ? yield* migrate(type, definition, steps, version, stored, secrets)
        : stored
    const typed = yield* decoding(type, version, () =>
      ValueJson.conform(shape.type, migrated, { dropUnknownAttributes: true })
    )
    const whole = Walk.mapFields(shape, typed, (field, value) =>
      field.options.writeOnly ? null : (value ?? Field.absent(field))
    )
    const state = AddedAttributes.fill(shape, whole, migrated)
    const [rounded] = inexact(shape, state)
    if (rounded) {
      const detail = `The stored ${Path.format(rounded.path)} ${rounded.reason}. The state is untouched. ${ProviderFault.advice} They can declare the attribute as Schema.BigDecimal.`
      return yield* unreadable(type, detail)
    }
    // `provider_gates` leaves the schema with the type's last gate, which is no loss to warn of.
    const names = [...new Set(dropped(shape, migrated))].filter((name) => name !== GateRecord.attribute)
    if (names.length > 0) {
      const detail = `${Prose.are(names)} in its state, but not in this provider's schema. An apply drops what was stored there; the object itself is not changed.`
      warn(Diagnostic.warning(`${type} has attributes that this provider lacks`, detail))
    }
    return { state }
  })
