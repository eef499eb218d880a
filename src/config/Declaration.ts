/** A provider's settings with their types erased, as the resolver reads them. */

import { isDeepStrictEqual } from "node:util"
import * as Schema from "effect/Schema"
import * as Waivers from "../model/rules/Waivers.ts"
import * as Attribute from "../model/schema/Attribute.ts"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import * as IdleOptions from "../model/schema/IdleOptions.ts"
import type { Gate } from "../model/schema/References.ts"
import * as ToWire from "../model/schema/ToWire.ts"
import type * as Wire from "../model/schema/Wire.ts"
import * as Addresses from "./Addresses.ts"
import { type Declared, fieldOf } from "./Resolver.ts"
import type { Source } from "./sources/Loader.ts"

/** One of several ways to do the same thing, such as signing in. A way that nothing selects is the fallback. */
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

/** What starts the library's own variables. Settings that no provider has named yet go by their config file's name. */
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

const resourceOptions = [
  "replace",
  "volatile",
  "writeOnly",
  "compare",
  "inherit",
  "merge",
  "key",
  "gate",
  "feature",
  "unread",
  "ignoreExtraKeys"
] as const

const checkSiblings = (shape: Field.Shape): void => {
  const fields = Field.nested(shape)?.fields ?? new Map<string, Field.Field>()
  for (const [name, setting] of fields) {
    const { file, formerly } = setting.options
    if (Field.nested(setting.shape) && (file ?? formerly) !== undefined)
      Declare.refuse(`${name} has attributes of its own, so it takes neither file nor formerly. Put them on those.`)
    if (file !== undefined && (file === name || fields.get(file)?.shape.kind !== "string"))
      Declare.refuse(`${name} takes a path from ${file}, which must be another setting, and a string.`)
    const old = formerly === undefined ? undefined : fields.get(formerly)
    if (old && (old === setting || !isDeepStrictEqual(old.shape.type, setting.shape.type)))
      Declare.refuse(`${name} was formerly ${formerly}, which must be another setting of the same type.`)
    if (old && setting.holdsSecret && !old.holdsSecret)
      Declare.refuse(`${name} is a secret, so its old name ${formerly} must be sensitive too.`)
    checkSiblings(setting.shape)
  }
}

export const check = (declaration: Declaration): void => {
  const { root, alternatives, defaults, sources, unsupported } = declaration
  for (const name of ["alias", "version"]) {
    if (root.shape.fields.has(name)) Declare.refuse(`Terraform keeps the name ${name} for itself in a provider block.`)
  }
  for (const [name, setting] of Field.descendants(root.shape)) {
    const { options } = setting
    const misplaced = resourceOptions.find((option) => options[option] !== undefined)
    if (misplaced) Declare.refuse(`${name} is a setting, and ${misplaced} is an option for resources.`)
    if (Field.isComputed(setting)) Declare.refuse(`${name} is a setting, so it cannot be computed. Give it a default.`)
    if (options.target && options.sensitive) Declare.refuse(`${name} is a secret, and a target is written to state.`)
    if (options.target && !Addresses.single(root.shape).some(([single]) => single === name)) {
      Declare.refuse(`${name} cannot be a target, which is a string or a number outside any list, set or map.`)
    }
  }
  checkSiblings(root.shape)
  IdleOptions.refuse("the provider's settings", root.shape, false)
  for (const [group, methods] of alternatives) {
    if (root.shape.fields.has(group)) Declare.refuse(`${group} names both a setting and a group of alternatives.`)
    for (const { setting, startsWith } of Object.values(methods).flatMap(({ when = [] }) => when)) {
      const field = Field.descendants(root.shape).find(([name]) => name === setting)?.[1]
      if (field?.shape.kind !== (startsWith === undefined ? "bool" : "string"))
        Declare.refuse(
          `${group} is chosen by ${setting}, which must be a boolean setting, or a string with startsWith.`
        )
    }
    for (const name of Object.values(methods).flatMap(settingsOf)) {
      if (fieldOf(declaration, name, group).mode === "required")
        Declare.refuse(`${name} belongs to one way of ${group}, so it cannot be required.`)
    }
  }
  for (const name of defaults.keys()) fieldOf(declaration, name, "defaults")
  for (const source of sources) for (const name of source.needs) fieldOf(declaration, name, "A source")
  const methods = new Set([...alternatives.values()].flatMap(Object.keys))
  for (const name of unsupported) if (!methods.has(name)) fieldOf(declaration, name, "unsupported")
}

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
