/**
 * Puts a `Service` behind HTTP. A request is translated from the wire's manners into the service's own terms, and its
 * reply back. It uses nothing of the library, and refuses what a careful service would: a name that it does not know,
 * another element's id, and a beta write that would undo a stable value.
 */
import { isDeepStrictEqual } from "node:util"
import {
  type Collection,
  collect,
  type Design,
  elements,
  gatedRoles,
  isComputed,
  isEmpty,
  type Member,
  ownLabel,
  type Shape,
  slots,
  type Tree,
  type Wire
} from "./Design.ts"
import { without } from "./Edits.ts"
import * as Faults from "./Faults.ts"
import { noSuchObject, type Request, type Response, type Service } from "./Service.ts"

export interface Incoming extends Pick<Request, "host" | "version" | "id" | "ifMatch"> {
  readonly method: string
  readonly contentType: string | undefined
  readonly text: string
}

class Refused extends Error {}

const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null && !Array.isArray(value)

/** RFC 7396. */
const merged = (target: unknown, patch: unknown): unknown => {
  if (!isTree(patch)) return patch
  const result = isTree(target) ? { ...target } : {}
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key]
    else result[key] = merged(result[key], value)
  }
  return result
}

const eachElement = (collection: Collection, held: unknown, change: (element: Tree) => Tree): unknown => {
  if (held === null || held === undefined) return null
  const entries = slots(collection, held).map(([at, one]) => [at, one && change(one)] as const)
  return collect(collection, entries)
}

type Spelling = (name: string) => string

const same: Spelling = (name) => name
const camel: Spelling = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())

/** Spells the names of members and collections in another way. The labels of a map are data, and stay. */
const respelt = (shape: Shape, tree: Tree, from: Spelling, to: Spelling, refuses = false): Tree =>
  Object.fromEntries(
    Object.entries(tree).map(([key, value]) => {
      const known = [...shape.members, ...shape.collections].find(({ name }) => from(name) === key)
      if (!known && refuses) throw new Refused(`There is no property ${key}.`)
      if (!known) return [key, value]
      const inner = "kind" in known ? eachElement(known, value, (one) => respelt(known, one, from, to, refuses)) : value
      return [to(known.name), inner]
    })
  )

/** A null under a label says that the element is removed. */
const withoutRemoved = ({ kind }: Collection, held: unknown): unknown =>
  kind === "map" && isTree(held) ? Object.fromEntries(Object.entries(held).filter(([, one]) => one !== null)) : held

/** Every member that passes and every collection, at any depth, with null for what the tree does not have. */
const complete = (shape: Shape, tree: Tree, passes: (member: Member) => boolean): Tree =>
  Object.fromEntries([
    ...shape.members.filter(passes).map(({ name }) => [name, tree[name] ?? null]),
    ...shape.collections.map((one) => [
      one.name,
      eachElement(one, withoutRemoved(one, tree[one.name]), (inner) => complete(one, inner, passes))
    ])
  ])

/** An id that is sent has to be the element's own. The beta API wants one wherever elements have them. */
const checkIds = ({ collections }: Shape, body: Tree, required: boolean, path = ""): void => {
  for (const collection of collections) {
    for (const [label, one] of elements(collection, body[collection.name])) {
      if (one === null) continue
      const place = `${path}${collection.name}[${label}].`
      const wanted = required && collection.members.some(({ role }) => role === "id")
      if (one.id ? !String(one.id).startsWith(`${place}@`) : wanted) throw new Refused(`${place}id is ${one.id}.`)
      checkIds(collection, one, required, place)
    }
  }
}

/** The service's beta write passes over stable values, where a real one would store those that it is sent. */
const checkStable = (shape: Shape, body: Tree, stored: Tree, path = ""): void => {
  for (const { name, role } of shape.members) {
    const passes = isComputed({ role }) || [...gatedRoles, "initial", "undeclared"].includes(role)
    const kept = passes || ((role === "chosen" || role === "writeOnly") && !body[name])
    const [is, sent] = [stored[name], body[name]].map((value) => (isEmpty(value) ? null : value))
    if (name in body && !kept && !isDeepStrictEqual(is, sent))
      throw new Refused(`A beta write would change ${path}${name} from ${stored[name]} to ${body[name]}.`)
  }
  for (const collection of shape.collections.filter(({ name }) => name in body)) {
    const sent = new Map(elements(collection, body[collection.name]))
    for (const [label, old] of elements(collection, stored[collection.name])) {
      const [place, one] = [`${path}${collection.name}[${label}]`, sent.get(label)]
      if (!one) throw new Refused(`A beta write would remove ${place}.`)
      checkStable(collection, one, old, `${place}.`)
    }
  }
}

/** A plain PATCH merges the members of single blocks, and replaces all else that it names. */
const patched = (shape: Shape, stored: Tree, sent: Tree): Tree => {
  const tree = { ...stored, ...sent }
  for (const one of shape.collections) {
    const [old, given] = [stored[one.name], sent[one.name]]
    if (one.kind === "single" && isTree(old) && isTree(given)) tree[one.name] = patched(one, old, given)
  }
  return tree
}

export const make = ({ shape, manners }: Design, wire: Wire, service: Service): ((incoming: Incoming) => Response) => {
  const spelling = wire.case === "camel" ? camel : same
  const update = wire.updateWith === "PUT" ? "PUT" : "PATCH"
  const label = shape.members.find(({ type }) => type === "label")?.name

  /** The top-level members that a write replaces, each of them whole. */
  const bodyOf = ({ version, method, id = "", contentType, text }: Incoming): Tree => {
    const merging = wire.updateWith === "merge-patch" && method === "PATCH"
    if (contentType !== (merging ? "application/merge-patch+json" : "application/json"))
      throw new Refused(`A ${method} cannot be ${contentType}.`)
    const { file, ...rest } = JSON.parse(text) as Tree
    const sent = respelt(shape, rest, spelling, same, true)
    const stored = service.objects.get(id)?.tree
    const gatedOnly = version === "beta" && !manners.unmixed
    checkIds(shape, sent, gatedOnly)
    // What a version does not have is no part of the document that a patch is merged into.
    const seen = version === "beta" ? (stored ?? {}) : without(shape, stored ?? {})
    const base = complete(shape, seen, ({ role }) => role !== "writeOnly")
    if (label && stored?.[label]) base.labels = { ...(base.labels as Tree), [ownLabel]: stored[label] }
    const document = method !== "PATCH" ? sent : merging ? (merged(base, sent) as Tree) : patched(shape, base, sent)
    const whole = Object.entries(complete(shape, document, ({ role }) => role === "id" || !isComputed({ role })))
    const body = Object.fromEntries(whole.filter(([name]) => method !== "PATCH" || name in sent))
    if (isTree(body.labels) || (label && "labels" in body)) {
      const { [ownLabel]: own = null, ...labels } = (body.labels ?? {}) as Tree
      Object.assign(body, { labels }, label && { [label]: own })
    }
    // A PUT has to send the write-only value as it is now configured, whichever API it goes to.
    if (gatedOnly && stored) checkStable(shape, method === "PUT" ? { ...body, key_wo: null } : body, stored)
    return { ...body, file }
  }

  /** The request as if it had come by id. A PUT to a name that is free is a create. */
  const byId = (incoming: Incoming): Incoming => {
    const { host, method, id: name, text } = incoming
    if (!wire.byName || name === undefined) return incoming
    const [id] = [...service.objects].find(([, one]) => one.host === host && one.tree.name === name) ?? []
    const named = text && JSON.stringify({ ...JSON.parse(text), name })
    return method === "PUT" && !id && incoming.version === "stable" && !incoming.ifMatch
      ? { ...incoming, method: "POST", id, text: named }
      : { ...incoming, id: id ?? name, text: named }
  }

  const answer = (incoming: Incoming): Response => {
    const { host, version, method, id, ifMatch } = incoming
    if (!(id === undefined ? ["POST", "GET"] : ["GET", "DELETE", wire.byName && "PUT", update]).includes(method))
      throw new Refused(`There is no ${method} here.`)
    const { body, ...rest } = service.request({
      host,
      version,
      id,
      ifMatch,
      method: method === "PUT" ? "PATCH" : (method as Request["method"]),
      body: method === "GET" || method === "DELETE" ? undefined : bodyOf(incoming)
    })
    if (wire.empty404 && isTree(body) && (body.error as Tree | undefined)?.code === noSuchObject) return rest
    const shown = (tree: Tree) => respelt(shape, tree, same, spelling)
    return { ...rest, body: Array.isArray(body) ? body.map(shown) : isTree(body) ? shown(body) : body }
  }

  return (incoming) => {
    try {
      return answer(byId(incoming))
    } catch (error) {
      if (error instanceof Refused) return { status: 400, body: Faults.error("BadRequest", error.message) }
      throw error
    }
  }
}
