/**
 * An author's declaration of one type, checked and with its TypeScript types erased. What differs between a resource, a
 * data source and any other kind is in its `Kind`.
 */

import * as Schema from "effect/Schema"
import type { Client } from "../../config/Client.ts"
import * as GateRecord from "../../gates/GateRecord.ts"
import type { Gated } from "../../gates/Routing.ts"
import * as Target from "../../guard/Target.ts"
import * as Waivers from "../../model/rules/Waivers.ts"
import * as Attribute from "../../model/schema/Attribute.ts"
import * as Declare from "../../model/schema/Declare.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Fields } from "../../model/schema/HandlerTypes.ts"
import * as IdleOptions from "../../model/schema/IdleOptions.ts"
import type { Gate, Rule } from "../../model/schema/References.ts"
import type { Task } from "../../model/task/Task.ts"
import * as Timeouts from "./Timeouts.ts"

export type Handler = (subject: never, context: never) => Task<unknown>

export type Handlers = {
  readonly [Name in "create" | "read" | "update" | "delete" | "write" | "open" | "list" | "invoke" | "run"]?: Handler
}

/** The options that every kind takes. */
export interface Options extends Handlers {
  readonly description?: string
  readonly deprecated?: string
  readonly typeName?: string
  readonly checks?: Readonly<Record<string, Handler>>
  readonly client?: Client<unknown>
  readonly gate?: Gate
  readonly rules?: ReadonlyArray<Rule<never>>
  readonly timeouts?: Timeouts.Defaults
}

/** What the declaration, the docs and the test harness need to know about a kind of type. */
export interface Kind {
  /** In a sentence: "data source". */
  readonly noun: string
  /** Starts its block in a configuration: `data`. */
  readonly keyword: "resource" | "data" | "ephemeral" | "list" | "action" | "function"
  /** Starts its address: `data.`. */
  readonly prefix: string
  /** The folder of its pages in a registry's docs. */
  readonly folder: string
  /** What its `timeouts` block can limit. */
  readonly operations: ReadonlyArray<Timeouts.Operation>
  /** Whether its objects last from one run to the next. Those record their target, and always take waivers and time-outs. */
  readonly managed: boolean
  /** Where what it gives ends up. Only in state is there a record of gates, and only a `result` has computed attributes. */
  readonly gives: "state" | "result" | "nothing"
}

export interface Definition<O extends Options = Options> extends Gated {
  readonly kind: Kind
  /** Without the provider's name. */
  readonly name: string
  readonly options: O
  /** The author's attributes and the library's, worked out on first use. */
  readonly root: Field.Root
  readonly byGate: ReadonlyMap<Gate, Handlers>
  /** The settings that must be known before a handler can run. */
  readonly needs: ReadonlyArray<string>
  /** Those of them that say where objects live. */
  readonly targets: ReadonlyArray<string>
  /** Whether its objects are guarded by the id that its client asks the service for. */
  readonly identified: boolean
  /** False where the schema must not gain `provider_gates`. */
  readonly recordsGates?: false
}

const reserved = ["count", "for_each", "provider", "depends_on", "lifecycle", "connection", "provisioner"]

const waiver = Attribute.optional(Schema.Array(Schema.String), {
  description: "Rules to waive here, by rule id or attribute path. Use it when the service accepts what a rule refuses."
})

const target = Attribute.computed(Schema.Record(Schema.String, Schema.String), {
  description:
    "Where this object lives. If the address is a tunnel's and differs in each run, set the provider's `target_name`."
})

const gateRecord = Attribute.computed(Schema.Record(Schema.String, Schema.Array(Schema.String)), {
  description: "For each gate that this object uses, the paths of its values behind that gate. Empty if it uses none."
})

type Parts<O extends Options> = Omit<Definition<O>, "root">

/** The attributes that the library adds to the author's. */
const added = ({ kind, own, gate, options: { timeouts }, targets, identified }: Parts<Options>): Fields => {
  const timed = (kind.managed || timeouts !== undefined) && !own.shape.fields.has(Timeouts.attribute)
  return {
    ...((kind.managed || Field.rules(own).some((rule) => !rule.invariant)) && { [Waivers.attribute]: waiver }),
    ...(kind.managed && (targets.length > 0 || identified) && { [Target.attribute]: target }),
    ...(kind.gives === "state" && GateRecord.isKept({ own, gate }) && { [GateRecord.attribute]: gateRecord }),
    ...(timed && { [Timeouts.attribute]: Timeouts.block(kind.operations, timeouts) })
  }
}

const complete = <O extends Options>(parts: Parts<O>): Definition<O> => {
  const { own, gate } = parts
  let root: Field.Root | undefined
  return {
    ...parts,
    get root() {
      root ??= Field.make(
        Field.object(new Map([...own.shape.fields, ...Declare.object(added(parts), "block").fields]), false),
        "block",
        { ...own.options, ...(gate && { gate }) }
      )
      return root
    }
  }
}

/** Throws a `DeclarationError`. `problem` follows the type's name. */
export const refuse = ({ kind, name }: Definition, problem: string): never =>
  Declare.refuse(`The ${kind.noun} ${name} ${problem}`)

/** Refuses a definition that lacks one of these handlers: the stable ones, or those of `gate`. */
export const demand = (definition: Definition, names: ReadonlyArray<keyof Handlers>, gate?: Gate): void => {
  const handlers = handlersOf(definition, gate)
  const lacking = names.find((name) => typeof handlers[name] !== "function")
  if (lacking) refuse(definition, `needs the handler ${gate ? `${gate.name}.` : ""}${lacking}.`)
}

/** The handlers under a gate's name, or without a gate, the stable ones. */
export const handlersOf = ({ options, byGate }: Definition, gate: Gate | undefined): Handlers =>
  gate ? (byGate.get(gate) ?? {}) : options

const check = (definition: Definition): void => {
  const { kind, name, own, options } = definition
  const fail = (problem: string): never => refuse(definition, problem)
  if (!Declare.isName(name)) fail("needs another name: use lower-case letters, digits and underscores.")
  if (options.typeName !== undefined && !Declare.isName(options.typeName))
    fail("needs another typeName: use lower-case letters, digits and underscores.")
  // What stands in a `config` block or an argument list cannot be taken for a meta-argument.
  const kept = [...(kind.gives === "nothing" ? [] : reserved), Waivers.attribute, Target.attribute]
  const taken = kept.find((word) => own.shape.fields.has(word))
  if (taken) fail(`cannot have an attribute named ${taken}, which Terraform or plansafe keeps for itself.`)
  for (const [path, field] of Field.declarations(own.shape)) {
    const misplaced = Field.settingOptions.find((option) => field.options[option] !== undefined)
    if (misplaced) fail(`gives ${path} the option ${misplaced}, which is for provider settings.`)
    if (Field.isComputed(field) && kind.gives === "nothing") fail(`has no result, so ${path} cannot be computed.`)
    if (field.options.writeOnly && !kind.managed && kind.keyword !== "action")
      fail(`cannot have the write-only attribute ${path}.`)
    if (field.options.unread && !kind.managed) fail(`gives ${path} the option unread, which is for resources.`)
  }
  IdleOptions.refuse(`the ${kind.noun} ${name}`, own.shape, kind.managed)
  for (const text of Object.values(options.timeouts ?? {})) {
    if (Timeouts.millis(text) === undefined) fail(`has the time-out "${text}". Write it like "90s" or "1h30m".`)
  }
  for (const gate of own.gates) {
    if (gate === options.gate) fail(`is wholly behind the gate ${gate.name}, so its attributes need not be.`)
  }
}

/** `given` holds the options and, under each gate's name, that gate's handlers. */
export const make = <O extends Options>(
  kind: Kind,
  name: string,
  fields: Fields,
  given: object,
  unmixed = false
): Definition<O> => {
  const shape = Declare.object(fields, "block")
  const { gates } = Field.make(shape, "block")
  const options = given as O
  const { description, deprecated, rules, client, gate } = options
  const checks = kind.managed ? Object.keys(options.checks ?? {}) : []
  if (unmixed && gates.length > 1) Declare.refuse(`The ${kind.noun} ${name} cannot mix versions, so it takes one gate.`)
  const definition = complete({
    kind,
    name,
    options,
    own: Field.make(shape, "block", {
      ...(description && { description }),
      ...(deprecated && { deprecated }),
      ...(rules && { rules }),
      ...(checks.length > 0 && { checks })
    }),
    gate,
    byGate: new Map(gates.map((one) => [one, (given as Record<string, Handlers>)[one.name] ?? {}])),
    movesTo: unmixed ? gates[0] : undefined,
    needs: client?.needs ?? [],
    targets: client?.targets ?? [],
    identified: kind.managed && client?.identify !== undefined
  })
  check(definition)
  return definition
}

/** A kind with one handler. Once a gated argument is set, the handler under the gate's name runs in its place. */
export const withHandler = <O extends Options>(
  kind: Kind,
  handler: keyof Handlers,
  name: string,
  fields: Fields,
  given: object
): Definition<O> => {
  const definition = make<O>(kind, name, fields, given, true)
  for (const gate of [undefined, ...definition.own.gates]) demand(definition, [handler], gate)
  return definition
}

/** The definition in a provider whose layer is built from settings, on which every handler then depends. */
export const dependingOn = <O extends Options>(
  definition: Definition<O>,
  { needs, targets }: Pick<Definition, "needs" | "targets">
): Definition<O> => {
  const { kind, name, options, own, gate, byGate, movesTo, identified } = definition
  return complete({
    ...{ kind, name, options, own, gate, byGate, movesTo, identified },
    needs: [...new Set([...definition.needs, ...needs])],
    targets: [...new Set([...definition.targets, ...targets])]
  })
}

/**
 * The definition of a resource that replaces one of a wrapped provider. It goes without the library's attributes, which
 * the bare provider could not show, and the wrapper guards its target.
 */
export const bare = <O extends Options>(definition: Definition<O>): Definition<O> => ({
  ...definition,
  root: Field.make(definition.own.shape, "block", definition.root.options),
  targets: [],
  identified: false,
  recordsGates: false
})
