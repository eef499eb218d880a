/** Turns the options of the REST kit into those of an ordinary resource or data source, with every handler filled in. */
import * as Uses from "../../gates/Uses.ts"
import * as Declare from "../../model/schema/Declare.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Location, Writes } from "../Options.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Form from "./Form.ts"
import * as FormerShape from "./FormerShape.ts"
import * as Importing from "./Importing.ts"
import * as Lifecycle from "./Lifecycle.ts"
import * as Lookup from "./Lookup.ts"
import * as Renames from "./Renames.ts"
import * as Template from "./Template.ts"

/** An author's options, with their types erased. */
export interface Given extends Location<unknown>, Writes, Lifecycle.Overrides {
  readonly gate?: Gate
  readonly gates?: Readonly<Record<string, (Lifecycle.Overrides & Partial<Location<unknown> & Writes>) | undefined>>
  readonly into?: string
  readonly plan?: Parameters<typeof Renames.hook>[1]
}

/** The declaration of a kit type on the stable API, from its definition's options. Undefined for any other type. */
export const endpointOf = ({ options }: { readonly options: object }): Endpoint.Endpoint | undefined =>
  (options as { readonly endpoint?: Endpoint.Endpoint }).endpoint

/** Refuses what would pass for success and leave the service otherwise than state says. */
const check = ({ owner, root, path, forms, placing, members }: Endpoint.Endpoint, given: Given): void => {
  const refuse = (problem: string) => Declare.refuse(`${owner} ${problem}`)
  const isComputed = (name = ""): boolean => Template.fieldAt(root.shape, name)?.mode === "computed"
  const misplaced = (["create", "read", "update", "delete"] as const).find(
    (name) => !["undefined", "function"].includes(typeof given[name])
  )
  if (misplaced)
    refuse(`has a ${misplaced} that is no handler. A request belongs under requests: { ${misplaced}: ... }.`)
  const unsent = members.find(({ name, keys, field: { mode, options } }) => {
    const changes = keys.length > 0 && mode !== "computed" && options.replace !== true && !placing.includes(name)
    return (
      changes &&
      !forms.update.some((form) => form.holes.includes(name) || form.members.some((one) => one.name === name))
    )
  })
  if (unsent && !given.update)
    refuse(`has no update that sends ${unsent.name}. Add it to sends, or give it replace: true.`)
  if (forms.listed && path.key === undefined) refuse("is read from a list, so its path must end in an attribute.")
  const replaces = forms.update.some(Form.replaces)
  if (replaces && Uses.writable(root).filter((gate) => !given.gates?.[gate.name]?.write).length > 1)
    refuse("has two gates, and the PUT of one would drop the other's values. Give one a write.")
  if (given.create) return
  const unknown = forms.create.path.names.find(isComputed)
  if (unknown && !Template.fieldAt(root.shape, unknown)?.options.inherit)
    refuse(`is created at ${forms.create.path.text}, so ${unknown} cannot be computed.`)
  if (path.key === undefined && !(given.createWith === "PUT" || given.collection || given.requests?.create))
    refuse(
      `has a path that does not end in an attribute, such as {id}. If there is only one such object, set createWith: "PUT".`
    )
  if (given.operation?.done && !given.operation.object && isComputed(path.key))
    refuse(`needs operation.object, to find the ${path.key} of a new object.`)
}

/** The handlers of each gate under its name, on that gate's paths. */
const byGate = (
  stable: Endpoint.Endpoint,
  fields: Fields,
  given: Given,
  make: (endpoint: Endpoint.Endpoint, own: Lifecycle.Overrides, gate: Gate) => object
): object =>
  Object.fromEntries(
    stable.root.gates.map((gate) => {
      const { name } = gate
      if (name in given)
        Declare.refuse(
          `${stable.owner} has ${name} among its options. The handlers of a gate belong under gates: { ${name}: ... }.`
        )
      const own = given.gates?.[name] ?? {}
      const isElsewhere = own.path ?? own.collection ?? own.requests
      const location = { ...given, ...own, requests: { ...given.requests, ...own.requests } }
      const endpoint = isElsewhere ? Endpoint.make(stable.owner, fields, location) : stable
      const { text, key } = endpoint.forms.read.path
      return [name, make({ ...endpoint, isPart: key === undefined && text !== stable.forms.read.path.text }, own, gate)]
    })
  )

export const resource = (name: string, fields: Fields, given: Given, unmixed: boolean): object => {
  const endpoint = Endpoint.make(`The resource ${name}`, fields, given)
  check(endpoint, given)
  const whole = (at: Endpoint.Endpoint, own: Lifecycle.Overrides, gate: Gate | undefined) => {
    const { write: _, ...operations } = Lifecycle.make(at, own, Endpoint.versionOf(gate))
    return operations
  }
  const part = (at: Endpoint.Endpoint, own: Lifecycle.Overrides, gate: Gate) => {
    const { read, write } = Lifecycle.make(at, own, gate.name, gate)
    return { read, write }
  }
  const stable = whole(endpoint, given, given.gate)
  const gated = byGate(endpoint, fields, given, unmixed ? whole : part) as Record<string, ReturnType<typeof part>>
  const merges = !unmixed && endpoint.forms.update.every(({ sends }) => sends === "changes")
  return {
    import: Importing.option(name, endpoint, stable.read),
    ...given,
    endpoint,
    plan: Renames.hook(endpoint, given.plan),
    ...stable,
    update: (merges ? Uses.writable(endpoint.root) : []).reduce((update, gate) => {
      const write = gated[gate.name]?.write
      return write ? FormerShape.clearing(endpoint.members, gate, write, update) : update
    }, stable.update),
    ...gated
  }
}

export const dataSource = (name: string, fields: Fields, given: Given): object => {
  const endpoint = Endpoint.make(`The data source ${name}`, fields, given)
  const reading = (at: Endpoint.Endpoint, own: Lifecycle.Overrides, version: string, gate?: Gate) => ({
    read: Lifecycle.make(at, own, version, gate, Lookup.make(at, given.into, version, gate)).read
  })
  return {
    ...given,
    endpoint,
    ...reading(endpoint, given, Endpoint.versionOf(given.gate)),
    ...byGate(endpoint, fields, given, (at, own, gate) => reading(at, own, gate.name, gate))
  }
}
