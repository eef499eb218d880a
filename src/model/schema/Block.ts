/**
 * The public `Block` builders. They declare nested blocks, which operators write without an equals sign, and turn a
 * record of attributes and blocks into one `Field`.
 */
import * as Declare from "./Declare.ts"
import type * as Field from "./Field.ts"
import type { Declared, Fields, Key, Many, Nested, Obj, Of, OnlyForSettings } from "./HandlerTypes.ts"
import type { Gate, Rule } from "./References.ts"

/** What every kind of block takes. */
export interface Options<A, Name extends string> {
  readonly description?: string
  readonly deprecated?: string
  readonly rules?: ReadonlyArray<Rule<A>>
  readonly replace?: boolean | ((prior: A | null, planned: A | null) => boolean)
  readonly gate?: Gate<Name>
}

/** A block that appears at most once. Handlers see an object, or null unless it is `required`. */
export type Single = <F extends Fields, Name extends string = never, Required extends boolean = false>(
  fields: F,
  options?: Options<NoInfer<Obj<F, "plain">>, Name> & { readonly required?: Required }
) => NoInfer<
  Declared<Nested<F>, (Required extends true ? "required" : "optional") | `gate:${Name}`> &
    OnlyForSettings<never, Nested<F>>
>

/** A block that may appear many times. */
export type Repeated<Kind extends "list" | "set" | "map"> = <F extends Fields, Name extends string = never>(
  fields: F,
  options?: Options<NoInfer<Of<Many<Kind, Nested<F>>, "plain">>, Name> & {
    /** Resources: the service never shows these blocks. There are none after an import. */
    readonly unread?: boolean
  } & (Kind extends "map"
      ? { readonly ignoreExtraKeys?: boolean | ((key: string) => boolean) }
      : {
          readonly minItems?: number
          readonly maxItems?: number
          /** The attribute or attributes that identify a block, so that it keeps its computed values when it changes or moves. */
          readonly key?: NoInfer<Key<ReadonlyArray<F>>>
        })
) => NoInfer<Declared<Many<Kind, Nested<F>>, "required" | `gate:${Name}`> & OnlyForSettings<never, Nested<F>>>

const block =
  (kind: Field.CollectionShape["kind"] | "single" | "group") =>
  (fields: Fields, { required, ...options }: { readonly required?: boolean | undefined } = {}): never => {
    const object = Declare.object(fields, "block")
    const shape = kind === "single" || kind === "group" ? object : Declare.collection(kind, object)
    return Declare.field(shape, kind === "group" ? "group" : "block", required ? { ...options, minItems: 1 } : options)
  }

/** Expressions reach into it as `web.url`. */
export const single: Single = block("single")

/** A list of at most one, as SDKv2 providers have: expressions reach into it as `web[0].url`. */
export const one: Single = block("one")

/** Always there: if the operator leaves it out, its attributes are null. */
export const group: <F extends Fields, Name extends string = never>(
  fields: F,
  options?: Options<NoInfer<Obj<F, "plain">>, Name>
) => NoInfer<Declared<Nested<F>, "required" | `gate:${Name}`> & OnlyForSettings<never, Nested<F>>> = block(
  "group"
) as never

/** Any number of blocks, in order. */
export const list: Repeated<"list"> = block("list") as never
/** Any number of blocks, whose order means nothing. */
export const set: Repeated<"set"> = block("set") as never

/** Each block has a label, which is its key. */
export const map: Repeated<"map"> = block("map") as never
