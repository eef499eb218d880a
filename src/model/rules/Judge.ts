/**
 * The function that tests a value against a rule. A declaration holds a rule only as a description (`model/schema/References.ts`), because the
 * function that judges a value needs that declaration's shape, and the two would otherwise import each other.
 */
import type * as Compare from "../schema/Compare.ts"
import type { Shape } from "../schema/Field.ts"
import type { ReadSetting, Rule } from "../schema/References.ts"
import type { Draft } from "../value/Draft.ts"
import type { Value } from "../value/Value.ts"

/** `undecided` means that the answer depends on an unknown, so the rule is asked again during the apply. */
export type Verdict = "pass" | "fail" | "undecided"

/** One value that a rule is asked about. */
export interface Subject {
  readonly shape: Shape
  /** With defaults and inherited values. It is never null or a slot itself, but may hold them. */
  readonly value: Draft
  /** As the operator wrote it. */
  readonly written: Value
  /** Which of its strings count as the same. */
  readonly text: Compare.Text
  readonly setting: ReadSetting
}

export interface Judge<A> extends Rule<A> {
  judge(subject: Subject): Verdict
}

/** Every rule is made by `Rule.ts`, and so is a `Judge`. */
export const verdict = (rule: Rule<never>, subject: Subject): Verdict => (rule as Judge<never>).judge(subject)
