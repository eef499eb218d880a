/**
 * Waives the child's validators. Its errors do not say reliably what they are about: SDKv2 often names a sibling. So the
 * child is asked again with a value left out, and an error that then goes away is about that value. Errors that only the
 * gap causes, such as a missing argument, are never shown.
 */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type * as Waivers from "../../model/rules/Waivers.ts"
import type * as Wire from "../../model/schema/Wire.ts"
import type { Value } from "../../model/value/Value.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as ProviderSettings from "../../provider/ProviderSettings.ts"
import { toDiagnostics } from "../protocol/Convert.ts"
import type * as Messages from "../protocol/Messages.ts"
import type { ChildSchema } from "./ChildSchema.ts"
import * as Fit from "./Fit.ts"
import { type Asking, isError, type Said } from "./Link.ts"
import * as Places from "./Places.ts"

export interface Case {
  readonly type: string
  readonly block: Wire.Block
  readonly config: Value
  /** The operator's waivers of every type, and where they come from. */
  readonly waivers: { readonly names: ReadonlyArray<string>; readonly origin: string }
  /** The variable that takes waivers. */
  readonly variable: string
  validate(config: Value): Asking<Said>
}

/** Each further question costs a call, and the likeliest values are asked about first. */
const mostProbes = 40

/** Without indexes, because leaving a value out can reorder a set. */
const textOf = ({ summary, detail }: Messages.Diagnostic): string =>
  `${summary} ${detail ?? ""}`.replace(/\.\d+\b|\[\d+\]/g, "")

const nameOf = ({ path }: Messages.Diagnostic): string =>
  (path?.steps ?? []).flatMap(({ attribute }) => attribute ?? []).join(".")

/** The waivers that apply to a configuration, because it sets their paths. */
export const inUse = (
  type: string,
  block: Wire.Block,
  config: Value,
  names: ReadonlyArray<string>
): ReadonlyArray<string> => {
  if (!names.some((name) => name.startsWith(`${type}.`))) return []
  const set = new Set(Places.set(block, config).map(({ name }) => `${type}.${name}`))
  return names.filter((name) => set.has(name))
}

/** The errors that go away when the values at this dotted path are left out. */
const about = Effect.fnUntraced(function* ({ block, config, validate }: Case, errors: Said, name: string) {
  const masked = Places.map(block, config, (value, place) => (place.name === name ? Places.absent(place) : value))
  const left = (yield* validate(masked)).filter(isError)
  // The same words may be said of two attributes, so each error that is left is matched to one of the first, by path if it can be.
  const staying = new Set<Messages.Diagnostic>()
  for (const one of left) {
    const alike = errors.filter((error) => !staying.has(error) && textOf(error) === textOf(one))
    // A path only breaks a tie: an error about a sibling may carry this value's path, and must still stay.
    const match =
      alike.find((error) => nameOf(error) === nameOf(one)) ?? alike.find((error) => nameOf(error) !== name) ?? alike[0]
    if (match) staying.add(match)
  }
  return errors.filter((error) => !staying.has(error))
})

const waived = (
  { waivers }: Case,
  name: string,
  { summary = "", detail }: Messages.Diagnostic
): Diagnostic.Diagnostic =>
  Diagnostic.warning(
    `The check of ${name} is waived`,
    `The wrapped provider says: ${Prose.sentence([summary, detail].filter(Boolean).join(": "))}\n\n` +
      `The waiver comes from ${waivers.origin}, so the service decides. The provider's code may rely on that check, and may fail or crash without it.`
  )

const offer = (
  { waivers, variable }: Case,
  name: string,
  error: Messages.Diagnostic,
  path: string
): Messages.Diagnostic => {
  const all = [...waivers.names, name]
  const paste = `If the service accepts it, this check is out of date. Waive it with\n\n  ${variable}=${all.join(",")}\n\nor in the provider's config file with ignore_validation: [${all.map(Prose.quote).join(", ")}]`
  // A path that names a sibling would have the CLI print the wrong line.
  return {
    ...error,
    detail: [error.detail, paste].filter(Boolean).join("\n\n"),
    path: nameOf(error) === path ? error.path : undefined
  }
}

/** What the child said of a configuration, with waived errors as warnings, and the waiver to paste under each other error. */
export const review: (given: Case, said: Said) => Asking<Said> = Effect.fnUntraced(function* (given, said) {
  const { type, block, config } = given
  const errors = said.filter(isError)
  const revised = new Map<Messages.Diagnostic, Said>()
  const open = (): Said => errors.filter((error) => !revised.has(error))
  for (const name of inUse(type, block, config, given.waivers.names)) {
    for (const error of yield* about(given, errors, name.slice(type.length + 1)))
      if (!revised.has(error)) revised.set(error, toDiagnostics([waived(given, name, error)]))
  }
  const likelihood = (path: string): number =>
    Math.max(...open().map((error) => 2 * Number(textOf(error).includes(path)) + Number(nameOf(error) === path)))
  const paths = [...new Set(Places.set(block, config).flatMap(({ name, inner }) => (inner ? [] : [name])))]
  const likeliest = paths.sort((a, b) => likelihood(b) - likelihood(a) || b.length - a.length)
  for (const path of likeliest.slice(0, mostProbes)) {
    if (open().length === 0) break
    for (const error of yield* about(given, errors, path))
      if (!revised.has(error)) revised.set(error, [offer(given, `${type}.${path}`, error, path)])
  }
  return said.flatMap((one) => revised.get(one) ?? [one])
})

/** An error for each waiver that names neither a rule of ours nor an attribute of the child. */
export const strayWaivers = (
  provider: Provider,
  schema: ChildSchema,
  { names, origin }: Waivers.Listed
): ReadonlyArray<Diagnostic.Diagnostic> => {
  if (names.length === 0) return []
  const ours = ProviderSettings.catalog(provider)
  return names.flatMap((name) => {
    const [type = "", ...path] = name.split(".")
    if (ours.has(name) || path.length === 0) return []
    const kinds = (["resources", "dataSources", "ephemeralResources", "listResources", "actions"] as const).filter(
      (kind) => schema.has(kind, type)
    )
    const [problem, ...others] = (kinds.length > 0 ? kinds : (["resources"] as const)).map((kind) =>
      Fit.unknownName(schema, { kind, type, path })
    )
    if (problem === undefined || others.includes(undefined)) return []
    return Diagnostic.error(
      "ignore_validation names no attribute or rule",
      `ignore_validation from ${origin} names ${Prose.quote(name)}. ${problem}`
    )
  })
}
