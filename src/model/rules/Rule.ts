/**
 * The public `Rule` builders. A rule is the author's belief about what a service accepts, such as a pattern for a name.
 * Beliefs go stale, so unlike a schema's check a rule lets a value pass that is already in state, and an operator can
 * waive it. Each builder returns a description and a function that judges one value; `Findings.ts` runs them.
 */
import type { BigDecimal } from "effect/BigDecimal"
import * as Prose from "../diagnostic/Prose.ts"
import * as Compare from "../schema/Compare.ts"
import * as Field from "../schema/Field.ts"
import * as Plain from "../schema/Plain.ts"
import type { ReadSetting, Rule } from "../schema/References.ts"
import * as SemanticEquality from "../schema/SemanticEquality.ts"
import * as Walk from "../schema/Walk.ts"
import * as Sync from "../task/Sync.ts"
import * as Draft from "../value/Draft.ts"
import * as Num from "../value/Num.ts"
import * as Value from "../value/Value.ts"
import type { Judge, Subject, Verdict } from "./Judge.ts"

export type { Rule } from "../schema/References.ts"

/** What every built-in rule takes. */
export interface Options {
  /** What `ignore_validation` calls the rule. Without one it is the attribute and the kind, as in `name:pattern`. */
  readonly id?: string
  /** What a good value is, to follow the attribute's name: "must be lower case". */
  readonly message?: string
}

/** Inclusive limits. */
export interface Bounds extends Options {
  readonly min?: number
  readonly max?: number
}

/** A rule of the author's own. */
export interface Custom<A> {
  readonly id: string
  readonly message: string
  /** Sees only known values that are not null. */
  readonly test: (value: A, setting: ReadSetting) => boolean
}

type Collection = ReadonlyArray<unknown> | Readonly<Record<string, unknown>>
type Having<Name extends string> = { readonly [K in Name]: unknown }

const rule = <A>(
  kind: string,
  message: string,
  options: Options,
  judge: (subject: Subject) => Verdict,
  facts: Partial<Pick<Rule<A>, "members" | "bounds" | "allowed">> = {}
): Judge<A> => ({
  id: options.id,
  kind,
  message: options.message ?? message,
  ownMessage: options.message !== undefined,
  invariant: false,
  depth: 0,
  members: [],
  judge,
  ...facts
})

const verdict = (good: boolean): Verdict => (Sync.result("A rule's test", good) ? "pass" : "fail")

/** A test that waits until the whole value is known. A computed attribute that nothing has filled reads as null. */
const whenKnown =
  (test: (value: Value.Value, subject: Subject) => boolean) =>
  (subject: Subject): Verdict => {
    const value = Draft.slotsAsNull(subject.value)
    return Value.isKnown(value) ? verdict(test(Value.bare(value), subject)) : "undecided"
  }

const span = ({ min, max }: Bounds, unit = ""): string => {
  const counted = unit && ` ${unit}${(max ?? min) === 1 ? "" : "s"}`
  if (min === undefined) return `at most ${max}${counted}`
  return max === undefined ? `at least ${min}${counted}` : `from ${min} to ${max}${counted}`
}

/** The verdict on a quantity that is known to lie from `least` to `most`. */
const within = ({ min = -Infinity, max = Infinity }: Bounds, least: number, most = least): Verdict => {
  if (most < min || least > max) return "fail"
  return least >= min && most <= max ? "pass" : "undecided"
}

/** The string matches somewhere: add `^` and `$` to match all of it. */
export const pattern = (regExp: RegExp, options: Options = {}): Rule<string> =>
  rule(
    "pattern",
    `must match ${regExp}`,
    options,
    whenKnown((value) => String(value).search(regExp) >= 0)
  )

/** Counts Unicode code points. */
export const length = (bounds: Bounds): Rule<string> =>
  rule(
    "length",
    `must have ${span(bounds, "character")}`,
    bounds,
    whenKnown((value) => {
      let count = 0
      for (const _ of String(value)) count++
      return within(bounds, count) === "pass"
    }),
    { bounds }
  )

/** The number is within the bounds. */
export const range = (bounds: Bounds): Rule<number | bigint | BigDecimal> => {
  const { min = -Infinity, max = Infinity } = bounds
  const test = (value: Value.Value) => Num.is(value) && Num.compare(value, min) >= 0 && Num.compare(value, max) <= 0
  return rule("range", `must be ${span(bounds)}`, bounds, whenKnown(test), { bounds })
}

/** The number of elements. */
export const size = (bounds: Bounds): Rule<Collection> => {
  const judge = ({ shape, value }: Subject): Verdict => {
    if (Value.isUnknown(value)) {
      const { minLength = 0, maxLength = Infinity, isNull } = value.refinements
      const found = within(bounds, minLength, maxLength)
      return found === "fail" && isNull !== false ? "undecided" : found
    }
    const elements = Array.from(Value.members(value), ([, element]) => Draft.slotsAsNull(element))
    // The unknown elements of a set may all turn out to be ones that it already has.
    const certain = shape.kind === "set" ? elements.filter(Value.isKnown).length : elements.length
    return within(bounds, Math.max(certain, Math.min(1, elements.length)), elements.length)
  }
  return rule("size", `must have ${span(bounds, "element")}`, bounds, judge, { bounds })
}

/** The value is one of these. Unlike `Schema.Literals`, it lets the service return others. */
export const oneOf = (values: ReadonlyArray<string | number>, options: Options = {}): Rule<string | number> => {
  const allowed = new Set<Value.Value>(values)
  const names = values.map((value) => JSON.stringify(value))
  return rule(
    "one-of",
    `must be ${Prose.list(names, "or")}`,
    options,
    whenKnown((value) => allowed.has(value)),
    { allowed: values }
  )
}

/** No two elements are the same, or with `by`, have the same value of that attribute. `compare` counts. */
export const unique = <Name extends string = never>(
  options: Options & { readonly by?: Name } = {}
): Rule<ReadonlyArray<[Name] extends [never] ? unknown : NoInfer<Having<Name>>>> =>
  rule("unique", `must not repeat ${options.by ? `a value of ${options.by}` : "an element"}`, options, (subject) => {
    const seen = new Set<string>()
    let open = Value.isUnknown(subject.value)
    for (const [index, element] of Value.members(subject.value)) {
      const shape = Walk.member(subject.shape, index)
      const value = Draft.slotsAsNull(options.by === undefined ? element : Value.get(element, options.by))
      if (value === null) continue
      open ||= !Value.isKnown(value)
      // Two elements of a set that are not wholly known may still become one.
      if (!Value.isKnown(subject.shape.kind === "set" ? Draft.slotsAsNull(element) : value)) {
        open = true
        continue
      }
      const by = options.by === undefined || shape.kind !== "object" ? undefined : shape.fields.get(options.by)
      const compared = options.by === undefined ? shape : Walk.member(shape, options.by)
      const key = SemanticEquality.key(compared, value, by ? Compare.of(by, subject.text) : subject.text)
      if (seen.has(key)) return "fail"
      seen.add(key)
    }
    return open ? "undecided" : "pass"
  })

/** The author's own rule about one value. */
export const make = <A>(custom: Custom<A>): Rule<A> =>
  rule(
    "custom",
    custom.message,
    custom,
    whenKnown((value, { shape, setting }) => custom.test(Plain.toPlain(shape, value, { reveal: true }) as A, setting))
  )

/** These attributes of an object as an author's test takes them, or undefined while one of them is unknown. */
const revealed = ({ shape, value }: Subject, names: ReadonlyArray<string>): object | undefined => {
  const members = names.map((name) => [name, Value.bare(Draft.slotsAsNull(Value.get(value, name)))] as const)
  if (!members.every(([, member]) => Value.isKnown(member))) return undefined
  return Object.fromEntries(
    members.map(([name, member]) => [name, Plain.toPlain(Walk.member(shape, name), member, { reveal: true })])
  )
}

/** The author's own rule about several attributes of one object. It passes if any of them is null. */
export const across = <A, const Name extends keyof A & string>(
  names: ReadonlyArray<Name>,
  custom: Custom<{ readonly [K in Name]: NonNullable<A[K]> }>
): Rule<A> => {
  const judge = (subject: Subject): Verdict => {
    if (names.some((name) => Value.bare(Draft.slotsAsNull(Value.get(subject.value, name))) === null)) return "pass"
    const values = revealed(subject, names)
    return values === undefined ? "undecided" : verdict(custom.test(values as never, subject.setting))
  }
  return rule("across", custom.message, custom, judge, { members: names })
}

/** How many of the attributes the operator has set for certain, and how many at most. A default does not count. */
const written = ({ shape, written }: Subject, names: ReadonlyArray<string>): readonly [number, number] => {
  let certain = 0
  let possible = 0
  for (const name of names) {
    const field = shape.kind === "object" ? shape.fields.get(name) : undefined
    const value = Value.bare(Value.get(written, name))
    if (field === undefined || !Walk.isWritten(field, value)) continue
    possible++
    const open = field.mode === "group" ? !Value.isKnown(value) : Value.isUnknown(value)
    const present = !Field.isBlock(field) && Value.isUnknown(value) && value.refinements.isNull === false
    if (!open || present) certain++
  }
  return [certain, possible]
}

/** A rule about which attributes of an object are set. */
export type Presence = <const Name extends string>(
  names: ReadonlyArray<Name>,
  options?: Options
) => Rule<NoInfer<Having<Name>>>

const counting =
  (kind: string, bounds: Bounds, words: (names: ReadonlyArray<string>) => string): Presence =>
  (names, options = {}) =>
    rule(kind, words(names), options, (subject) => within(bounds, ...written(subject, names)), { members: names })

/** At most one of the attributes is set. */
export const conflicts: Presence = counting("conflicts", { max: 1 }, () => "cannot be set together")
/** One of the attributes is set, and no more. */
export const exactlyOne: Presence = counting(
  "exactly-one",
  { min: 1, max: 1 },
  () => "are alternatives: set exactly one"
)
/** One or more of the attributes are set. */
export const atLeastOne: Presence = counting("at-least-one", { min: 1 }, () => "are all unset: set at least one")

/** If `name` is set, so must be all of `others`. */
export const requiredWith = <const Name extends string>(
  name: Name,
  others: ReadonlyArray<Name>,
  options: Options = {}
): Rule<NoInfer<Having<Name>>> => {
  const judge = (subject: Subject): Verdict => {
    const [certain, possible] = written(subject, [name])
    const rest = within({ min: others.length }, ...written(subject, others))
    return possible === 0 || rest === "pass" ? "pass" : certain === 1 ? rest : "undecided"
  }
  return rule("required-with", `go together: ${name} needs ${Prose.list(others)}`, options, judge, {
    members: [name, ...others]
  })
}

/** When `requiredIf` asks for its attribute. */
export interface Condition<A> extends Options {
  /** `test` in words, to follow "is required if": `types has "DynamicMembership"`. */
  readonly condition: string
  /** Sees only known values, and null for an attribute that has none. */
  readonly test: (values: A, setting: ReadSetting) => boolean
}

/** `name` must be set if `test` is true of the `others`. Unlike `across`, it runs when they are null too. */
export const requiredIf = <A, const Needed extends keyof A & string, const Name extends keyof A & string>(
  name: Needed,
  others: ReadonlyArray<Name>,
  options: NoInfer<Condition<{ readonly [K in Name]: A[K] }>>
): Rule<A> => {
  const judge = (subject: Subject): Verdict => {
    const [certain, possible] = written(subject, [name])
    if (certain === 1) return "pass"
    const values = revealed(subject, others)
    if (values === undefined) return "undecided"
    if (!Sync.result("A rule's test", options.test(values as never, subject.setting))) return "pass"
    return possible === 1 ? "undecided" : "fail"
  }
  const message = `${others.length > 0 ? `go together: ${name} ` : ""}is required if ${options.condition}`
  return rule("required-if", message, options, judge, { members: [name, ...others] })
}

/** Applies a rule to every element of a list, set or map. */
export const each = <A>(inner: Rule<A>): Rule<ReadonlyArray<A | null> | Readonly<Record<string, A | null>>> =>
  ({ ...inner, depth: inner.depth + 1 }) as Rule<unknown>

/** Makes a rule something that the provider's code relies on: `validate` checks it, and nothing can waive it. */
export const invariant = <A>(inner: Rule<A>): Rule<A> => ({ ...inner, invariant: true })
