/**
 * Private state: the bytes that the CLI keeps beside an object's state. Every reply replaces them. All keys are
 * optional, so that one can be added without a new format.
 */
import * as Effect from "effect/Effect"
import type { Conditions } from "../../guard/Successor.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"

type Names = ReadonlyArray<string>

/** Who first stored the object, where that says what its nulls mean. `kinds/resource/plan/Adoption.ts` has the reasons. */
export type Origin = "created" | "sdkv2"

/** What is known of the object itself. */
export interface OfObject {
  /** The gate whose API the object has moved to. */
  readonly home?: string | undefined
  /** An update that was to move it has failed, so until a refresh it may be in either API. */
  readonly moving?: boolean | undefined
  /** Set from an import until the read that follows it. */
  readonly imported?: boolean | undefined
  /** Set by that read, until the next refresh or write. */
  readonly fresh?: boolean | undefined
  /** The dotted names of the `replace` attributes that every read since the import has left out, until a write. */
  readonly unshown?: Names | undefined
  readonly origin?: Origin | undefined
  /** The gates that its values use, and that were closed at its last refresh or write. */
  readonly closed?: Names | undefined
  /** Those that were undecided then. */
  readonly undecided?: Names | undefined
  /** A digest of how its target was spelt when it was last found, unless that was the normal form. */
  readonly spelling?: string | undefined
  /** It has no target, and its last refresh was held back because the provider's was unknown. */
  readonly unplaced?: boolean | undefined
  /** When it was created, in milliseconds since 1970, until a refresh has found it. Only with `appearsWithin`, or after a failure. */
  readonly created?: number | undefined
  /** The author's `privateData`, as pairs of a key and a text. */
  readonly data?: ReadonlyArray<Names> | undefined
}

export interface Private extends OfObject, Conditions {
  /** In the plan of an update: the attributes that change because the plan hook says so. */
  readonly hooked?: Names | undefined
}

const format = 1

const utf8 = new TextDecoder()

const isText = (value: unknown): boolean => typeof value === "string"
const listOf =
  (isMember: (member: unknown) => boolean) =>
  (value: unknown): boolean =>
    Array.isArray(value) && value.every(isMember)

const isFlag = (value: unknown): boolean => typeof value === "boolean"

type Tests<A> = { readonly [Key in keyof A]-?: (value: unknown) => boolean }

const objectKeys: Tests<OfObject> = {
  home: isText,
  moving: isFlag,
  imported: isFlag,
  fresh: isFlag,
  unshown: listOf(isText),
  origin: (value) => value === "created" || value === "sdkv2",
  closed: listOf(isText),
  undecided: listOf(isText),
  spelling: isText,
  unplaced: isFlag,
  created: Number.isFinite,
  data: listOf(listOf(isText))
}

const keys: Tests<Private> = {
  ...objectKeys,
  pending: listOf(isText),
  hooked: listOf(isText),
  waivers: listOf(listOf(isText)),
  settings: listOf(listOf(isText))
}

/** The members that `among` names, and that say something: an empty list and `false` do not. */
const telling = (known: object, among: object = keys): Private => {
  const told: Record<string, unknown> = {}
  for (const [key, value] of Object.entries(known)) {
    if (Object.hasOwn(among, key) && (Array.isArray(value) ? value.length > 0 : (value ?? false) !== false))
      told[key] = value
  }
  return told
}

const toBytes = (told: Private): Uint8Array => Buffer.from(JSON.stringify({ plansafe: format, ...told }))

/** Never empty, so that a call which gets these bytes can tell that an earlier one wrote them. */
export const stamped = (known: Private): Uint8Array => toBytes(telling(known))

/** Empty if there is nothing to say. In a refresh, the CLI copies each instance's bytes once for every other instance. */
export const encode = (known: Private): Uint8Array => {
  const told = telling(known)
  return Object.keys(told).length === 0 ? new Uint8Array() : toBytes(told)
}

/**
 * Drops the keys that are about one plan. A refused delete can leave them in state, where they must not bind a later
 * plan.
 */
export const ofObject = (known: Private): OfObject => telling(known, objectKeys)

/** The bytes for `next`. If that says nothing new they stay as they came, even those of a provider on another SDK. */
export const revise = (bytes: Uint8Array, known: Private, next: Private): Uint8Array => {
  const text = (one: Private) => JSON.stringify(telling(one), Object.keys(keys))
  return text(known) === text(next) ? bytes : encode(next)
}

/** SDKv2 always stores one of these: nothing, its schema version, or its time-outs under a fixed key. */
export const isFromSdkV2 = (bytes: Uint8Array): boolean =>
  /^null$|^\{\s*"(schema_version|e2bfb730-ecaa-11e6-8f88-34363bc7c4c0)"/.test(utf8.decode(bytes))

const damaged = (): Diagnostic.Failure =>
  Diagnostic.failure(
    "Cannot read this object's private state",
    "The bytes that are stored beside it are damaged, so it was left untouched. Restore the state from a backup, or remove the object from state and import it."
  )

/** What a provider on another SDK stored only says which SDK that was. Fails for a newer format. */
export const decode = (bytes: Uint8Array): Effect.Effect<Private, Diagnostic.Failure> =>
  bytes.length === 0
    ? Effect.succeed({})
    : Effect.flatMap(Effect.try({ try: () => JSON.parse(utf8.decode(bytes)), catch: damaged }), (parsed) => {
        const stored: Readonly<Record<string, unknown>> = parsed ?? {}
        const { plansafe } = stored
        if (plansafe === undefined) return Effect.succeed<Private>(isFromSdkV2(bytes) ? { origin: "sdkv2" } : {})
        if (typeof plansafe === "number" && plansafe > format) {
          const detail = `Its private state has format ${plansafe}, and this provider reads up to ${format}, so it was left untouched. Upgrade the provider.`
          return Effect.fail(Diagnostic.failure("This object was written by a newer provider", detail))
        }
        const isValid = (key: string): boolean => !Object.hasOwn(keys, key) || keys[key as keyof Private](stored[key])
        return plansafe === format && Object.keys(stored).every(isValid)
          ? Effect.succeed(telling(stored))
          : Effect.fail(damaged())
      })

/** A plan's bytes as they may go into state if its apply is refused. Those that cannot be read stay as they came. */
export const forState = (bytes: Uint8Array): Effect.Effect<Uint8Array> =>
  Effect.match(decode(bytes), { onSuccess: (known) => revise(bytes, known, ofObject(known)), onFailure: () => bytes })
