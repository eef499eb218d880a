/** What every source of settings has to provide, and what it may use while it loads. */
import type * as Effect from "effect/Effect"
import type * as Field from "../../model/schema/Field.ts"
import type { Files, Sought } from "../Files.ts"
import type { Outcome } from "../Resolver.ts"
import type { Tier } from "../Tier.ts"
import type { Vocabulary } from "./Misspellings.ts"

/** @internal What a source may use while it loads. */
export interface Loading {
  readonly root: Field.Root
  readonly files: Files
  /** The `disable` settings of the gates, by name. */
  readonly killSwitches: ReadonlyMap<string, Field.Field>
  readonly vocabulary: Vocabulary
  /** The tiers of the sources before this one, highest first. */
  readonly above: ReadonlyArray<Tier>
  /** A setting that steers this source, as these tiers give it. No later tier can change it. */
  setting(name: string, tiers: ReadonlyArray<Tier>): Outcome
  /** Each text that one of these tiers gives for the setting, also where it is outranked or its file is ignored. */
  everyChoice(name: string, tiers: ReadonlyArray<Tier>, withDefault: boolean): ReadonlyArray<string>
}

/** @internal What a source found. */
export interface Loaded {
  /** The tiers in `above` with its own among them, highest first. */
  readonly tiers: ReadonlyArray<Tier>
  /** The files that it looked for, highest first. */
  readonly sought: ReadonlyArray<Sought>
}

/** A place where settings are looked for, after the provider block and the environment. */
export interface Source {
  readonly kind: "dotenv" | "file" | "custom"
  /** @internal The files that it looks for, or the name that its author gave it. */
  readonly names: ReadonlyArray<string>
  /** @internal The NAME in `.NAMErc`. */
  readonly program?: string
  /** @internal The settings that steer it. */
  readonly needs: ReadonlyArray<string>
  /** @internal The setting that picks a profile. */
  readonly profile?: string | undefined
  /** @internal */
  load(loading: Loading): Effect.Effect<Loaded>
}
