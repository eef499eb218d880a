/** Finds in a pair of descriptions the objects that can be resources: those that can be created, read and deleted. */
import { nearest } from "../../model/diagnostic/Suggestion.ts"
import { isVersion } from "../Bases.ts"
import {
  type Description,
  keyOf,
  type Operation,
  type Pair,
  segmentsOf,
  Unusable,
  withBlankHoles
} from "../Description.ts"
import { snake, unique } from "./Code.ts"

export interface Lifecycle {
  readonly read: Operation
  readonly create: Operation
  readonly update: Operation | undefined
  readonly delete: Operation
}

export interface Candidate {
  /** How the author's file names it: its path, or its Kubernetes kind and group. */
  readonly from: string
  /** A name for the resource. */
  readonly name: string
  /** In `v1` if that has it, or else in `beta`. */
  readonly home: Lifecycle
  readonly v1: Lifecycle | undefined
  readonly beta: Lifecycle | undefined
}

/** The first ending that a word has, and what takes its place. */
const plurals: ReadonlyArray<readonly [RegExp, string]> = [
  [/(?<=series|dns|tls|(^|_)(os|sms|kms))$/, ""],
  [/(?<=cache|cookie|movie|sku|menu|[cg]pu)s$/, ""],
  [/(?<=(^|_)ind)ices$/, "ex"],
  [/(?<=analys)es$/, "is"],
  [/ies$/, "y"],
  [/(?<=ss|x|ch|sh|tus|lias|(^|_)bus)es$/, ""],
  [/(?<!s|u|lia)s$/, ""]
]

export const singular = (word: string): string => {
  const [ending, instead] = plurals.find(([ending]) => ending.test(word)) ?? ["", ""]
  return word.replace(ending, instead)
}

const lastHole = /\/\{[^{}/]+\}(\.json)?\/?$/

const isRead = ({ method, path }: Operation): boolean => method === "GET" && lastHole.test(path)

const lifecycles = ({ operations }: Description): ReadonlyMap<string, Lifecycle> => {
  const byKey = new Map(operations.map((operation) => [keyOf(operation), operation]))
  const found = new Map<string, Lifecycle>()
  for (const read of operations) {
    if (!isRead(read) || read.response?.kind !== "object") continue
    const at = (method: string, path = read.path) => byKey.get(keyOf({ ...read, method, path }))
    const posted = at("POST", read.path.replace(lastHole, "$1"))
    const create = posted?.request ? posted : (at("POST") ?? at("PUT"))
    const [patch, put, removal] = [at("PATCH"), at("PUT"), at("DELETE")]
    // A PATCH that takes a list of edits is not one that the kit can send.
    const merges =
      patch &&
      (patch.request?.kind === "object" ||
        patch.kubernetes ||
        patch.mediaTypes.some((type) => type.includes("merge-patch")))
    if (create && removal) found.set(keyOf(read), { read, create, update: merges ? patch : put, delete: removal })
  }
  return found
}

/** Its collection in the singular, and then with more and more of what comes before that. */
const namesOf = ({ path, kubernetes }: Operation): ReadonlyArray<string> => {
  const words = kubernetes
    ? [snake(kubernetes.group.replace(/\..*/s, "") || "core"), snake(kubernetes.kind)]
    : segmentsOf(path)
        .filter((segment) => !segment.includes("{") && !isVersion(segment))
        .map((segment) => singular(snake(segment)))
        .filter(Boolean)
  return words.length > 0 ? words.map((_, at) => words.slice(-at - 1).join("_")) : ["object"]
}

export const all = (pair: Pair): ReadonlyArray<Candidate> => {
  const [v1, beta] = [lifecycles(pair.v1), lifecycles(pair.beta)]
  const found = Array.from(new Map([...v1, ...beta]), ([key, other]) => {
    const home = v1.get(key) ?? other
    return { home, v1: v1.get(key), beta: beta.get(key), names: namesOf(home.read) }
  })
  const uses = new Map<string, number>()
  // An object that cannot be generated still has a claim to its name.
  const reads = [...pair.v1.operations, ...pair.beta.operations].filter(isRead)
  for (const name of [...new Map(reads.map((read) => [keyOf(read), read])).values()].flatMap(namesOf))
    uses.set(name, (uses.get(name) ?? 0) + 1)
  const taken = new Set<string>()
  return found.map(({ names, ...versions }) => {
    const { path, kubernetes } = versions.home.read
    const name = unique(names.find((one) => uses.get(one) === 1) ?? names.at(-1) ?? "", taken)
    return { ...versions, name, from: kubernetes ? `${kubernetes.kind}.${kubernetes.group || "core"}` : path }
  })
}

export const isAt = ({ from }: Candidate, given: string): boolean => withBlankHoles(from) === withBlankHoles(given)

/** The one that an author means by a resource's name, a kind, a schema's name or a path. */
export const named = (candidates: ReadonlyArray<Candidate>, given: string): Candidate => {
  const bare = (name = ""): string => name.toLowerCase().replace(/[_-]/g, "")
  const tests: ReadonlyArray<(one: Candidate) => boolean> = [
    (one) => isAt(one, given) || bare(one.name) === bare(given),
    ({ home: { read } }) => [...namesOf(read), read.response?.name].some((name) => bare(name) === bare(given))
  ]
  const [first, ...others] = tests.map((test) => candidates.filter(test)).find((matches) => matches.length > 0) ?? []
  if (first && others.length === 0) return first
  if (first)
    throw new Unusable(
      `"${given}" could be ${[first, ...others].map(({ name }) => name).join(", ")}. Give one of those.`
    )
  const similar = nearest(
    given,
    candidates.map(({ name }) => name)
  )
  throw new Unusable(
    `the description has no type "${given}" that can be created, read and deleted. ${similar ? `Did you mean ${similar}?` : "Leave --type out to get all that it has."}`
  )
}
