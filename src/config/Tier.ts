/** A tier is one rank in the order in which settings are looked up: the provider block, the environment, a file. */
import * as Redacted from "effect/Redacted"
import type { Diagnostic } from "../model/diagnostic/Diagnostic.ts"
import type { Field, ObjectShape } from "../model/schema/Field.ts"
import type { Problem } from "../model/schema/Plain.ts"
import type { Path } from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"

/** Where a setting stands in the declaration. */
export interface Place {
  readonly path: Path
  readonly field: Field
  readonly parent: ObjectShape
}

/** Where a value came from. */
export interface Origin {
  readonly source: "block" | "environment" | "dotenv" | "file" | "custom" | "default"
  /** For a table: `ARM_TENANT_ID`, `.env:3`. */
  readonly label: string
  /** For a sentence: "the environment variable ARM_TENANT_ID". */
  readonly description: string
  /**
   * @internal It is a file of the checkout, or one that such a file names, so whoever wrote the branch chose it.
   * The provider block is not marked.
   */
  readonly fromCheckout?: boolean
  /** @internal The file could not be read, so a kill switch is taken to be in it. */
  readonly assumed?: boolean
  /** @internal The file or the custom source that holds it, and the profile in that file. */
  readonly holder?: string
  /** @internal */
  readonly profile?: string | undefined
}

/** What one source says about one setting. Every value is redacted, whether or not it is a secret. */
export interface Answer {
  readonly origin: Origin
  readonly held: Redacted.Redacted<Value.Value>
  /** Why the value cannot be used. `late` marks what only Configure reports, because `validate` needs no credentials. */
  readonly problem?: Problem & { readonly late?: boolean; readonly wayOut?: string }
  /** The unknown settings that this one's value depends on. */
  readonly waitsFor?: ReadonlyArray<string>
}

/** One rank in the order of sources. */
export interface Tier {
  /** Variables name a field and not a place, so they also reach into the elements that another tier supplied. */
  readonly ambient: boolean
  /** Of a tier that gives only a file's kill switches: all that the file says. */
  readonly whole?: Tier
  /** The file that it stands for, which may set any variable, and why that cannot be read, as in "is encrypted". */
  readonly sealed?: { readonly path: string; readonly problem: string }
  /** What is wrong with its source as a whole. */
  readonly diagnostics?: ReadonlyArray<Diagnostic>
  /** The same for what only Configure reports. */
  readonly late?: ReadonlyArray<Diagnostic>
  /** For a field with attributes of its own, only the presence and the keys of the value count. */
  lookup(path: Path, field: Field): Answer | undefined
  /** Where an operator could put a value, to follow "looked in". */
  places(path: Path, field: Field): ReadonlyArray<string>
}

export const answer = (origin: Origin, value: Value.Value, rest?: Pick<Answer, "problem" | "waitsFor">): Answer => ({
  origin,
  held: Redacted.make(value),
  ...rest
})

/** A malformed value is unknown to whatever depends on it: it never falls through, and causes no second error. */
export const read = ({ held, problem }: Answer): Value.Value => (problem ? Value.unknown : Redacted.value(held))

/** Stands for a source that cannot be read until `waitsFor` is known. */
export const waiting = (origin: Origin, waitsFor: ReadonlyArray<string>, ambient = false): Tier => ({
  ambient,
  lookup: (_, field) =>
    ambient && field.options.env === undefined ? undefined : answer(origin, Value.unknown, { waitsFor }),
  places: () => []
})
