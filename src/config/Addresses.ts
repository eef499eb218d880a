/** Says which settings name a server. An address is the target by default, and a secret stays with the one beside it. */
import * as Field from "../model/schema/Field.ts"
import * as Sync from "../model/task/Sync.ts"
import { namesPlace } from "./AddressText.ts"

type Names = ReadonlyArray<string>

const last = (name: string): string => name.slice(name.lastIndexOf(".") + 1)

export const isUsualName = (name: string): boolean =>
  /^((api|base|server|service|instance)_)?(host|hostname|endpoint|url|uri|address|addr|server)$/.test(name)

/** Whether the setting with this dotted name is a `Network.endpoint`, or a string with one of the usual names. */
export const is = (name: string, { shape }: Field.Field): boolean =>
  shape.kind === "string" && (shape.endpoint === true || isUsualName(last(name)))

/** Whether it is the `port` beside one of these addresses, and so a part of it. */
export const isPortOf = (addresses: ReadonlyArray<string>, name: string): boolean =>
  last(name) === "port" && addresses.some((one) => one.replace(/\w+$/, "port") === name)

export const isTenant = (name: string): boolean => /^tenant(_id)?$/.test(last(name))

/** Whether secrets may be sent there: it is an address, a target with a name such as `graph_url`, or a place to sign in. */
export const getsSecrets = (name: string, field: Field.Field): boolean => {
  const [, role] = /(?:^|_)([a-z\d]+)_(?:host|hostname|url|uri|endpoint|address|addr|server)$/.exec(last(name)) ?? []
  const isSignIn = /^(login|token|o?auth|issuer|authority|metadata)$/.test(role ?? "")
  return (
    is(name, field) || (field.shape.kind === "string" && role !== undefined && (isSignIn || !!field.options.target))
  )
}

/** Whether it says where objects go, be it a target or not. */
export const saysWhere = (name: string, field: Field.Field): boolean =>
  !!field.options.target || is(name, field) || namesPlace(last(name))

/** A setting's text in the normal form that its author's `target` function gives, or else in `usual`. */
export const normalised = (
  { options: { target } }: Field.Field,
  text: string,
  usual: (text: string) => string = String
): string => (typeof target === "function" ? Sync.result("A target function", target(text.trim())) : usual(text.trim()))

/** The part of a declaration that says what a client is built from. */
interface Declared {
  readonly root: Field.Root
  readonly alternatives: ReadonlyMap<string, Readonly<Record<string, Partial<Record<"needs" | "takes", Names>>>>>
}

/** The strings and numbers in these settings that are in no collection, and so can be a target. */
export const single = (shape: Field.Shape, names?: Names, prefix = ""): ReadonlyArray<readonly [string, Field.Field]> =>
  [...(Field.nested(shape)?.fields ?? [])].flatMap(([name, field]) => {
    if (names && !names.includes(name)) return []
    if (Field.isSingle(field.shape)) return single(field.shape, undefined, `${prefix}${name}.`)
    return ["string", "number"].includes(field.shape.kind) ? [[prefix + name, field] as const] : []
  })

/**
 * The dotted names of the target, among the settings and groups that a client `needs`: those that are marked, or else the
 * addresses, their ports and the tenant. The addresses of a group's methods count only where the client has no other, since
 * they mostly say where to sign in.
 */
export const targets = ({ root, alternatives }: Declared, needs: Names): Names => {
  const methods = needs.flatMap((name) => Object.values(alternatives.get(name) ?? {}))
  const [direct, grouped] = [needs, methods.flatMap(({ needs = [], takes = [] }) => [...needs, ...takes])]
  const marked = single(root.shape, [...direct, ...grouped]).filter(([, { options }]) => options.target)
  const usual = (names: Names) => {
    const open = single(root.shape, names).filter(([, { options }]) => options.target !== false)
    const addresses = open.filter(([name, field]) => is(name, field)).map(([name]) => name)
    return open.filter(([name]) => addresses.includes(name) || isPortOf(addresses, name) || isTenant(name))
  }
  return ([marked, usual(direct)].find((found) => found.length > 0) ?? usual(grouped)).map(([name]) => name)
}

/** The target of a client that needs every setting and group, as a wrapped provider does. */
export const allTargets = (declared: Declared): Names => {
  const methods = [...declared.alternatives.values()].flatMap((group) => Object.values(group))
  const grouped = new Set(methods.flatMap(({ needs = [], takes = [] }) => [...needs, ...takes]))
  const direct = [...declared.root.shape.fields.keys()].filter((name) => !grouped.has(name))
  return targets(declared, [...direct, ...declared.alternatives.keys()])
}
