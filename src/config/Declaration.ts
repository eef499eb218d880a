/** A provider's settings with their types erased, as the resolver reads them. */

import * as Schema from "effect/Schema"
import * as Waivers from "../model/rules/Waivers.ts"
import * as Attribute from "../model/schema/Attribute.ts"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import type { Gate } from "../model/schema/References.ts"
import * as ToWire from "../model/schema/ToWire.ts"
import type * as Wire from "../model/schema/Wire.ts"
import * as Addresses from "./Addresses.ts"
import type { Declared } from "./Resolver.ts"
import type { Source } from "./sources/Loader.ts"

/** One of several ways to do the same thing, such as signing in. A method with no selector is the fallback. */
export interface Method<Name extends string = string> {
  /** The settings that it cannot do without. */
  readonly needs?: ReadonlyArray<Name>
  /** The settings that it can use. */
  readonly takes?: ReadonlyArray<Name>
  /**
   * The settings that choose it, by being set or true. Its `needs`, unless this or `when` is given. A setting that several methods list
   * chooses the first of them whose `needs` are all set.
   */
  readonly selectedBy?: ReadonlyArray<Name>
  /** Gives way to another method that the same source selects, where two would otherwise conflict. */
  readonly yields?: boolean
  /**
   * Chooses it before any selector, from any source, if one of these settings is true or has the prefix `startsWith`.
   * A name may have dots. The setting does not become the method's own, so a client can still list it.
   */
  readonly when?: ReadonlyArray<{ readonly setting: Name | `${Name}.${string}`; readonly startsWith?: string }>
}

export type Methods = Readonly<Record<string, Method>>

export interface Declaration extends Declared {
  readonly sources: ReadonlyArray<Source>
  readonly alternatives: ReadonlyMap<string, Methods>
  /** The methods and settings that this provider does not implement. */
  readonly unsupported: ReadonlySet<string>
  readonly envPrefix: string | undefined
  readonly gates: ReadonlyArray<Gate>
  /** The settings, and groups of alternatives, that `config.layer` has been asked for. */
  readonly layerNeeds: ReadonlySet<string>
  /** What each client and layer lists. */
  readonly clientNeeds: ReadonlyArray<ReadonlyArray<string>>
  /** The `identify` of each client that has one. */
  readonly identifying: ReadonlySet<unknown>
  /** The provider block is a wrapped provider's, so no message sends an operator there for an opt-in. */
  readonly foreignBlock?: boolean
}

export const acceptTargetChange = "accept_target_change"
export const acceptEmptyTarget = "accept_empty_target"
export const targetName = "target_name"

/** The operator's ways out of the target guard, with their descriptions. */
const waysOut = {
  [acceptTargetChange]:
    "Says that the objects in state have moved to this target: its new values, with commas between.",
  [acceptEmptyTarget]:
    "Says that this target is new, so that whatever it lacks is planned anew: its values, with commas between.",
  [targetName]: "A name for the server, which is compared in place of its address. Use it where that is a tunnel's."
}

/** The settings that the library may add to an author's. */
export const controlNames: ReadonlyArray<string> = [Waivers.attribute, ...Object.keys(waysOut)]

const asPrefix = (name: string): string => name.toUpperCase().replaceAll("-", "_")

/** What starts the library's own variables. Outside a provider, it comes from the name of the config files. */
export const prefixOf = ({ envPrefix, sources }: Declaration): string | undefined =>
  envPrefix ?? sources.flatMap(({ program }) => (program ? [asPrefix(program)] : []))[0]

/** The variable that leaves out the checkout's files. None if no file is read, or if an author's setting has that name. */
export const ignoreLocalFiles = (declaration: Declaration): string | undefined => {
  const prefix = prefixOf(declaration)
  const name = `${prefix}_IGNORE_LOCAL_FILES`
  const fields = Field.descendants(declaration.root.shape).map(([, field]) => field)
  const reads = declaration.sources.some(({ kind }) => kind !== "custom") || fields.some(({ options }) => options.file)
  return prefix && reads && !fields.flatMap(Field.variables).includes(name) ? name : undefined
}

export const selectors = (method: Method): ReadonlyArray<string> =>
  method.selectedBy ?? (method.when ? [] : (method.needs ?? []))

export const settingsOf = (method: Method): ReadonlyArray<string> => [
  ...new Set([...selectors(method), ...(method.needs ?? []), ...(method.takes ?? [])])
]

/** The settings of every method in a group of alternatives, or with no `group`, in all of them. */
export const settingsOfGroup = ({ alternatives }: Declaration, group?: string): ReadonlyArray<string> =>
  [...alternatives].flatMap(([name, methods]) =>
    (group ?? name) === name ? Object.values(methods).flatMap(settingsOf) : []
  )

/** Adds the settings that the library itself reads. */
export const withControls = (declaration: Declaration, provider: string, hasResources: boolean): Declaration => {
  const { root, envPrefix = asPrefix(provider) } = declaration
  const waivable = [...Waivers.catalog(root).values()].includes("waivable")
  const targets = hasResources && (declaration.identifying.size > 0 || Addresses.allTargets(declaration).length > 0)
  const controls = Declare.object(
    {
      ...((hasResources || waivable) && {
        [Waivers.attribute]: Attribute.optional(Schema.Array(Schema.String), {
          env: `${envPrefix}_IGNORE_VALIDATION`,
          description: "Rules to waive everywhere: rule ids or attribute paths, bare or after a type's name and a dot."
        })
      }),
      ...Object.fromEntries(
        Object.entries(targets ? waysOut : {}).map(([name, description]) => [
          name,
          Attribute.optional(Schema.String, { env: `${envPrefix}_${name.toUpperCase()}`, description })
        ])
      )
    },
    "block"
  )
  for (const name of controls.fields.keys()) {
    if (root.shape.fields.has(name)) Declare.refuse(`plansafe adds the setting ${name} itself. Remove it.`)
  }
  const shape = Field.object(new Map([...root.shape.fields, ...controls.fields]), false)
  return { ...declaration, envPrefix, root: Field.make(shape, "block", root.options) }
}

/** The provider block's schema, in which whatever can come from outside the block is optional. */
export const wire = ({ root, sources, defaults }: Declaration): Wire.Block => {
  const outside = new Set<Field.Field>()
  const mark = (shape: Field.Shape, inFiles: boolean): void => {
    for (const [name, setting] of Field.nested(shape)?.fields ?? []) {
      const { file, formerly } = setting.options
      const single = Field.isSingle(setting.shape)
      mark(setting.shape, inFiles && single)
      const fromVariables = [setting, ...(single ? Field.descendants(setting.shape).map(([, inner]) => inner) : [])]
      const computed = shape === root.shape && defaults.has(name)
      if (inFiles || file || formerly || computed || fromVariables.some(({ options }) => options.env))
        outside.add(setting)
    }
  }
  mark(
    root.shape,
    sources.some(({ kind }) => kind !== "dotenv")
  )
  return ToWire.block(root, (setting) => outside.has(setting))
}
