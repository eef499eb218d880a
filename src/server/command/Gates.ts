/**
 * The command `gates`: all that a provider keeps behind each gate, and the settings that open and close it. It reads
 * only the declarations, so its answer is the same on every machine. `explain` tells whether a gate is open here.
 */
import { isOpenByDefault } from "../../config/Decision.ts"
import { fieldOf } from "../../config/Resolver.ts"
import type { Definition, Kind } from "../../kinds/runtime/Definition.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as Gating from "../wrap/Gating.ts"

export interface Options {
  readonly json?: boolean
}

interface Flag {
  readonly setting: string
  readonly variables: ReadonlyArray<string>
}

interface Gated {
  /** The word that starts its block, except that a resource is `managed`, as in a plan's JSON. */
  readonly mode: "managed" | Exclude<Kind["keyword"], "resource">
  readonly type: string
  /** Dotted and without indexes, as in `provider_gates`. Null for the whole type. */
  readonly path: string | null
  /** Null if any value needs the gate. */
  readonly values: ReadonlyArray<string> | null
  /** Whether using it moves the whole object to the gate's API for good. */
  readonly moves: boolean
}

export interface Listed {
  readonly name: string
  /** False if what is behind it goes to the ordinary API. */
  readonly api: boolean
  /** Its state when the operator sets nothing. */
  readonly default: Gate["default"]
  /** With `list`, the setting opens the gate by naming it. */
  readonly enable: (Flag & { readonly list: boolean }) | null
  readonly disable: Flag | null
  readonly gated: ReadonlyArray<Gated>
  /** Only where a wrapper gates by exception: every type that is not here is behind the gate as a whole. */
  readonly allExcept?: ReadonlyArray<Named>
}

type Named = Pick<Gated, "mode" | "type">

const modeOf = ({ keyword }: Kind): Gated["mode"] => (keyword === "resource" ? "managed" : keyword)

const addressOf = ({ mode, type }: Named): string => (mode === "managed" ? type : `${mode}.${type}`)

/** The gates that a whole type is behind. A list is behind its resource's too. */
export const wholeGates = ({ types }: Provider, type: string, { kind, gate }: Definition): ReadonlyArray<Gate> =>
  [...new Set([gate, kind.keyword === "list" ? types.resources.get(type)?.gate : undefined])].filter(
    (one) => one !== undefined
  )

const behind = (provider: Provider, gate: Gate): ReadonlyArray<Gated> =>
  Kinds.all(provider.types).flatMap(([type, definition]) => {
    const { kind, own, movesTo } = definition
    const of = { mode: modeOf(kind), type }
    const paths = Field.descendants(own.shape)
      .filter(([, field]) => Field.gateOf(field) === gate)
      .map(([path, field]) => ({
        ...of,
        path,
        values: field.options.gatedValues ?? null,
        moves: kind.gives === "state" && movesTo === gate && field.mode !== "computed"
      }))
    return wholeGates(provider, type, definition).includes(gate)
      ? [{ ...of, path: null, values: null, moves: false }, ...paths]
      : paths
  })

/** What a wrapper keeps of its child behind the gate. A type of our own answers only to its own declaration. */
const ofChild = (provider: Provider, gate: Gate): Pick<Listed, "gated" | "allExcept"> => {
  const entries = (provider.wrapping?.gated ?? []).filter((one) => one.gate === gate)
  const parse = (names: ReadonlyArray<string>): ReadonlyArray<Gated> =>
    [...new Set(names)]
      .map(Gating.parse)
      .flatMap(({ kind, type, path }) =>
        kind === "functions" || provider.types[kind].has(type)
          ? []
          : { mode: modeOf(Kinds.table[kind]), type, path: path.join(".") || null, values: null, moves: false }
      )
  const only = entries.flatMap((one) => ("only" in one ? one.only : []))
  const [first, ...others] = entries.flatMap((one) => ("allExcept" in one ? [one.allExcept] : []))
  if (first === undefined) return { gated: parse(only) }
  const spared = first.filter((name) => !only.includes(name) && others.every((names) => names.includes(name)))
  const own = Kinds.all(provider.types).flatMap(([type, definition]) =>
    wholeGates(provider, type, definition).includes(gate) ? [] : { mode: modeOf(definition.kind), type }
  )
  return { gated: parse(only), allExcept: [...parse(spared).map(({ mode, type }) => ({ mode, type })), ...own] }
}

export const list = (provider: Provider): ReadonlyArray<Listed> =>
  provider.declaration.gates.map((gate) => {
    const { name, api, enable, disable } = gate
    const flag = (setting: string): Flag => ({
      setting,
      variables: Field.variables(fieldOf(provider.declaration, setting))
    })
    const child = ofChild(provider, gate)
    return {
      name,
      api,
      default: isOpenByDefault(provider.declaration, gate) ? "open" : "closed",
      enable: enable === undefined ? null : { ...flag(enable), list: gate.listed },
      disable: disable === undefined ? null : flag(disable),
      ...child,
      gated: [...behind(provider, gate), ...child.gated]
    }
  })

const section = ({ name, api, default: state, enable, disable, gated, allExcept }: Listed): string => {
  const flag = (verb: string, how: string, { variables }: Flag): string =>
    `  ${verb} by ${how}${variables.length > 0 ? ` (${variables.join(", ")})` : ""}`
  const rows = gated.map(({ mode, type, path, values, moves }) => ({
    address: addressOf({ mode, type }),
    what: [
      path ?? "(the whole type)",
      values && `= ${values.map((value) => JSON.stringify(value)).join(", ")}`,
      moves && "(moves the whole object)"
    ]
  }))
  const width = rows.reduce((most, { address }) => Math.max(most, address.length), 0)
  return [
    `gate ${name}: ${state} by default${api ? "" : ", with no API of its own"}`,
    enable && flag("opened", enable.list ? `"${name}" in ${enable.setting}` : `${enable.setting} = true`, enable),
    disable && flag("closed", `${disable.setting} = true`, disable),
    ...rows.map(({ address, what }) => `  ${address.padEnd(width)}  ${what.filter(Boolean).join(" ")}`),
    allExcept && `  every type${allExcept.length > 0 ? " except:" : ""}`,
    ...(allExcept ?? []).map((one) => `    ${addressOf(one)}`)
  ]
    .filter(Boolean)
    .join("\n")
}

export const run = (provider: Provider, { json }: Options): void => {
  const gates = list(provider)
  if (json) console.log(JSON.stringify({ provider: provider.name, gates }, null, 2))
  else console.log(gates.map(section).join("\n\n") || `The provider ${provider.name} has no gates.`)
}
