/** The TypeScript types that a declaration of settings implies. Nothing here exists at run time. */
import type { Declared, Fields, Member, Obj } from "../model/schema/HandlerTypes.ts"
import type { Method } from "./Declaration.ts"
import type { Origin } from "./Tier.ts"

type Flat<A> = { [K in keyof A]: A[K] } & {}
type Listed<M, Key extends string> = M extends { readonly [K in Key]: ReadonlyArray<infer Name> } ? Name : never
type Mentioned<M> = Listed<M, "needs"> | Listed<M, "takes"> | Listed<M, "selectedBy">

export type Groups<F> = Readonly<Record<string, Readonly<Record<string, Method<keyof F & string>>>>>

/** The method that was chosen, with its own settings and no others. */
type Chosen<F, Methods, Tag> = Tag extends keyof Methods
  ? Flat<
      { readonly _tag: Tag } & {
        readonly [K in Listed<Methods[Tag], "needs"> & keyof F]: NonNullable<Member<F[K], "input">>
      } & { readonly [K in Listed<Methods[Tag], "takes"> & keyof F]: Member<F[K], "input"> }
    >
  : never

type Grouped<G> = { [Name in keyof G]: Mentioned<G[Name][keyof G[Name]]> }[keyof G]

/** What code can list. A setting that belongs to a method is reached only through its group. */
export type Values<F, G, Defaulted, Unsupported> = Flat<
  {
    readonly [K in Exclude<keyof F, Grouped<G>>]: K extends Defaulted
      ? NonNullable<Member<F[K], "input">>
      : Member<F[K], "input">
  } & { readonly [Name in keyof G]: Chosen<F, G[Name], Exclude<keyof G[Name], Unsupported>> }
>

/** A provider block as plain values, any of which may be `unknown`. */
export type Input<F extends Fields> = Obj<F, "slots">

/** The names of the settings whose value is an `A`. */
export type Flags<F, A = boolean> = {
  [K in keyof F & string]: F[K] extends Declared ? (NonNullable<Member<F[K], "plain">> extends A ? K : never) : never
}[keyof F & string]

/** How one setting resolved. Only a known one has a value. */
export type Resolution<A> =
  | { readonly _tag: "Known"; readonly value: A; readonly origin: Origin; readonly overrides: ReadonlyArray<Origin> }
  | { readonly _tag: "Absent"; readonly places: ReadonlyArray<string> }
  | { readonly _tag: "Unknown"; readonly waitsFor: ReadonlyArray<string> }

export type Resolutions<F, V> = Flat<{
  readonly [K in keyof F | keyof V]: Resolution<
    NonNullable<K extends keyof V ? V[K] : K extends keyof F ? Member<F[K], "input"> : never>
  >
}>
