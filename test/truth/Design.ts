/** What a seed decides once for a case: the schema of its resource, and the manners of its service. Plain data. */
import type { Dice } from "../generated/Dice.ts"

/** An object or an element, in a configuration, a request, the service or state. */
export type Tree = Record<string, unknown>

export type Role =
  /** Required: what the service knows an element by. At the top, a change of it replaces. */
  | "identity"
  /** Required, and free to change. It keeps a single block from being empty. */
  | "required"
  | "plain"
  | "defaulted"
  | "gated"
  /** Gated, with a default that the service has too. */
  | "gatedDefault"
  /** Only the beta API takes the value `betaValue`. */
  | "gatedValue"
  /** Configured, or else chosen by the service. */
  | "chosen"
  /** Configured, and never shown. */
  | "secret"
  /** Like a secret, and only a create takes it. */
  | "initial"
  /** Never in state. It is to be sent at create, and when the member with the role `version` changes. */
  | "writeOnly"
  | "version"
  /** The service's own, and no part of the schema. With the type `label`, it is a key among the object's labels. */
  | "undeclared"
  /** A rule allows only some of the values that the service takes. */
  | "ruled"
  | "id"
  /** Computed, and shown only by the write that makes it. */
  | "token"
  /** Computed, and shown only by the beta API. */
  | "rating"
  /** Computed from a local file, and planned by the hook. */
  | "digest"

export interface Member {
  readonly name: string
  readonly role: Role
  /** `labels` is a map of strings. A `block`, and each of `blocks`, has a `level`. Those are written whole. */
  readonly type: "string" | "number" | "boolean" | "labels" | "label" | "block" | "blocks"
}

export interface Shape {
  readonly members: ReadonlyArray<Member>
  readonly collections: ReadonlyArray<Collection>
}

export interface Collection extends Shape {
  readonly name: string
  readonly kind: "list" | "set" | "map" | "single"
  readonly block: boolean
  readonly keyed: boolean
}

export interface Manners {
  /** Leaves null, `""`, `0`, `false` and empty collections out of a reply. */
  readonly omits: boolean
  /** Answers a create with the id alone, and other writes with nothing. */
  readonly silent: boolean
  /** Shows a secret as `****`, in place of leaving it out. */
  readonly masks: boolean
  /** Shows sets and keyed lists in any order. */
  readonly reorders: boolean
  /** Gives new ids to the elements of each collection that is written. */
  readonly renumbers: boolean
  /** The gated values that a stable write drops: those in the collections that it holds, or all. */
  readonly drops: "none" | "written" | "all"
  /** For how many milliseconds no request finds a new object. */
  readonly lag: number
  /** Gives an `ETag`, and obeys `If-Match`. */
  readonly etags: boolean
  /** Once an object has had a gated value, only the beta API knows it. That API then takes whole objects. */
  readonly unmixed: boolean
}

/** The manners of a service that is reached over HTTP. */
export interface Wire {
  readonly case: "snake" | "camel"
  readonly updateWith: "PATCH" | "merge-patch" | "PUT"
  /** Whether an object's path has its name, and a PUT there makes it. */
  readonly byName: boolean
  /** Whether the service's own 404 has no body. */
  readonly empty404: boolean
  /** Whether the client is told that replicas lag. */
  readonly clientLag: boolean
}

export interface Design {
  readonly shape: Shape
  readonly manners: Manners
  /** Undefined for handlers that are written by hand. */
  readonly wire: Wire | undefined
  /** Whether secrets and tokens are declared `sensitive`. */
  readonly sensitive: boolean
  /** Whether the author knows of the lag, and declares `appearsWithin`. */
  readonly lagDeclared: boolean
  /** Whether `update` sends its whole input, and not only the changes. */
  readonly sendsAll: boolean
  /** Whether ids are declared with `volatile: false`. */
  readonly steadyIds: boolean
  /** Whether the hook plans a changed digest at the top as unknown. */
  readonly vagueHook: boolean
}

export const defaults: Readonly<Tree> = { string: "standard", number: 7, boolean: true }

export const betaValue = "z"

/** The start of every secret. */
export const secretMark = "s3cret-"

/** The key that the service adds to labels. */
export const ownLabel = "sys"

/** Whether only the beta API takes this value of the member. */
export const needsBeta = ({ role }: Pick<Member, "role">, value: unknown): boolean =>
  role === "gatedValue"
    ? value === betaValue
    : (role === "gated" || role === "gatedDefault") &&
      (typeof value === "object" ? !isEmpty(value) : value !== undefined)

export const gatedRoles: ReadonlyArray<Role> = ["gated", "gatedDefault", "gatedValue"]

export const isEmpty = (value: unknown): boolean =>
  !value || (typeof value === "object" && Object.keys(value).length === 0)

export const isComputed = ({ role }: Pick<Member, "role">): boolean =>
  ["id", "token", "rating", "digest"].includes(role)

export const has = (shape: Shape, ...roles: ReadonlyArray<Role>): boolean =>
  shape.members.some(({ role }) => roles.includes(role)) || shape.collections.some((inner) => has(inner, ...roles))

/** The service's name for an element of a list or set. */
export const identity = ({ members }: Shape, element: Tree): string =>
  members.flatMap(({ name, role }) => (role === "identity" ? [element[name]] : [])).join("+")

/** Each element with its index or label. A single block is the element `it`. */
export const slots = ({ kind }: Collection, held: unknown): Array<[string, Tree]> =>
  kind === "single" ? (held ? [["it", held as Tree]] : []) : Object.entries((held ?? {}) as Record<string, Tree>)

export const isNamed = ({ kind }: Pick<Collection, "kind">): boolean => kind === "list" || kind === "set"

/** Each element with its identity, which in a map is its label. */
export const elements = (collection: Collection, held: unknown): Array<[string, Tree]> =>
  isNamed(collection)
    ? ((held ?? []) as Array<Tree>).map((element) => [identity(collection, element), element])
    : slots(collection, held)

/** The reverse of `elements`. */
export const collect = ({ kind }: Collection, entries: ReadonlyArray<readonly [string, unknown]>): unknown => {
  if (kind === "single") return entries[0]?.[1] ?? null
  return kind === "map" ? Object.fromEntries(entries) : entries.map(([, element]) => element)
}

/** Whether only its order says which element of a collection is which, as far as a provider is told. */
export const isOrdered = ({ kind, keyed }: Collection): boolean => kind === "list" && !keyed

/** Whether any value in the tree needs the beta API. */
export const usesBeta = ({ members, collections }: Shape, tree: Tree): boolean =>
  members.some((member) => needsBeta(member, tree[member.name])) ||
  collections.some((one) => slots(one, tree[one.name]).some(([, inner]) => usesBeta(one, inner)))

const text = (name: string, role: Role): Member => ({ name, role, type: "string" })

const some = (dice: Dice, chances: ReadonlyArray<readonly [number, ...Array<Member>]>): Array<Member> =>
  chances.flatMap(([chance, ...members]) => (dice.percent(chance) ? members : []))

const members = (dice: Dice, unmixed: boolean): Array<Member> => {
  const typed = (name: string, role: Role): Member => ({ name, role, type: dice.pick(["string", "number", "boolean"]) })
  return some(dice, [
    [75, typed("size_in_gb", "plain")],
    [25, text("note", "plain")],
    [30, typed("mode", "defaulted")],
    [55, typed("mfa_level", "gated")],
    [15, text("risk", "gated")],
    [12, { name: "shield", role: "gated", type: dice.pick(["block", "blocks"]) }],
    [12, text("channel", "gatedValue")],
    [20, text("pool", "chosen")],
    [20, text("password", "secret")],
    [30, text("token", "token")],
    [unmixed ? 0 : 10, text("rating", "rating")],
    [15, text("digest", "digest")],
    [40, text("extra", "undeclared")]
  ])
}

const collection = (dice: Dice, name: string, depth: number, inBlock: boolean, unmixed: boolean): Collection => {
  const kind = dice.pick(["list", "list", "set", "set", "map", "single"])
  const block = inBlock && dice.percent(55)
  const keyed = isNamed({ kind }) && dice.percent(50)
  const own = [
    isNamed({ kind }) ? text("name", "identity") : text("label", kind === "map" ? "plain" : "required"),
    ...(keyed && dice.percent(25) ? [text("zone", "identity")] : []),
    ...(dice.percent(65) ? [text("id", "id")] : []),
    ...members(dice, unmixed)
  ]
  const nests = depth < 3 && dice.percent(30 / depth)
  const collections = nests ? [collection(dice, `inner_part${depth}`, depth + 1, block, unmixed)] : []
  return { name, kind, block, keyed, members: dice.shuffle(own), collections }
}

export const make = (dice: Dice, overHttp: boolean): Design => {
  const unmixed = dice.percent(12)
  const drops = unmixed ? "none" : dice.pick(["none", "none", "written", "all"])
  const renumbers = dice.percent(12)
  const lag = dice.percent(20) ? dice.pick([500, 4000, 45_000]) : 0
  const labels: Member = { name: "labels", role: "plain", type: "labels" }
  const own = [
    text("id", "id"),
    text("name", "identity"),
    ...some(dice, [
      [50, text("tier", "ruled")],
      [15, text("image", "initial")],
      [20, text("grade", "gatedDefault")],
      [15, text("key_wo", "writeOnly"), text("key_wo_version", "version")],
      dice.percent(50) ? [40, labels, { name: "own_label", role: "undeclared", type: "label" }] : [40, labels]
    ]),
    ...members(dice, unmixed),
    ...(unmixed ? [text("preview", "gated")] : [])
  ]
  const wire: Wire = {
    case: dice.pick(["snake", "camel"]),
    // A service that drops every gated value is the likeliest to take a PUT.
    updateWith: drops === "all" && dice.percent(40) ? "PUT" : dice.pick(["PATCH", "merge-patch", "PUT"]),
    empty404: dice.percent(30),
    byName: dice.percent(25) && lag === 0 && !unmixed,
    clientLag: dice.percent(50) && lag > 0 && lag < 10_000
  }
  return {
    shape: {
      members: own,
      collections: dice.several(1, dice.pick([1, 1, 2]), (at) => collection(dice, `group${at}`, 1, true, unmixed))
    },
    manners: {
      omits: dice.percent(40),
      silent: dice.percent(40),
      masks: dice.percent(50),
      reorders: dice.percent(40),
      renumbers,
      drops,
      lag,
      etags: dice.percent(50),
      unmixed
    },
    wire: overHttp ? wire : undefined,
    sensitive: dice.percent(40),
    lagDeclared: dice.percent(40) && lag > 0,
    sendsAll: drops !== "written" && dice.percent(40),
    steadyIds: !renumbers && dice.percent(40),
    vagueHook: dice.percent(40)
  }
}

export const outline = ({ members, collections }: Shape): string =>
  [
    ...members.map(({ name }) => name),
    ...collections.map(
      (one) =>
        `${one.name}: ${one.keyed ? "keyed " : ""}${one.kind} ${one.block ? "block" : "attribute"} {${outline(one)}}`
    )
  ].join(" ")
