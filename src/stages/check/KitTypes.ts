/** What a provider's kit types declare, as the check needs it. This runs in the provider's own bundle. */

import type { Definition } from "../../kinds/runtime/Definition.ts"
import type * as Field from "../../model/schema/Field.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Provider } from "../../provider/Provider.ts"
import type { Json } from "../../rest/Api.ts"
import * as Endpoint from "../../rest/handlers/Endpoint.ts"
import * as Expansion from "../../rest/handlers/Expansion.ts"
import type { Form } from "../../rest/handlers/Form.ts"
import type * as Names from "../../rest/Names.ts"
import type { Pair } from "../Description.ts"

export interface Request {
  readonly method: string
  readonly paths: Readonly<Record<keyof Pair, string>>
  /** The attributes that it sends or reads. */
  readonly members: ReadonlyArray<Names.Member>
  /** What its reply has, if that is where `members` are. */
  readonly reads: "object" | "list" | undefined
  /** Whether an object with nothing gated may need it. */
  readonly isStable: boolean
  readonly wrap: ((body: Json, version: string) => object) | undefined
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

const formsOf = ({ forms }: Endpoint.Endpoint): ReadonlyArray<Form> => [
  forms.read,
  forms.create,
  ...(forms.delete ? [forms.delete] : []),
  ...forms.update
]

const describe = (address: string, { kind, own, gate, options }: Definition, endpoint: Endpoint.Endpoint): KitType => {
  const given = options as object as Expansion.Given
  const { into, unwrap, gates = {} } = given
  const moved = Object.values(gates).find((one) => one?.path ?? one?.collection ?? one?.requests)
  const location = { ...given, ...moved, requests: { ...given.requests, ...moved?.requests } }
  const inBeta = formsOf(
    moved ? Endpoint.make(endpoint.owner, Object.fromEntries(own.shape.fields) as never, location) : endpoint
  )
  const { read, listed, update } = endpoint.forms
  const forms = kind.managed ? formsOf(endpoint) : [read]
  const changes = ({ field: { mode, options } }: Names.Member) =>
    mode !== "computed" && options.replace !== true && !options.gate
  return {
    address,
    shape: own.shape,
    gated: gate !== undefined,
    requests: forms.map((form, at) => ({
      method: form.method,
      paths: { v1: form.path.text, beta: (inBeta[at] ?? form).path.text },
      members: form.members.find(({ name }) => name === into)?.members ?? form.members,
      reads: form === read ? (listed || into !== undefined ? "list" : "object") : undefined,
      isStable: !update.includes(form) || form.members.some(changes),
      wrap: form.wrap
    })),
    prefix: into ? `${into}.` : "",
    inPath: [...endpoint.placing, ...forms.flatMap(({ holes }) => holes)],
    searches: !kind.managed,
    unwrap
  }
}

export const of = (provider: Provider): Types => {
  const kit: Array<KitType> = []
  const others: Array<string> = []
  for (const [name, definition] of Kinds.all(provider.types)) {
    const [{ prefix, keyword }, endpoint] = [definition.kind, Expansion.endpointOf(definition)]
    // A list has the attributes of its resource, and a function calls no API.
    if (keyword === "list" || keyword === "function") continue
    if (endpoint) kit.push(describe(prefix + name, definition, endpoint))
    else others.push(prefix + name)
  }
  return { kit, others }
}
