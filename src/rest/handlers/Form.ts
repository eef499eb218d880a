/** One operation's request as it was declared, with the short forms spelt out and the rest filled in. */
import * as Effect from "effect/Effect"
import * as Declare from "../../model/schema/Declare.ts"
import type * as Field from "../../model/schema/Field.ts"
import type { Json, Path, Query } from "../Api.ts"
import * as Names from "../Names.ts"
import type { Location, Method, Read, Request, Short, Writes } from "../Options.ts"
import type { RestError } from "../RestError.ts"
import * as Template from "./Template.ts"

export interface Form {
  readonly method: Method
  readonly path: Template.Template
  /** The attributes that it carries, under its own names for them. */
  readonly members: ReadonlyArray<Names.Member>
  /** `all` replaces the object, `listed` sends each of `members`, and `changes` those that changed. */
  readonly sends: "all" | "listed" | "changes"
  readonly always: ReadonlyArray<string>
  /** Whether it names the attributes that it carries. */
  readonly isPartial: boolean
  /** RFC 7396. */
  readonly merging: boolean
  readonly wrap: Writes["wrap"]
  /** The holes in its query and headers. */
  readonly holes: ReadonlyArray<string>
  /** Where it goes for this object, which may also have values for `$etag`, `$changed` and `$uuid`. */
  address(
    object: Json,
    at?: Template.Template
  ): Effect.Effect<{ readonly path: Path; readonly query: Query }, RestError>
}

export interface Forms {
  readonly create: Form
  readonly read: Form
  /** Whether `read` gives a list, in which the object is found by its key. */
  readonly listed: boolean
  readonly update: ReadonlyArray<Form>
  /** Null for an object that cannot be deleted. */
  readonly delete: Form | null
}

/** What the forms of a type share. */
export interface Type extends Location<unknown>, Writes {
  /** Starts a message about the declaration. */
  readonly owner: string
  readonly shape: Field.ObjectShape
  /** Under the type's own `names`. */
  readonly members: ReadonlyArray<Names.Member>
}

/** Whether the service drops whatever the request leaves out, values that no read shows included. */
export const replaces = ({ method, sends }: Form): boolean => method !== "PATCH" && sends === "all"

const mergePatch = "application/merge-patch+json"

const methods: ReadonlyArray<string> = ["GET", "POST", "PUT", "PATCH", "DELETE"]
const supplied = ["$etag", "$changed", "$uuid"]
const options = ["method", "path", "query", "headers", "sends", "always", "names", "wrap", "list"]

/** `"PUT"`, `"/sites"` and `"PUT /sites"` as objects. */
export const spelt = <R extends Request>(given: Short | R | undefined): Partial<R> => {
  if (typeof given !== "string") return given ?? {}
  const [, method, path] = /^([^\s/]*)\s*(.*)$/s.exec(given) ?? []
  return { ...(method && { method }), ...(path && { path }) } as Partial<R>
}

/** The attributes in `unsent` say where the object is, so no body has them unless the request names them. */
export const make = (
  { owner, shape, ...type }: Type,
  request: Request & { readonly method: Method; readonly path: string },
  unsent: (path: Template.Template) => ReadonlyArray<string> = () => []
): Form => {
  const { method, query = {}, sends = method === "PUT" ? "all" : undefined, always = [] } = request
  const refuse = (problem: string) => Declare.refuse(`${owner} ${problem}`)
  const stray = Object.keys(request).find((name) => !options.includes(name))
  if (stray) refuse(`has ${stray} in a request, which takes ${options.join(", ")}.`)
  if (!methods.includes(method)) refuse(`has the method ${method}. Use one of ${methods.join(", ")}.`)
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).map(([name, text]) => [name.toLowerCase(), text])
  )
  const holes = [...Object.values(query), ...Object.values(headers)].flatMap(Template.namesIn)
  for (const name of holes.filter((name) => !supplied.includes(name))) {
    const field = Template.fieldAt(shape, name)
    if (!field || field.options.gate || !["string", "number", "bool"].includes(field.shape.kind))
      refuse(`has {${name}} in a request, which is not one of its stable string, number or bool attributes.`)
  }
  const listed = typeof sends === "object" ? sends : undefined
  const named = [...(listed ?? []), ...always]
  const unknown = named.find((name) => !shape.fields.has(name))
  if (unknown) refuse(`sends ${unknown}, which is not one of its attributes.`)
  const path = Template.make(owner, shape, request.path)
  const left = unsent(path)
  const members = request.names
    ? Names.members(owner, shape, type.case, { ...type.names, ...request.names })
    : type.members
  return {
    method,
    path,
    members: members.flatMap((member) =>
      named.includes(member.name) ? [{ ...member, echo: true }] : listed || left.includes(member.name) ? [] : [member]
    ),
    sends: sends === "all" ? sends : method === "PUT" ? "listed" : "changes",
    always,
    isPartial: listed !== undefined,
    merging: headers["content-type"]?.startsWith(mergePatch) ?? false,
    wrap: request.wrap,
    holes,
    address: (object, at = path) =>
      Effect.map(at.fill(object), (segments) => ({
        path: segments,
        query: {
          parameters: { ...at.parameters(object), ...Template.filled(shape, query, object) },
          headers: Template.filled(shape, headers, object),
          // A path that ends in no attribute is that of the only such object, unless it is a list's.
          ids: at.segments.map(
            (one, index, all) => one.includes("{") || (index === all.length - 1 && !("list" in request && request.list))
          )
        }
      }))
  }
}

export const all = (type: Type, path: Template.Template, collection: Template.Template): Forms => {
  const { createWith = "POST", updateWith = "PATCH", wrap, requests = {} } = type
  const stray = Object.keys(requests).find((name) => !["create", "read", "update", "delete"].includes(name))
  if (stray) Declare.refuse(`${type.owner} has ${stray} in its requests, which takes create, read, update and delete.`)
  const parents = (...paths: ReadonlyArray<Template.Template>): ReadonlyArray<string> =>
    paths.flatMap(({ names }) => names).filter((name) => name !== path.key)

  const [creating, reading] = [spelt(requests.create), spelt<Read>(requests.read)]
  const method = creating.method ?? createWith
  const target = method === "POST" ? collection : path
  const create = make(type, { wrap, path: target.text, ...creating, method }, parents)

  const updates = [requests.update].flat().map((one) => spelt(one))
  const taken = updates.flatMap(({ sends }) => (typeof sends === "object" ? sends : []))
  const update = updates.map((one) => {
    const merges = updateWith === "merge-patch" && (one.method ?? "PATCH") === "PATCH"
    const headers = { ...(merges && { "content-type": mergePatch }), ...one.headers }
    const request = {
      wrap,
      method: updateWith === "PUT" ? updateWith : "PATCH",
      path: path.text,
      ...one,
      headers
    } as const
    return make(type, request, (own) => [...parents(own, path, collection, create.path), ...taken])
  })
  return {
    create,
    read: make(type, { method: "GET", path: (reading.list ? collection : path).text, ...reading }),
    listed: reading.list === true,
    update,
    delete:
      requests.delete === null
        ? null
        : make(type, { method: "DELETE", path: path.text, sends: [], ...spelt(requests.delete) })
  }
}
