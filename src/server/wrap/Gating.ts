/** Which gates one of the child's types, or a value in its configuration, needs. */
import * as Consent from "../../gates/Consent.ts"
import type { Guarded } from "../../guard/Admission.ts"
import type { Gate } from "../../model/schema/References.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Gating } from "../../provider/Wrapping.ts"
import * as Places from "./Places.ts"

/** A name from `only` or `allExcept`, taken apart. */
export const parse = (
  name: string
): { readonly kind: Kinds.Key; readonly type: string; readonly path: ReadonlyArray<string> } => {
  const kind = Kinds.keys.find((key) => key !== "resources" && name.startsWith(Kinds.table[key].prefix)) ?? "resources"
  const [type = "", ...path] = name.slice(Kinds.table[kind].prefix.length).split(".")
  return { kind, type, path }
}

export interface Gated {
  /** What any request about the type needs. */
  readonly whole: ReadonlyArray<Consent.Need>
  /** The gate of each dotted path. */
  readonly paths: ReadonlyArray<readonly [string, Gate]>
}

export const of = (gated: ReadonlyArray<Gating>, kind: Kinds.Key, type: string): Gated => {
  const address = Kinds.table[kind].prefix + type
  const whole = gated.filter((one) => ("only" in one ? one.only.includes(address) : !one.allExcept.includes(address)))
  return {
    whole: whole.map(({ gate }) => ({
      ...Consent.ofType(gate, type),
      ...(gate.api && { claim: `The wrapped provider may send requests about ${type} to the ${gate.name} API` })
    })),
    paths: gated.flatMap((one) =>
      ("only" in one ? one.only : [])
        .filter((name) => name.startsWith(`${address}.`))
        .map((name) => [name.slice(address.length + 1), one.gate] as const)
    )
  }
}

/** Whether every gate that the whole type is behind is open. */
export const isOpen = ({ whole }: Gated, runtime: Guarded["runtime"] | undefined): boolean =>
  whole.every(({ gate }) => runtime?.decide(gate).state === "open")

/** The gated paths that a configuration sets. An unknown at such a path, or around one, is a need that is not certain. */
export const valueNeeds = ({ paths }: Gated, block: Wire.Block, config: Value.Value): ReadonlyArray<Consent.Need> =>
  Places.set(block, config).flatMap((place) => {
    const certain = !Value.isUnknown(Value.bare(place.value))
    return paths
      .filter(([name]) => name === place.name || (!certain && name.startsWith(`${place.name}.`)))
      .map(([name, gate]) => ({
        ...Consent.ofType(gate, name === place.name ? Path.format(place.path) : name),
        wayOut: "Remove the property",
        line: Places.isSecret(place) ? undefined : place.path,
        certain
      }))
  })
