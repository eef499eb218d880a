/** `Source.make`: settings from an author's own function. */

import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Placeholder from "../../model/diagnostic/Placeholder.ts"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import * as Plain from "../../model/schema/Plain.ts"
import * as Task from "../../model/task/Task.ts"
import * as Value from "../../model/value/Value.ts"
import * as Raw from "../Raw.ts"
import * as Resolver from "../Resolver.ts"
import * as Tier from "../Tier.ts"
import type { Source } from "./Loader.ts"
import * as Tree from "./Tree.ts"

export interface Options<Needs extends string> {
  /** What messages and `explain` call the source. */
  readonly name: string
  /** The settings that `load` reads. While one is unknown, so is whatever this source could have said. */
  readonly needs?: ReadonlyArray<Needs>
  /** Values or their text, by setting name. It runs in `validate` too, so it should make no network request. */
  readonly load: (settings: Readonly<Record<Needs, unknown>>) => Task.Task<Readonly<Record<string, unknown>>>
}

const revealed = (plain: unknown): unknown => {
  if (Redacted.isRedacted(plain)) return Redacted.value(plain)
  if (Array.isArray(plain)) return plain.map(revealed)
  const isRecord = typeof plain === "object" && plain !== null && Object.getPrototypeOf(plain) === Object.prototype
  return isRecord ? Object.fromEntries(Object.entries(plain).map(([key, at]) => [key, revealed(at)])) : plain
}

/** A source of the author's own, such as another tool's credentials file. */
export const make = <const Needs extends string = never>({ name, needs = [], load }: Options<Needs>): Source => ({
  kind: "custom",
  names: [name],
  needs,
  load: ({ root, files, above, setting }) => {
    const loaded = (tier: Tier.Tier) => ({ tiers: [...above, tier], sought: [] })
    const given = needs.map((need) => setting(need, above))
    // A file that the checkout points at is the checkout's too, whoever reads it.
    const fromCheckout = given.some((outcome) => {
      const path = Resolver.value(outcome)
      return Resolver.givenBy(outcome)?.fromCheckout && typeof path === "string" && "text" in files.read(path)
    })
    const origin: Tier.Origin = { source: "custom", label: name, description: name, holder: name, fromCheckout }
    const unknown = given.filter((outcome) => !Value.isKnown(Resolver.value(outcome)))
    if (unknown.length > 0) return Effect.succeed(loaded(Tier.waiting(origin, unknown.flatMap(Resolver.waitsFor))))
    const settings = given.map((outcome) => [outcome.name, Plain.ofField(outcome.field, Resolver.value(outcome))])
    const values = Object.fromEntries(settings)
    return Task.run(() => Placeholder.guarding("setting", [values], () => load(values))).pipe(
      Effect.map((values) => {
        const value = Plain.infer(revealed(values))
        if (value === undefined || !Value.isKnown(value))
          throw new Error("it returned something other than JSON values")
        const raw = Raw.fromValue(value)
        return loaded({
          ...Tree.tier(raw, () => origin, name),
          diagnostics: Tree.strays(root.shape, raw, () => origin)
        })
      }),
      Effect.catchCause((cause) => {
        const error = Cause.squash(cause)
        // A parser's message quotes its input, which may be a secret that nothing has read yet.
        const why = error instanceof SyntaxError ? "it is not well formed" : Thrown.describe(error)
        const late = [Diagnostic.error(`Cannot read ${name}`, `Reading settings from ${name} failed: ${why}`)]
        return Effect.succeed(loaded({ ...Tier.waiting(origin, []), late }))
      })
    )
  }
})
