/**
 * The TypeScript types that a declaration implies: what a handler gets, and what it may return. They describe the
 * conversion that `Plain.ts` performs. Nothing here exists at run time.
 */
import type { BigDecimal } from "effect/BigDecimal"
import type { Redacted } from "effect/Redacted"
import type * as Schema from "effect/Schema"
import type { Unknown } from "../value/Value.ts"

/** What `Attribute.list`, `set` and `map` give. */
export interface Many<Kind extends "list" | "set" | "map", Element> {
  readonly "~many": { readonly kind: Kind; readonly element: Element }
}

/** What `Attribute.object` gives, and what a block holds. */
export interface Nested<F> {
  readonly "~nested": F
}

/** What `Attribute.struct` and `tuple` give. */
export interface Struct<Members> {
  readonly "~struct": Members
}

/** What an attribute holds: an Effect Schema, or a shape from `Attribute.list`, `set`, `map`, `object` or `struct`. */
export type Holds = Schema.Top | Many<"list" | "set" | "map", unknown> | Nested<unknown> | Struct<unknown>

/** A declared attribute or block. `Traits` is a union of words such as `"required"`, `"sensitive"` and `"gate:beta"`. */
export interface Declared<H = unknown, Traits extends string = string> {
  readonly "~holds": H
  readonly "~traits": Traits
}

/** Attributes and blocks by name. */
export type Fields = Readonly<Record<string, Declared>>

/** The fields of a resource or any other type: none has an option that is for a provider's settings. */
export type TypeFields = Readonly<Record<string, Declared & { readonly "~misplaced"?: never }>>

/** What keeps a field out of `TypeFields`, if it has one of these options or holds a field that does. */
export type OnlyForSettings<Option extends string, H> = Misplaced<
  `${Option} is only for provider settings` | MisplacedIn<Inside<H>[keyof Inside<H>]>
>

type MisplacedIn<D> = D extends { readonly "~misplaced": infer Why } ? Why : never
type Misplaced<Why> = [Why] extends [never] ? unknown : { readonly "~misplaced": Why }

type Traits<D> = D extends Declared<unknown, infer T> ? T : never
type Held<D> = D extends Declared<infer H> ? H : never
type Has<D, T> = [Extract<Traits<D>, T>] extends [never] ? false : true
type Flat<A> = { [K in keyof A]: A[K] } & {}
type Collect<Kind, A> = Kind extends "map" ? Readonly<Record<string, A>> : ReadonlyArray<A>

/**
 * input, change, state: what `create`, `update` and the others get. With `stable-` before them, without gated things.
 * plain: every attribute, secrets revealed, for rules.  result: what handlers return.  planned: with unknowns.
 */
type Kind = Sent | `stable-${Sent}` | "stable-state" | "state" | "plain" | "result" | "planned" | "slots"
type Sent = "input" | "change"
type Loose = "result" | "slots"
type Open = "planned" | "slots"

export type Of<H, V extends Kind> = H extends Schema.Top
  ? V extends Open
    ? Maybe<H["Type"]>
    : H["Type"]
  :
      | (V extends Open ? Unknown : never)
      | (H extends Nested<infer F>
          ? Obj<F, V>
          : H extends Many<infer K, infer E>
            ? Collect<K, Of<E, V>>
            : H extends Struct<infer M>
              ? { readonly [K in keyof M]: Of<M[K], V> | null }
              : never)

/** What an attribute holds as Terraform has it, without regard to how that is nested. */
export type Encoded<H> = H extends Schema.Top
  ? H["Encoded"]
  : H extends Many<"list" | "set" | "map", infer Element>
    ? Encoded<Element>
    : H extends Nested<infer F>
      ? { [K in keyof F]: Encoded<Held<F[K]>> }
      : H extends Struct<infer M>
        ? { [K in keyof M]: Encoded<M[K]> }
        : never

/** The depth is bounded because a JSON type contains itself. */
type Leaves<A, Depth extends ReadonlyArray<0> = []> = unknown extends A
  ? string
  : A extends string
    ? string
    : A extends number
      ? number
      : A extends bigint | BigDecimal
        ? A
        : Depth["length"] extends 6
          ? string
          : A extends ReadonlyArray<infer Element>
            ? Leaves<Element, [...Depth, 0]>
            : A extends object
              ? Leaves<A[keyof A], [...Depth, 0]>
              : never

/** What a `compare` function gets: strings, or numbers if there is no string. */
export type Comparable<A> = [Leaves<A>] extends [never] ? string : string extends Leaves<A> ? string : Leaves<A>

type Maybe<A> = [A] extends [unknown]
  ?
      | Unknown
      | (A extends ReadonlyArray<unknown> | Readonly<Record<string, unknown>>
          ? { readonly [K in keyof A]: Maybe<A[K]> }
          : A)
  : never

type Nullable<D, V> = V extends Loose
  ? null
  : Has<
        D,
        V extends "state" | "stable-state" ? "writeOnly" | "unread" : V extends "planned" ? "unread" : never
      > extends true
    ? null
    : Has<D, "required" | "default"> extends true
      ? never
      : Has<D, "computed"> extends true
        ? V extends "state" | "stable-state"
          ? Has<D, `gate:${string}`> extends true
            ? null
            : never
          : null
        : null

/** Conditional, so that errors, hovers and declarations show the result and not this name. */
export type Member<D, V extends Kind> = [D] extends [unknown]
  ?
      | Nullable<D, V>
      | (Has<D, "sensitive"> extends false
          ? Of<Held<D>, V>
          : V extends "plain"
            ? Of<Held<D>, V>
            : Redacted<Of<Held<D>, "plain">> | (V extends Loose ? Of<Held<D>, V> : V extends Open ? Unknown : never))
  : never

type Presence<D, V> = V extends Loose
  ? "maybe"
  : [Has<D, `gate:${string}`>, V] extends [true, `stable-${string}`]
    ? "no"
    : [Has<D, "computed">, Has<D, "inherit">, V] extends [true, false, Sent | `stable-${Sent}`]
      ? "no"
      : [Has<D, `values:${string}`>, V] extends [true, `stable-${Sent}`]
        ? "maybe"
        : [Has<D, "featureDefault">, V] extends [true, Sent | `stable-${Sent}`]
          ? "maybe"
          : "yes"

/** An update gets null for a write-only value whose version does not change. */
type Unsent<F, K extends keyof F, V> = V extends "change" | "stable-change"
  ? [
      Has<F[K], "writeOnly">,
      Extract<keyof F, `${K & string}_version` | (K extends `${infer Name}_wo` ? `${Name}_version` : never)>
    ] extends [true, infer Version]
    ? [Version] extends [never]
      ? never
      : null
    : never
  : never

export type Obj<F, V extends Kind> = Flat<
  { readonly [K in keyof F as Presence<F[K], V> extends "yes" ? K : never]: Member<F[K], V> | Unsent<F, K, V> } & {
    readonly [K in keyof F as Presence<F[K], V> extends "maybe" ? K : never]?: Member<F[K], V> | undefined
  }
>

/** What `create` returns: at least the computed attributes that only the stable API can tell. */
export type Created<F> = Flat<
  Obj<F, "result"> & {
    readonly [K in keyof F as Presence<F[K], "stable-input"> extends "no"
      ? Has<F[K], `gate:${string}`> extends true
        ? never
        : K
      : never]: Member<F[K], "result">
  }
>

/** The names of the attributes that can take an import id, or a part of one: strings and numbers. */
export type IdPart<F> = string extends keyof F
  ? string
  : {
      [K in keyof F & string]: Held<F[K]> extends {
        readonly Encoded: string | number | bigint | BigDecimal | null | undefined
      }
        ? K
        : never
    }[keyof F & string]

/** What the `key` option can name in an array of objects. */
export type Key<A> = A extends ReadonlyArray<infer Element> ? Names<keyof NonNullable<Element> & string> : never

type Names<Name> = Name | ReadonlyArray<Name>

type Inside<H> = H extends Nested<infer F> ? F : H extends Many<"list" | "set" | "map", Nested<infer F>> ? F : never
type Own<D> = Traits<D> extends infer T ? (T extends `${"gate" | "values"}:${infer G}` ? G : never) : never
type GatesOf<D> = Own<D> | ([Inside<Held<D>>] extends [never] ? never : Gates<Inside<Held<D>>>)
type WritableGatesOf<D> =
  Has<D, "computed"> extends true
    ? never
    : Own<D> | ([Inside<Held<D>>] extends [never] ? never : WritableGates<Inside<Held<D>>>)

/** The names of the gates in a declaration. */
export type Gates<F> = string extends keyof F ? never : { [K in keyof F]: GatesOf<F[K]> }[keyof F]

/** The names of the gates that guard something an operator can set. */
export type WritableGates<F> = string extends keyof F ? never : { [K in keyof F]: WritableGatesOf<F[K]> }[keyof F]

/** The properties behind gate `G`, each in its place. Null clears one. */
export type Gated<F, G> = Flat<{
  readonly [K in keyof F as G extends WritableGatesOf<F[K]> ? K : never]?: G extends Own<F[K]>
    ? Member<F[K], "input"> | null
    : Held<F[K]> extends Many<infer C, unknown>
      ? Collect<C, Gated<Inside<Held<F[K]>>, G>>
      : Gated<Inside<Held<F[K]>>, G>
}>

/** What `create` and `update` get, with the gated properties too: for the author's own functions. */
export type Input<F> = Obj<F, "input">

/** What `read` and `delete` get, with the gated properties too. */
export type State<F> = Obj<F, "state">
