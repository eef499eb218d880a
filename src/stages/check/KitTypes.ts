/** What a provider's kit types declare, as the check needs it. This runs in the provider's own bundle. */
import type * as Field from "../../model/schema/Field.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Provider } from "../../provider/Provider.ts"
import type { Json } from "../../rest/Api.ts"
import type { Given } from "../../rest/handlers/Expansion.ts"
import * as Names from "../../rest/Names.ts"
import type { Pair } from "../Description.ts"

export interface Request {
  readonly method: string
  readonly paths: Readonly<Record<keyof Pair, string>>
  /** The attributes that it sends or reads. */
  readonly members: ReadonlyArray<Names.Member>
  /** Whether its reply is a page of objects. */
  readonly lists?: boolean
  readonly wrap?: ((body: Json, version: string) => object) | undefined
}

export interface KitType {
  /** `acme_widget` or `data.acme_widget`. */
  readonly address: string
  readonly shape: Field.Shape
  readonly gated: boolean
  /** The read comes first. */
  readonly requests: ReadonlyArray<Request>
  /** What starts the dotted names of the attributes in `requests`. */
  readonly prefix: string
  /** The attributes that say where an object is, which need not be properties of it. */
  readonly inPath: ReadonlyArray<string>
  /** Whether its arguments may be the parameters of a search. */
  readonly searches: boolean
  readonly unwrap: ((reply: Json) => unknown) | undefined
}

export interface Types {
  readonly kit: ReadonlyArray<KitType>
  /** The addresses of those with handlers of their own. */
  readonly others: ReadonlyArray<string>
}

export const of = (provider: Provider): Types => {
  const kit: Array<KitType> = []
  const others: Array<string> = []
  for (const [name, { kind, own, gate, options }] of Kinds.all(provider.types)) {
    const [address, given] = [kind.prefix + name, options as object as Given]
    if (given.path === undefined) {
      if (kind.keyword !== "function") others.push(address)
      continue
    }
    const { path, collection = path.replace(/\/[^/]*$/, ""), into, wrap, unwrap } = given
    const members = Names.members(name, own.shape, given.case ?? "snake", given.names)
    const at = (text: string) => ({ v1: text, beta: text })
    const read = into
      ? {
          method: "GET",
          paths: at(path),
          members: members.find((one) => one.name === into)?.members ?? [],
          lists: true
        }
      : { method: "GET", paths: at(path), members }
    const writes = [
      { method: given.createWith ?? "POST", paths: at(given.createWith === "PUT" ? path : collection), members, wrap },
      { method: given.updateWith === "PUT" ? "PUT" : "PATCH", paths: at(path), members, wrap }
    ]
    kit.push({
      address,
      shape: own.shape,
      gated: gate !== undefined,
      requests: kind.managed ? [read, ...writes] : [read],
      prefix: into ? `${into}.` : "",
      inPath: Array.from((path + collection).matchAll(/\{([^{}]*)\}/g), ([, hole = ""]) => hole),
      searches: !kind.managed,
      unwrap
    })
  }
  return { kit, others }
}
