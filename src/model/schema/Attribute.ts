/**
 * The public `Attribute` builders, and the options that they take. An author passes an Effect Schema, which says what a
 * value is; the builder adds what Terraform must know besides, such as whether it is required or forces a replacement.
 * The result is a `Field`.
 *
 * A new option is documented here, added to `Options` in `Field.ts`, and checked in `Declare.ts`.
 */
import type { Refinements } from "../value/Value.ts"
import * as Declare from "./Declare.ts"
import * as Field from "./Field.ts"
import type {
  Comparable,
  Declared,
  Encoded,
  Fields,
  Holds,
  Key,
  Many,
  Nested,
  Of,
  OnlyForSettings,
  Struct
} from "./HandlerTypes.ts"
import type { Gate, Rule, Setting } from "./References.ts"

/** The options that do not change the types that handlers see. */
export interface Options<A, Value = Comparable<A>> {
  readonly description?: string
  /** What to do instead. Using the attribute gives a warning with this text. */
  readonly deprecated?: string
  readonly rules?: ReadonlyArray<Rule<A>>

  /** Settings: the variables that can supply it. The first that is set wins. */
  readonly env?: string | ReadonlyArray<string>
  /** Settings: what stands between the elements of a list in a variable. A comma, unless given. */
  readonly separator?: string
  /** Settings: another setting, which holds the path of a file with this one's value. */
  readonly file?: string
  /** Settings: another, deprecated setting, which is this one's old name. */
  readonly formerly?: string
  /** Settings: whether it chooses a program to run, which no file in the checkout may. Unless given, its name tells. */
  readonly program?: boolean
  /** Settings: says which server or tenant objects live on. A function gives its normal form. If none of a client's
   * settings has this, its addresses and its tenant are the target, but for those that say false. */
  readonly target?: boolean | ((value: string) => string)

  /** Resources: a change replaces the object, always or when the function says so. */
  readonly replace?: boolean | ((prior: A | null, planned: A | null) => boolean)
  /**
   * Resources: this computed attribute may change in any update, so it does not keep its prior value. With `false`, no
   * update changes it, so it keeps even a null.
   */
  readonly volatile?: boolean
  /** Resources: what is certain about this computed attribute while it is unknown, such as a prefix. */
  readonly refine?: Refinements
  /**
   * Resources: which values the service takes to be the same. A function gives their common form. It gets each string
   * in the attribute, or each number if there is no string.
   */
  readonly compare?: "ignore-case" | "json" | ((value: Value) => Value | string)
  /** Resources: the service adds keys to this map or dynamic value. Those that are not configured are ignored: all, or those picked. */
  readonly ignoreExtraKeys?: boolean | ((key: string) => boolean)
  /** Resources: a default that the service fills in, and that must not be sent. While the attribute is unset, it reads as null. */
  readonly implied?: A
  /** Resources: in a list or set of objects, the attribute or attributes that identify an element. */
  readonly key?: Key<A>
  /** Resources: with `inherit`, a map beside this one, whose entries are laid over the inherited ones. */
  readonly merge?: string
}

/** The options that change the types that handlers see. */
interface Typed<Secret, Name extends string, Values, Default, Inherit, WriteOnly, Unread> {
  /** Hidden by the CLI, and `Redacted` in handlers. */
  readonly sensitive?: Secret
  readonly default?: Default
  /** The attribute exists only behind this gate. */
  readonly gate?: Gate<Name>
  /** Only these values are behind the gate. */
  readonly gatedValues?: Values
  /** Resources: the provider setting that stands in where the configuration says nothing. */
  readonly inherit?: Inherit
  /** Resources: reaches `create` and `update`, and no plan or state. */
  readonly writeOnly?: WriteOnly
  /** Resources: the service masks it or never shows it, or if it is computed, shows it once. Null after an import. */
  readonly unread?: Unread
}

/** No value has this type. Its name is the compiler's message. */
interface OnlyOptionalAttributesHaveDefaults {
  readonly "~impossible": never
}

type OptionName = keyof Options<never> | keyof Typed<never, never, never, never, never, never, never>

type When<A, Trait extends string> = [A] extends [undefined | false] ? never : Trait

/** Declares an attribute that holds `holds`. */
export type Builder<Mode extends string> = <
  H extends Holds,
  Secret extends boolean = false,
  Name extends string = never,
  Values extends ReadonlyArray<string> | undefined = undefined,
  Default extends
    | (Mode extends "optional" ? Of<H, "plain"> : OnlyOptionalAttributesHaveDefaults)
    | undefined = undefined,
  Inherit extends Setting<Of<H, "plain"> | null> | undefined = undefined,
  WriteOnly extends boolean = false,
  Unread extends boolean = false,
  Given extends OptionName = never
>(
  holds: H,
  options?: Options<NoInfer<NonNullable<Of<H, "plain">>>, NoInfer<Comparable<Encoded<H>>>> &
    Typed<Secret, Name, Values, Default, Inherit, WriteOnly, Unread> & { readonly [K in Given]?: unknown }
) => NoInfer<
  Declared<
    H,
    | Mode
    | When<Secret, "sensitive">
    | When<Default, "default">
    | When<Inherit, "inherit">
    | When<WriteOnly, "writeOnly">
    | When<Unread, "unread">
    | ([Name, Values, "gate"] extends [never, undefined, Given] ? When<Default, "featureDefault"> : never)
    | ([Values] extends [undefined] ? `gate:${Name}` : `values:${Name}`)
  > &
    OnlyForSettings<keyof Options<never> extends Given ? never : Given & Field.SettingOption, H>
>

const builder =
  (mode: Field.Mode) =>
  (holds: unknown, options?: object): never =>
    Declare.field(Declare.shapeOf(holds), mode, options)

/** Set by the operator, always. */
export const required: Builder<"required"> = builder("required")

/** Null in handlers where it is not set, unless it has a default. */
export const optional: Builder<"optional"> = builder("optional")

/** Set by the service. It keeps its prior value in an update, unless it is `volatile` or was null. */
export const computed: Builder<"computed"> = builder("computed")

/** Set by the operator, or else by the service. */
export const optionalComputed: Builder<"optionalComputed"> = builder("optionalComputed")

const many =
  <Kind extends "list" | "set" | "map">(kind: Kind) =>
  <Element extends Holds>(element: Element): Many<Kind, Element> =>
    Declare.collection(kind, Declare.shapeOf(element)) as never

/** An array in handlers. */
export const list: <Element extends Holds>(element: Element) => Many<"list", Element> = many("list")

/** An array in handlers, whose order means nothing. */
export const set: <Element extends Holds>(element: Element) => Many<"set", Element> = many("set")

/** A record in handlers. */
export const map: <Element extends Holds>(element: Element) => Many<"map", Element> = many("map")

/** An object whose members are attributes of their own, each required, optional or computed. Needs protocol 6. */
export const object = <F extends Fields>(fields: F): Nested<F> => Declare.object(fields, "attribute") as never

/** An object with one of several shapes: exactly one of these optional attributes is set, and the others are null. */
export const oneOf = <F extends Fields>(fields: F): Nested<F> => Declare.oneOf(fields) as never

const member = (holds: Holds, name: string, within: string): Field.Shape => {
  const shape = Declare.shapeOf(holds)
  if (Field.nested(shape)) Declare.refuse(`${name} is an Attribute.object, which cannot stand in a ${within}.`)
  return { ...shape, nullable: true }
}

/** An object type whose members may be null, for where `Schema.Struct` cannot say that one of them is a set. */
export const struct = <Members extends Readonly<Record<string, Holds>>>(members: Members): Struct<Members> => {
  const fields = Object.entries(members).map(
    ([name, holds]) => [name, Field.make(member(holds, name, "struct"), "required")] as const
  )
  return Field.object(new Map(fields), true) as never
}

/** A tuple type whose elements may be null, for where `Schema.Tuple` cannot say that one of them is a set. */
export const tuple = <const Elements extends ReadonlyArray<Holds>>(elements: Elements): Struct<Elements> =>
  Field.tuple(elements.map((holds, index) => member(holds, `Element ${index}`, "tuple"))) as never
