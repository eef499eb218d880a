/**
 * The things that a declaration's options can point at: a gate, a provider setting and a rule. Only their descriptions
 * are here, so that `schema/` need not import `config/` and `rules/`, which make them and act on them.
 */

/** Consent to one API version other than the stable one, or to a feature. Made by `config.gate` and `config.feature`. */
export interface Gate<Name extends string = string> {
  readonly name: Name
  /** @internal */
  readonly enable: string | undefined
  /** @internal */
  readonly disable: string | undefined
  readonly default: "open" | "closed"
  /** @internal Whether `enable` is a list of names, and not a boolean. */
  readonly listed: boolean
  /** @internal False for one from `config.feature`, whose values go to the ordinary handlers. */
  readonly api: boolean
  /** @internal */
  readonly requests?: ((request: Request) => boolean) | undefined
}

/** One provider setting, as a resource's declaration names it. Made by `config.setting`. */
export interface Setting<out A> {
  readonly name: string
  readonly sensitive: boolean
  readonly "~type"?: A
}

/** Reads a provider setting inside a rule. While the setting is unknown, the rule is undecided. */
export type ReadSetting = <A>(setting: Setting<A>) => A

/** A check on values of type `A`. Made by the functions of `Rule`. */
export interface Rule<in A> {
  /** Without one, the id comes from where the rule stands. */
  readonly id: string | undefined
  /** @internal Ends a derived id. */
  readonly kind: string
  /** What a good value is, to follow the attribute's name: "must have at least 1 element". */
  readonly message: string
  readonly "~type"?: (value: A) => void
  /** @internal */
  readonly invariant: boolean
  /** @internal How many levels of collection lie between the attribute and the values that are checked. */
  readonly depth: number
  /** @internal The members that a cross-field rule looks at. */
  readonly members: ReadonlyArray<string>
  /** @internal Whether the author wrote `message`. */
  readonly ownMessage: boolean
  /** @internal The inclusive limits of a length, a number or a size, for the example in generated docs. */
  readonly bounds?: { readonly min?: number; readonly max?: number }
  /** @internal The only values that pass, for the same. */
  readonly allowed?: ReadonlyArray<string | number>
}
