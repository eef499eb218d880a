/** A type's `Location`, checked against its attributes, and the mapping of its replies. */
import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Api, Client, Json } from "../Api.ts"
import { at, isObject } from "../Json.ts"
import * as Names from "../Names.ts"
import type { Location, Writes } from "../Options.ts"
import { RestError } from "../RestError.ts"
import * as Body from "./Body.ts"
import * as Form from "./Form.ts"
import * as Result from "./Result.ts"
import * as Template from "./Template.ts"

export interface Endpoint {
  /** Starts a message about the declaration: "The resource site". */
  readonly owner: string
  readonly root: Field.Root
  readonly type: Form.Type
  /** As replies have them. */
  readonly members: ReadonlyArray<Names.Member>
  readonly path: Template.Template
  readonly collection: Template.Template
  readonly forms: Form.Forms
  /** The attributes in any of its paths. */
  readonly placing: ReadonlyArray<string>
  /** Whether the path is a gate's own and has no key, as in `/sites/{id}/preview`. It may then hold gated values alone. */
  readonly isPart?: boolean
  /** The service's object in a reply: null if it is marked as deleted, and undefined if the reply has none. */
  objectIn(json: unknown): Json | null | undefined
}

/** As much of a handler's context as every one of ours needs. */
export interface Context {
  readonly client: Client<string>
}

export const make = (owner: string, fields: Fields, location: Location<unknown> & Writes): Endpoint => {
  const { unwrap = (reply) => reply, gone } = location
  const root = Field.make(Declare.object(fields, "block"), "block")
  const members = Names.members(owner, root.shape, location.case, location.names)
  const type = { ...location, owner, shape: root.shape, members }
  const path = Template.make(owner, root.shape, location.path)
  const collection = Template.make(owner, root.shape, location.collection ?? Template.parent(path))
  const forms = Form.all(type, path, collection)
  const paths = [
    path,
    collection,
    ...[forms.create, forms.read, ...forms.update, forms.delete].flatMap((one) => one?.path ?? [])
  ]
  return {
    owner,
    root,
    type,
    members: forms.read.members,
    path,
    collection,
    forms,
    placing: [...new Set(paths.flatMap(({ names }) => names))],
    objectIn: (json) => {
      const object = isObject(json) ? unwrap(json) : undefined
      return isObject(object) ? (gone?.(object) ? null : object) : undefined
    }
  }
}

/** The name of a gate's version in the client. A gate with no API of its own has the stable one. */
export const versionOf = (gate: Gate | undefined): string => (gate?.api ? gate.name : "stable")

export const api = ({ client }: Context, version: string): Api => {
  if (client?.[version]) return client[version]
  throw new RestError(`The client has no ${version} version. The provider's authors should give Rest.client its base.`)
}

/** Gives the text of an object's key, without mapping the rest of it. */
export const keyReader = ({ members, path }: Endpoint): ((object: Json) => string | undefined) => {
  const { key = "" } = path
  const keyed = members.filter(({ name }) => name === key.split(".")[0])
  return (object) => path.textOf(Result.of(keyed, object), key)
}

/**
 * The service's object as a result. An attribute stays as `known` has it if the service knows nothing of it, if it says
 * where the object is and the reply has no text for it, or if it is written as null and comes back so.
 */
export const resultOf = ({ members, placing, path }: Endpoint, object: unknown, known: Json): Json => {
  const read = isObject(object) ? Result.of(members, object) : {}
  const stays = (member: Names.Member): boolean => {
    const { name, keys, encode } = member
    if (known[name] === undefined || known[name] === null || (read[name] ?? null) !== null) return false
    if (keys.length === 0) return true
    return encode !== undefined && at(Body.of([member], { value: known }, { clears: true }), keys) === null
  }
  const isUntold = (name: string): boolean => {
    const value = Template.valueAt(read, name)
    const isOwner = typeof value === "object" && path.textOf(read, name) === undefined
    return value === undefined || isOwner
  }
  const kept = Object.fromEntries(members.filter(stays).map(({ name }) => [name, known[name]]))
  return Template.withValues({ ...read, ...kept }, placing.filter(isUntold), known)
}
