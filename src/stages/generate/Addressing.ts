/** Decides how a resource from OpenAPI or Discovery is addressed, and what its requests have beyond the kit's usual ones. */
import { type Operation, refuse, segmentsOf, withBlankHoles } from "../Description.ts"
import { isNode, node } from "../readers/Node.ts"
import type { Draft } from "./AttributeDraft.ts"
import { type Lifecycle, singular } from "./Candidates.ts"
import { snake } from "./Code.ts"
import * as Corrections from "./Corrections.ts"

export const holesOf = (path: string): ReadonlyArray<string> =>
  Array.from(path.matchAll(/\{([^{}]*)\}/g), ([, name = ""]) => name)

/** The collection before a hole, in the singular. By default that is the last hole. */
export const nounOf = ({ path }: Operation, hole = holesOf(path).at(-1)): string =>
  singular(snake(segmentsOf(path.slice(0, path.lastIndexOf(`{${hole}}`))).at(-1) ?? ""))

const inQuery = (operation: Operation | undefined, name: string): string | undefined =>
  operation?.parameters.find((one) => one.place === "query" && snake(one.name) === name)?.name

/** Google's creates take the new object's name in the query, as `secretId`. */
const keyParameter = ({ read, create }: Lifecycle): string | undefined => inQuery(create, `${nounOf(read)}_id`)

const isAtObject = ({ read, create }: Lifecycle): boolean => withBlankHoles(create.path) === withBlankHoles(read.path)

const isScalar = ({ holds }: Draft): boolean => ["String", "Int", "BigInt"].includes(holds.kind)

/** The attribute whose value ends the path. A guess would send a delete to another object, so only the names count. */
const keyAmong = (fields: ReadonlyArray<Draft>, hole: string, noun: string): Draft | undefined => {
  const word = snake(hole)
  const ending = /(id|name|key|slug|number)$/.exec(word)?.[1] ?? (word === noun ? "name" : undefined)
  return [word, `${noun}_${word}`, ending].flatMap((name) => fields.filter((one) => snake(one.at.join()) === name))[0]
}

/** The attributes, with those of the path first. */
export const fields = (
  lifecycle: Lifecycle,
  own: ReadonlyArray<Draft>,
  given: Corrections.OfType
): ReadonlyArray<Draft> => {
  const { read } = lifecycle
  const [holes, scalars] = [holesOf(read.path), own.filter(isScalar)]
  const nameOf = (hole: string): string => {
    const [word, noun] = [snake(hole), nounOf(read, hole)]
    // Discovery names each hole for its collection, as in /projects/{projectsId}.
    return singular(word.replace(/_id$/, "")) === noun && word.endsWith("_id") ? `${noun}_id` : word || "key"
  }
  const fromPath = (hole: string, name: string): Draft => ({
    name,
    at: [],
    mode: "required",
    holds: { kind: "String" },
    options: { description: read.parameters.find((one) => one.name === hole)?.description, replace: true },
    mapping: {},
    sent: {}
  })
  /** The draft as a part of the path, which takes no default and no gate. */
  const placing = (one: Draft, mode: Draft["mode"]): Draft => {
    const { description, rules, compare } = one.options
    return {
      ...one,
      mode,
      options: { description, replace: mode !== "computed" || undefined, compare, rules },
      mapping: {}
    }
  }

  const last = holes.at(-1) ?? ""
  const isChosen = isAtObject(lifecycle) || keyParameter(lifecycle) !== undefined
  const found =
    given.key === undefined ? keyAmong(scalars, last, nounOf(read)) : scalars.find(({ at }) => at[0] === given.key)
  if (!found && (!isChosen || given.key !== undefined))
    refuse(given.from, `no property is known to give {${last}}. Name it with key, in ${Corrections.file}.`)
  const key = found
    ? placing(found, isChosen ? "required" : found.mode === "optional" ? "optionalComputed" : found.mode)
    : fromPath(last, nameOf(last))
  const parents = holes.slice(0, -1).map((hole) => {
    const word = nameOf(hole)
    const name = ["id", "name", key.name].includes(word) ? `${nounOf(read, hole) || "parent"}_${word}` : word
    const demanded = scalars.find((one) => one.name === name && one.mode === "required")
    return demanded ? placing(demanded, "required") : fromPath(hole, name)
  })
  // A property that is named like a parent in the path repeats it, so it gets no attribute of its own.
  return [...parents, key, ...own.filter((one) => one !== found && !parents.some(({ name }) => name === one.name))]
}

type Requests = Readonly<Record<string, unknown>>

/** `drafts` are as `fields` gives them, and `path` has their names in its holes. */
export const requests = (
  lifecycle: Lifecycle,
  drafts: ReadonlyArray<Draft>,
  path: string,
  given: Corrections.OfType
): Requests => {
  const { create, read, update } = lifecycle
  const namesOf = (test: (one: Draft) => unknown) =>
    drafts.filter((one) => one.mode !== "computed" && test(one)).map(({ name }) => name)
  const parents = holesOf(path).slice(0, -1)
  const isPartial =
    namesOf(({ name, sent }) => (parents.includes(name) ? sent.create : sent.update && !sent.create)).length > 0
  const isOwnSchema = update?.method === "PATCH" && update.request?.name !== create.request?.name
  const always = namesOf(({ sent, options }) => isOwnSchema && sent.update?.required && !options.gate)
  const renamed = drafts.flatMap(({ name, readAs }) => (readAs ? [[name, readAs]] : []))
  const [id, mask] = [keyParameter(lifecycle), inQuery(update, "update_mask")]
  const derived = {
    create: {
      ...(isAtObject(lifecycle) && { method: create.method, path }),
      ...(id && { query: { [id]: `{${holesOf(path).at(-1)}}` } }),
      ...(isPartial && { sends: namesOf(({ sent }) => sent.create) })
    },
    read: { ...(renamed.length > 0 && { names: Object.fromEntries(renamed) }) },
    update: { ...(mask && { query: { [mask]: "{$changed}" } }), ...(always.length > 0 && { always }) }
  }
  for (const [role, operation] of Object.entries({ create, read, update, delete: lifecycle.delete })) {
    const needed = operation?.parameters.find(
      ({ name, required, place }) => required && !["path", "body"].includes(place) && name !== id && name !== mask
    )
    if (needed && given.requests?.[role] === undefined)
      refuse(
        given.from,
        `its ${role} needs the ${needed.place} parameter ${needed.name}. Give it under requests.${role}, in ${Corrections.file}.`
      )
  }
  const all: Record<string, unknown> = Object.fromEntries(
    Object.entries(derived).filter(([, one]) => Object.keys(one).length > 0)
  )
  for (const [role, one] of Object.entries(given.requests ?? {}))
    all[role] = isNode(one) ? { ...node(all[role]), ...one } : one
  return all
}
