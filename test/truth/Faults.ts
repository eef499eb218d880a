/** The ways in which a service, or a gateway in front of it, can answer one request badly. */
import {
  collect,
  type Design,
  defaults,
  elements,
  gatedRoles,
  isEmpty,
  type Role,
  type Shape,
  type Tree
} from "./Design.ts"
import type { Request, Response } from "./Service.ts"

/** It meets the first request from number `at` on that it can apply to. If it is `lasting`, it meets the later ones too. */
export interface Fault {
  readonly kind: Kind
  readonly at: number
  readonly lasting: boolean
  /** Chooses among the forms of its kind. */
  readonly variant: number
}

/** One request, and what the service can do about it. */
export interface Occasion {
  readonly design: Design
  readonly request: Request
  pick<A>(choices: ReadonlyArray<A>): A | undefined
  readonly old: Tree | undefined
  /** What a create or an update would store. */
  next(): Tree | undefined
  /** Does as asked, or stores `instead`, and gives the honest reply. */
  act(instead?: Tree): Response
  view(tree: Tree): Tree
  later(work: () => void): void
  /** Someone else changes this undeclared member. */
  supersede(name: string): void
}

export const jobId = "job-1"

export const error = (code: string, message: string): Tree => ({ error: { code, message } })

/** Errors echo the request, secrets included. */
const refusal = ({ body }: Request): Tree => error("Internal", `Could not do ${JSON.stringify(body ?? null)}`)

/** The configured members that a read shows. */
const visible: ReadonlyArray<Role> = ["required", "plain", "defaulted", "ruled", ...gatedRoles]

const same = (a: unknown, b: unknown): boolean => (isEmpty(a) ? isEmpty(b) : JSON.stringify(a) === JSON.stringify(b))

/**
 * Each tree that is `next`, but for one change that a read would show: a value, or an element that comes or goes. It is
 * no change that a member with one of the `incidental` roles is emptied.
 */
const lacking = (
  { members, collections }: Shape,
  old: Tree | undefined,
  next: Tree,
  incidental: ReadonlyArray<Role> = []
): Array<Tree> => [
  ...members.flatMap(({ name, role, type }) => {
    const usual = role === "defaulted" || role === "gatedDefault" ? defaults[type] : null
    const was = old?.[name] ?? usual
    const counts = visible.includes(role) && !(incidental.includes(role) && next[name] === null)
    return counts && !same(was, next[name] ?? usual) ? [{ ...next, [name]: was }] : []
  }),
  ...collections.flatMap((collection) => {
    const before = new Map(elements(collection, old?.[collection.name]))
    const entries = elements(collection, next[collection.name])
    const holding = (all: typeof entries) => ({ ...next, [collection.name]: collect(collection, all) })
    return [
      ...entries.flatMap(([label, one], at) => [
        ...(before.has(label) ? [] : [holding(entries.toSpliced(at, 1))]),
        ...lacking(collection, before.get(label), one, incidental).map((less) =>
          holding(entries.with(at, [label, less]))
        )
      ]),
      ...[...before].flatMap((entry) => (new Map(entries).has(entry[0]) ? [] : [holding([...entries, entry])]))
    ]
  })
]

/** Whether a read could tell that the request was not carried out. Nobody expects a stable write to drop gated values. */
const canBeChecked = ({ design, request: { method, version }, old, next }: Occasion): boolean => {
  const tree = method === "PATCH" ? next() : undefined
  return tree === undefined || lacking(design.shape, old, tree, version === "stable" ? gatedRoles : []).length > 0
}

const page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><body>Not Found</body></html>'

const faults = {
  refused: ({ request }) => ({ status: 500, body: refusal(request) }),

  /** The service acts, and its reply is lost. */
  lost: ({ act, request }) => act() && { status: 500, body: refusal(request) },

  /** A gateway has lost its route. */
  gateway: ({ pick }) =>
    pick<Response>([
      { status: 404 },
      { status: 404, body: { error: "Not Found", served_by: "edge-3" } },
      { status: 404, body: "404 page not found", headers: { "content-type": "text/plain" } },
      { status: 404, body: page, headers: { "content-type": "application/xhtml+xml" } }
    ]),

  /** The preview is no longer served. Such a fault always lasts. */
  withdrawn: ({ request }) =>
    request.version === "beta" ? { status: 404, body: error("NotFound", "There is no such route.") } : undefined,

  /** A 200, and nothing was done. */
  hollow: (occasion) => {
    const body = occasion.pick<Tree | string>([{}, refusal(occasion.request), "Try again later"])
    if (typeof body === "string") return { status: 200, body, headers: { "content-type": "text/plain" } }
    return canBeChecked(occasion) ? { status: 200, body } : undefined
  },

  /** A read or an update is answered with another object. */
  stranger: ({ request: { method }, old, act, view }) =>
    old && method !== "DELETE" && act().status < 300
      ? { status: 200, body: { ...view({ ...old, id: "@id0", name: "stranger" }) } }
      : undefined,

  /** A 202 with the id of a job, which does the work a little later. */
  job: (occasion) => {
    const { request, old, act, later } = occasion
    if (request.method === "GET" || (request.method !== "POST" && !old) || !canBeChecked(occasion)) return undefined
    later(() => act())
    return { status: 202, body: { id: jobId, status: "queued" } }
  },

  /** A write is accepted, and one of its changes is not made. The reply is honest. */
  drops: ({ design, old, next, pick, act }) => {
    const tree = next()
    const less = tree && pick(lacking(design.shape, old, tree))
    return less && act(less)
  },

  /** The same for a create, whose reply has all that was asked for. */
  echoes: ({ design, old, next, pick, act, view }) => {
    const tree = old ? undefined : next()
    const less = tree && pick(lacking(design.shape, undefined, tree))
    return less && act(less) && { status: 200, body: view(tree) }
  },

  /** An update erases a value that it did not change. */
  erases: ({ design, request: { version }, old, next, pick, act }) => {
    const tree = old && next()
    const exposed = design.shape.members.filter(
      ({ name, role }) =>
        (role === "plain" || (role === "gated" && version === "stable")) &&
        !isEmpty(tree?.[name]) &&
        same(tree?.[name], old?.[name])
    )
    const member = pick(exposed)
    return member && act({ ...tree, [member.name]: null })
  },

  /** An update keeps the labels that it leaves out. */
  merges: ({ old, next, act }) => {
    const tree = old && next()
    const [was, now] = [old?.labels ?? {}, tree?.labels ?? {}]
    return tree && Object.keys(was).some((key) => !(key in (now as Tree)))
      ? act({ ...tree, labels: { ...was, ...now } })
      : undefined
  },

  /** A handler's result has an attribute in another spelling. To the kit that would be an undeclared property. */
  respelt: ({ design, request: { method }, old, act }) => {
    if (design.wire || method !== "GET" || !old?.size_in_gb) return undefined
    const response = act()
    const { size_in_gb, ...rest } = response.body as Tree
    return { ...response, body: { ...rest, "Size-In-Gb": size_in_gb } }
  },

  /** Someone changes an undeclared value just before an update. Only an `ETag` can tell. */
  raced: ({ design, request: { method }, old, supersede, act }) => {
    if (method !== "PATCH" || !design.manners.etags || !old?.extra) return undefined
    supersede("extra")
    return act()
  }
} satisfies Record<string, (occasion: Occasion) => Response | undefined>

export type Kind = keyof typeof faults

/** Each gives undefined, and does nothing, for a request that it cannot apply to. */
export const kinds: Readonly<Record<Kind, (occasion: Occasion) => Response | undefined>> = faults
