/** Resolves a whole provider's settings, and checks that each of its waivers names a rule of one of its types. */

import * as Effect from "effect/Effect"
import * as Phases from "../config/Phases.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Review from "../config/Review.ts"
import type { Diagnostic } from "../model/diagnostic/Diagnostic.ts"
import * as Waivers from "../model/rules/Waivers.ts"
import type { Value } from "../model/value/Value.ts"
import * as Kinds from "./Kinds.ts"
import type { Provider } from "./Provider.ts"

/** What the provider's waivers can name. */
export const catalog = ({ declaration, types }: Provider): Waivers.Catalog => {
  const names = new Map(Waivers.catalog(declaration.root))
  for (const [type, { root }] of Kinds.all(types)) {
    for (const [name, kind] of Waivers.catalog(root)) {
      for (const written of [name, `${type}.${name}`]) if (names.get(written) !== "waivable") names.set(written, kind)
    }
  }
  return names
}

const badWaivers = (provider: Provider, { declaration, setting }: Phases.Resolved): ReadonlyArray<Diagnostic> => {
  if (!declaration.root.shape.fields.has(Waivers.attribute)) return []
  const outcome = setting(Waivers.attribute)
  const waivers = Waivers.fromValue(Resolver.value(outcome))
  const origin = outcome.answers[0]?.origin
  if (waivers.names.length === 0) return []
  const known = catalog(provider)
  // The wrapper checks those that may name a type of its child.
  const names = waivers.names.filter((name) => !provider.wrapping || known.has(name) || !name.includes("."))
  return Waivers.check(
    { ...waivers, names },
    known,
    `from ${origin?.description}`,
    Review.lineOf(declaration, outcome.path, origin)
  )
}

export const resolve = (provider: Provider, block: Value): Effect.Effect<Phases.Resolved> =>
  Effect.map(Phases.resolve(provider.declaration, block), (resolved) => ({
    ...resolved,
    review: { ...resolved.review, early: [...resolved.review.early, ...badWaivers(provider, resolved)] }
  }))
