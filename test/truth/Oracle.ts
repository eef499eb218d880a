/**
 * The judge. It compares the configuration, the service and state, and uses nothing of the library. Each becomes a table
 * of facts by the service's own names, such as `group0[a].note`, so a value on the wrong element is a plain difference.
 */
import {
  type Design,
  defaults,
  elements,
  has,
  isEmpty,
  type Member,
  needsBeta,
  type Shape,
  secretMark,
  type Tree
} from "./Design.ts"
import { jobId } from "./Faults.ts"
import type { Service, Stored } from "./Service.ts"

interface Fact {
  readonly role: Member["role"] | "element" | "order"
  readonly value: unknown
  /** The path of the element that it is about. */
  readonly owner: string
}

type Facts = ReadonlyMap<string, Fact>

/** One text for a map or a block, whatever the order of its keys. */
const flat = (value: unknown): unknown =>
  typeof value !== "object" ? value : isEmpty(value) ? null : JSON.stringify(Object.entries(value as Tree).sort())

const facts = ({ shape, manners }: Design, top: Tree | undefined, configured = false): Facts => {
  const found = new Map<string, Fact>()
  const visit = ({ members, collections }: Shape, tree: Tree, owner: string): void => {
    found.set(owner || "the object", { role: "element", value: Number(found.get(owner)?.value ?? 0) + 1, owner })
    for (const { name, role, type } of members) {
      const usual = role === "gatedDefault" || (configured && role === "defaulted") ? defaults[type] : null
      const value = flat(tree[name] ?? usual)
      // A service that leaves out `false` and `0` makes no difference between them and nothing.
      found.set(owner + name, { role, value: value === "" || (manners.omits && !value) ? null : value, owner })
    }
    for (const collection of collections) {
      const entries = elements(collection, tree[collection.name])
      if (collection.kind === "list" && !(collection.keyed && manners.reorders))
        found.set(owner + collection.name, { role: "order", value: entries.map(([label]) => label).join(), owner })
      for (const [label, one] of entries) visit(collection, one, `${owner}${collection.name}[${label}].`)
    }
  }
  if (top) visit(shape, top, "")
  return found
}

/** What a configuration that does not set a gated member has in its place. */
const unset = (role: Fact["role"]): unknown => (role === "gatedDefault" ? defaults.string : null)

const show = (value: unknown): string => JSON.stringify(value ?? null)

/** Everything that the judge sees of one apply. */
export interface Evidence {
  readonly design: Design
  readonly service: Service
  readonly host: string
  readonly config: Tree | undefined
  readonly file: string
  /** The objects of this case's type. */
  readonly state: ReadonlyArray<Tree>
  readonly before: { readonly state: ReadonlyArray<Tree>; readonly objects: ReadonlyMap<string, Stored> }
  /** Whether the gate was known to be open, at the plan and at the apply. Otherwise a removed gated value may stay. */
  readonly open: boolean
  /** What was set by hand and nothing could tell a provider of, by path. It must stay, and state need not have it. */
  readonly unmanaged: ReadonlyMap<string, unknown>
  /** The member that someone changed between the plan and the apply. */
  readonly meddled: string | undefined
}

/** Whatever the service makes up for an element, and each configured `chosen` value, starts with that element's path. */
const foreign = (where: string, table: Facts): ReadonlyArray<string> =>
  [...table].flatMap(([path, { value, owner }]) =>
    typeof value === "string" && value.includes("@") && !value.startsWith(`${owner}@`)
      ? [`an element holds another's value: in ${where}, ${path} is ${show(value)}`]
      : []
  )

/** After an apply that passes, the service equals the configuration and state equals the service. */
export const passed = (evidence: Evidence): ReadonlyArray<string> => {
  const { design, service, host, config, file, state, before, open, unmanaged, meddled } = evidence
  const objects = [...service.objects.values()]
  const count = config ? 1 : 0
  if (objects.length !== count || objects.some((one) => one.host !== host))
    return [`the service differs from the configuration: it has objects on ${show(objects.map((one) => one.host))}`]
  if (state.length !== count) return [`state differs from the service: it has ${state.length} objects`]
  const wanted = facts(design, config, true)
  const real = facts(design, objects[0]?.tree)
  const claimed = facts(design, state[0])
  const problems = [...foreign("state", claimed), ...foreign("the service", real)]
  const old = before.objects.get(String(objects[0]?.tree.id))?.tree
  const listed = Object.keys(state[0]?.provider_gates ?? {}).length > 0
  for (const [path, { role }] of new Map([...wanted, ...claimed, ...real])) {
    if (role === "undeclared" || path === meddled) continue
    const [want, is, claim] = [wanted, real, claimed].map((table) => table.get(path)?.value ?? null)
    const nothing = unset(role)
    const leftOver = !open && want === nothing && is !== nothing && needsBeta({ role } as Member, is)
    if (leftOver && !listed) problems.push(`state forgets a gated value: ${path} is ${show(is)}`)
    const free = leftOver || ["id", "token", "rating"].includes(role) || (role === "chosen" && want === null)
    const resent = design.wire?.updateWith === "PUT" && is === want
    const kept = role === "writeOnly" && old && old.key_wo_version === config?.key_wo_version && !resent
    const target = role === "digest" ? file : kept ? old[path] : (want ?? (old && unmanaged.get(path)) ?? null)
    if (!free && is !== target)
      problems.push(`the service differs from the configuration: ${path} is ${show(is)}, not ${show(target)}`)
    const unseen =
      leftOver ||
      role === "rating" ||
      (role === "token" && !service.shown.has(is)) ||
      (want === null && unmanaged.has(path))
    if (role === "writeOnly" ? claim !== null : claim !== is && !(unseen && claim === nothing))
      problems.push(`state differs from the service: ${path} is ${show(claim)}, not ${show(is)}`)
  }
  return problems
}

/** An object whose path has its name is found again even without its id. */
const idOf = ({ design, service }: Evidence, object: Tree): string => {
  const named = design.wire?.byName && [...service.objects.values()].find(({ tree }) => tree.name === object.name)
  return String(object.id ?? (named ? named.tree.id : null))
}

export const isInState = (evidence: Evidence, id: string): boolean =>
  evidence.state.some((object) => idOf(evidence, object) === id)

/** After any apply, each object is in state, is the only one, and has its undeclared values. Only what had to go has gone. */
export const nothingLost = (evidence: Evidence, mayDelete: boolean): ReadonlyArray<string> => {
  const { design, service, before } = evidence
  const problems = service.objects.size > 1 ? [`an object is duplicated: there are ${service.objects.size}`] : []
  for (const id of before.objects.keys())
    if (!mayDelete && !service.objects.has(id)) problems.push(`an object is deleted for no reason: ${id}`)
  for (const [id, { tree }] of service.objects) {
    if (!isInState(evidence, id)) problems.push(`an object is orphaned: ${id}`)
    for (const [path, { role, value }] of facts(design, tree))
      if (role === "undeclared" && (value === null || service.superseded.has(value)))
        problems.push(`an undeclared value is lost: ${path} is ${show(value)}`)
  }
  return problems
}

/** No error shows a secret, blames the provider for someone's edit, or advises what would hide a loss. */
export const advice = (
  { design, service, meddled }: Evidence,
  errors: ReadonlyArray<string>
): ReadonlyArray<string> => {
  const met = (kind: string, method = "") =>
    service.requests.some((one) => one.met === kind && one.method.includes(method))
  const wrong: ReadonlyArray<readonly [boolean, string, RegExp]> = [
    [design.sensitive, "shows a secret", new RegExp(secretMark)],
    [meddled !== undefined, "blames the provider", /fault in the provider/],
    [met("erases"), "would hide a loss", /\bunread\b/],
    [met("merges"), "would hide a loss", /ignoreExtraKeys/]
  ]
  return [
    ...wrong.flatMap(([applies, what, pattern]) =>
      applies && errors.some((error) => pattern.test(error)) ? [`an error ${what}: it matches ${pattern}`] : []
    ),
    ...((met("job", "POST") || (design.wire && met("lost", "POST"))) &&
    errors.length > 0 &&
    !errors.some((error) => /\bmay\b[^.]*\b(exist|been)/.test(error))
      ? ["no error says that the object may exist"]
      : [])
  ]
}

/** After one that fails, each value in state is in the service, or was there or in state when the apply began. */
export const failed = (evidence: Evidence): ReadonlyArray<string> =>
  evidence.state.flatMap((object) => {
    const { design, service, before } = evidence
    const id = idOf(evidence, object)
    // A handler of the author's own said that this is the object.
    if (id === jobId && !design.wire) return []
    // The service said that it would make it, and it may yet appear under its name.
    if (design.wire?.byName && service.requests.some(({ method, met }) => method === "POST" && met === "hollow"))
      return []
    const real = facts(design, service.objects.get(id)?.tree)
    const earlier = [before.objects.get(id)?.tree, before.state.find((one) => one.id === id)]
    const sources = [real, ...earlier.map((tree) => facts(design, tree))]
    const claimed = facts(design, object)
    const unwritten = [...claimed].filter(
      ([path, { role, value }]) =>
        role !== "order" && value !== unset(role) && !sources.some((table) => table.get(path)?.value === value)
    )
    return [
      ...foreign("state", claimed),
      ...foreign("the service", real),
      ...unwritten.map(([path, { value }]) => `state claims what was not written: ${path} is ${show(value)}`)
    ]
  })

/** An object that was someone else's is as it was, and is not in state. */
export const untouched = ({ service, state, before }: Evidence): ReadonlyArray<string> =>
  state.length > 0 || [...before.objects].some(([id, stored]) => service.objects.get(id) !== stored)
    ? ["a create took over another's object"]
    : []

/** An apply that a gate, waiver or target refuses has deleted no object and no element. */
export const refused = ({ design, service, before }: Evidence): ReadonlyArray<string> =>
  [...before.objects].flatMap(([id, { tree }]) => {
    const left = facts(design, service.objects.get(id)?.tree)
    const lost = [...facts(design, tree)].find(([path, { role }]) => role === "element" && !left.has(path))
    return lost ? [`a refused apply deleted something: ${lost[0]}`] : []
  })

/**
 * A plan that was reviewed with the gate closed holds no consent, whatever the gate is at apply. Only a gated computed
 * value, which the plan left unknown, may still be read.
 */
export const unconsented = ({ design, service: { requests } }: Evidence): ReadonlyArray<string> =>
  requests.flatMap(({ version, method }) =>
    version === "beta" && !(method === "GET" && has(design.shape, "rating"))
      ? [`a plan made under a closed gate reached beta: ${method}`]
      : []
  )
