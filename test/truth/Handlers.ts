/** The resource of a case, as an author would declare and write it from the manual. It only sends requests. */
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, isUnknown, Resource, Rule, unknown } from "plansafe"
import type { Member, Shape, Tree } from "./Design.ts"
import {
  betaValue,
  type Collection,
  collect,
  type Design,
  defaults,
  gatedRoles,
  has,
  ownLabel,
  slots
} from "./Design.ts"
import { noSuchObject, type Request, type Service } from "./Service.ts"

export interface Wiring {
  readonly name: string
  readonly gate: { readonly name: string }
  /** Declares a client that is built from the host. */
  client(build: (host: string) => unknown): unknown
  readonly service: Service
  /** The content of the local file. */
  file(): string
}

const level = { level: Attribute.required(Schema.String) }

const holds = {
  string: Schema.String,
  number: Schema.Number,
  boolean: Schema.Boolean,
  labels: Attribute.map(Schema.String),
  label: undefined,
  block: Attribute.object(level),
  blocks: Attribute.list(Attribute.object(level))
}

const attribute = (design: Design, gate: unknown, { role, type }: Member, shape: Shape | Collection): unknown => {
  const { manners, steadyIds, sensitive } = design
  const top = shape === design.shape
  if ((type === "block" || type === "blocks") && (!("block" in shape) || shape.block))
    return Block[type === "block" ? "single" : "list"](level, { gate } as never)
  const shared = type === "labels" && shape.members.some((other) => other.type === "label")
  const volatile = top ? {} : manners.renumbers ? { volatile: true } : steadyIds ? { volatile: false } : {}
  const [mode, options] = (
    {
      identity: ["required", { replace: top }],
      required: ["required", {}],
      plain: ["optional", shared ? { ignoreExtraKeys: (key: string) => key === ownLabel } : {}],
      defaulted: ["optional", { default: defaults[type] }],
      gated: ["optional", { gate }],
      gatedDefault: ["optional", { gate, default: defaults[type] }],
      gatedValue: ["optional", { gate, gatedValues: [betaValue] }],
      writeOnly: ["optional", { writeOnly: true }],
      version: ["required", {}],
      chosen: ["optionalComputed", {}],
      secret: ["optional", { unread: true, sensitive }],
      initial: ["optional", { unread: true, replace: true }],
      ruled: ["required", { rules: [Rule.oneOf(["old"])] }],
      id: ["computed", volatile],
      token: ["computed", { unread: true, sensitive }],
      rating: ["computed", { gate }],
      digest: ["computed", {}]
    } as const
  )[role as Exclude<Member["role"], "undeclared">]
  return Attribute[mode](holds[type] as never, options as never)
}

export const fields = (design: Design, gate: unknown, shape: Shape = design.shape): Fields => {
  const repeated = (collection: Collection): unknown => {
    const { kind, block, keyed, members } = collection
    const inner = fields(design, gate, collection)
    const names = members.flatMap(({ name, role }) => (role === "identity" ? [name] : []))
    const options = (keyed ? { key: names.length === 1 ? names[0] : names } : {}) as never
    if (block) return Block[kind](inner, options)
    const object = Attribute.object(inner)
    return Attribute.optional((kind === "single" ? object : Attribute[kind](object)) as never, options)
  }
  return Object.fromEntries([
    ...shape.members
      .filter(({ role }) => role !== "undeclared")
      .map((member) => [member.name, attribute(design, gate, member, shape)]),
    ...shape.collections.map((collection) => [collection.name, repeated(collection)])
  ])
}

const withDigests = (shape: Shape, planned: Tree, digest: string): Tree => {
  if (isUnknown(planned)) return planned
  const tree = shape.members.some(({ role }) => role === "digest") ? { ...planned, digest } : { ...planned }
  for (const collection of shape.collections) {
    const held = planned[collection.name]
    if (!held || isUnknown(held) || !has(collection, "digest")) continue
    const entries = slots(collection, held).map(([at, one]) => [at, withDigests(collection, one, digest)] as const)
    tree[collection.name] = collect(collection, entries)
  }
  return tree
}

const hook =
  ({ shape, vagueHook }: Design, file: () => string) =>
  (planned: Tree, { prior }: { prior: Tree | null }): Tree => {
    const tree = withDigests(shape, planned, file())
    return vagueHook && "digest" in tree && prior?.digest !== file() ? { ...tree, digest: unknown } : tree
  }

/** A gate's `write` gets only gated parts, in the order of `state`, which says what each element is called. */
const addressed = (shape: Shape, changes: Tree, state: Tree): Tree => {
  const body = { ...changes }
  for (const collection of shape.collections) {
    if (!changes[collection.name]) continue
    const known = Object.fromEntries(slots(collection, state[collection.name]))
    const by = collection.members.some(({ role }) => role === "id") ? "id" : "identity"
    const entries = slots(collection, changes[collection.name]).map(([at, one]) => {
      const names = collection.members.flatMap(({ name, role }) =>
        role === by ? [[name, known[at]?.[name] ?? null]] : []
      )
      return [at, { ...addressed(collection, one, known[at] ?? {}), ...Object.fromEntries(names) }] as const
    })
    body[collection.name] = collect(collection, entries)
  }
  return body
}

interface Context {
  readonly client: string
  readonly state: Tree
  readonly changes: Tree
}

/** Without `Redacted`, and without the computed attributes that changed, which have no value to send. */
const json = (tree: Tree): Tree =>
  JSON.parse(
    JSON.stringify(tree, function (this: Tree, key, value) {
      return Redacted.isRedacted(this[key]) ? Redacted.value(this[key]) : value
    })
  )

/** The options that the kit takes too. */
export const common = (design: Design, file: () => string) => ({
  ...(has(design.shape, "digest") && { plan: hook(design, file) }),
  // Far above the lag, since the neighbours in a batch move the clock on while a reply is on its way.
  ...(design.lagDeclared && { appearsWithin: "90s" })
})

/**
 * The handlers do what only they can: they tell the service's own 404 from another, take only a 204 for a delete, and
 * know that beta shows the id, since a gate's `read` with no attribute may mean that no gated value is set. Any
 * other JSON that comes with a 2xx, they pass on unread.
 */
export const resource = (design: Design, { name, gate, client, service, file }: Wiring) => {
  const { shape, manners, sendsAll } = design
  const call = (host: string, version: Request["version"], method: Request["method"], of?: Tree, sent?: Tree) => {
    const { status, body } = service.request({
      host,
      version,
      method,
      id: of && String(of.id),
      body: sent && json(sent)
    })
    const { code, message } = (body as { error?: Tree } | undefined)?.error ?? {}
    if (code === noSuchObject && (method === "GET" || method === "DELETE")) return null
    if (status >= 400 || typeof body === "string" || (method === "DELETE" && status !== 204))
      throw new Error(`${method} gave ${status}. ${message ?? ""}`)
    return body
  }
  const handlers = (version: Request["version"]) => ({
    create: (input: Tree, { client }: Context) => call(client, version, "POST", undefined, { ...input, file: file() }),
    read: (state: Tree, { client }: Context) => call(client, version, "GET", state),
    update: (input: Tree, { client, state, changes }: Context) =>
      call(client, version, "PATCH", state, { ...(sendsAll ? input : changes), key_wo: input.key_wo, file: file() }),
    delete: (state: Tree, { client }: Context) => call(client, version, "DELETE", state)
  })
  const options = { client: client((host) => host), import: "id", ...common(design, file), ...handlers("stable") }
  if (manners.unmixed)
    return Resource.unmixed(name, fields(design, gate), { ...options, [gate.name]: handlers("beta") } as never)
  const write = (changes: Tree, { client, state }: Context) =>
    call(client, "beta", "PATCH", state, addressed(shape, changes, state))
  const read = (state: Tree, context: Context) => {
    const found = handlers("beta").read(state, context)
    if (found && !("id" in found)) throw new Error("GET gave no object.")
    return found
  }
  const beta = { read, ...(has(shape, ...gatedRoles) && { write }) }
  const gated = has(shape, "rating", ...gatedRoles) && { [gate.name]: beta }
  return Resource.make(name, fields(design, gate), { ...options, ...gated } as never)
}
