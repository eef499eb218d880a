/** Turns the options of the REST kit into those of an ordinary resource or data source, with every handler filled in. */
import * as Uses from "../../gates/Uses.ts"
import * as Definition from "../../kinds/runtime/Definition.ts"
import * as Declare from "../../model/schema/Declare.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import type { Gate } from "../../model/schema/References.ts"
import type { Member } from "../Names.ts"
import type { Location, Writes } from "../Options.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Lifecycle from "./Lifecycle.ts"
import * as Lookup from "./Lookup.ts"

type Usual = Readonly<Record<string, Lifecycle.Handler>>

type Override = (subject: unknown, context: unknown, usual: (subject: never) => unknown) => unknown

type Overrides = Readonly<Record<string, Override | undefined>>

/** An author's options, with their types erased. */
export interface Given extends Location<unknown>, Writes {
  readonly gate?: Gate
  readonly gates?: Readonly<Record<string, Overrides | undefined>>
  readonly into?: string
}

const overridden = (usual: Usual, own: object = {}): object =>
  Object.fromEntries(
    Object.entries(usual).map(([name, handler]) => {
      const override = (own as Overrides)[name]
      const replaced: Lifecycle.Handler = (subject, context) =>
        override?.(subject, context, (other) => handler(other, context)) as never
      return [name, override ? replaced : handler]
    })
  )

/** Refuses what would pass for success and leave the service otherwise than state says. */
const check = ({ owner, root, path, collection }: Endpoint.Endpoint, given: Given): void => {
  const refuse = (problem: string) => Declare.refuse(`${owner} ${problem}`)
  const isComputed = (name = ""): boolean => root.shape.fields.get(name)?.mode === "computed"
  const own = (handler: string): boolean => handler in given
  const parent = [...path.names, ...collection.names].find(
    (name) => name !== path.key && !isComputed(name) && root.shape.fields.get(name)?.options.replace !== true
  )
  if (parent && !own("update"))
    refuse(`has {${parent}} in its path, so no update can change it. Give it replace: true.`)
  if (own("create")) return
  if (given.createWith === "PUT" && isComputed(path.key))
    refuse(`is created with PUT, so ${path.key} cannot be computed.`)
  if (given.createWith !== "PUT" && path.key === undefined && given.collection === undefined)
    refuse(
      `has a path that does not end in an attribute, such as {id}. If there is only one such object, set createWith: "PUT".`
    )
  if (given.operation && !given.operation.object && isComputed(path.key))
    refuse(`needs operation.object, to find the ${path.key} of a new object.`)
}

const echoes = ({ echo, members }: Member): boolean => echo === true || members.some(echoes)

export const resource = (name: string, fields: Fields, given: Given, unmixed: boolean): object => {
  const endpoint = Endpoint.make(`The resource ${name}`, fields, given)
  const { root, path } = endpoint
  check(endpoint, given)
  const whole = (gate: Gate | undefined): Usual => {
    const { write: _, ...operations } = Lifecycle.make(endpoint, given, Endpoint.versionOf(gate))
    return operations
  }
  const part = (gate: Gate): Usual => {
    const { read, write } = Lifecycle.make(endpoint, given, gate.name, gate)
    return { read, write }
  }
  const isPut = given.updateWith === "PUT"
  if (isPut && Uses.writable(root).filter((gate) => !given.gates?.[gate.name]?.write).length > 1)
    Declare.refuse(
      `${endpoint.owner} has two gates, and the PUT of one would drop the other's values. Give one a write.`
    )
  return {
    import: path.names.length === 1 ? path.names[0] : path.names.length > 0 ? path.names : () => ({}),
    resendGated: isPut,
    ...given,
    [Definition.sendsBack]: isPut || endpoint.members.some(echoes),
    ...overridden(whole(given.gate), given),
    ...Object.fromEntries(
      root.gates.map((gate) => [gate.name, overridden((unmixed ? whole : part)(gate), given.gates?.[gate.name])])
    )
  }
}

export const dataSource = (name: string, fields: Fields, given: Given): object => {
  const endpoint = Endpoint.make(`The data source ${name}`, fields, given)
  const ofGate = (gate: Gate) => ({ read: Lookup.make(endpoint, given.into, gate.name, gate) })
  return {
    ...given,
    ...overridden({ read: Lookup.make(endpoint, given.into, Endpoint.versionOf(given.gate)) }, given),
    ...Object.fromEntries(
      endpoint.root.gates.map((gate) => [gate.name, overridden(ofGate(gate), given.gates?.[gate.name])])
    )
  }
}
