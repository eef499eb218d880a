/** Refuses an author's mistakes in declaring settings and gates. Each throws a `DeclarationError` when the provider loads. */
import { isDeepStrictEqual } from "node:util"
import * as Declare from "../model/schema/Declare.ts"
import * as Field from "../model/schema/Field.ts"
import * as IdleOptions from "../model/schema/IdleOptions.ts"
import type { Gate } from "../model/schema/References.ts"
import * as Addresses from "./Addresses.ts"
import { type Declaration, settingsOfGroup } from "./Declaration.ts"
import { fieldOf } from "./Resolver.ts"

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
  "ignoreExtraKeys",
  "implied"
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

export const settings = (declaration: Declaration): void => {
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
    for (const name of settingsOfGroup(declaration, group)) {
      if (fieldOf(declaration, name, group).mode === "required")
        Declare.refuse(`${name} belongs to one way of ${group}, so it cannot be required.`)
    }
  }
  for (const name of defaults.keys()) fieldOf(declaration, name, "defaults")
  for (const source of sources) for (const name of source.needs) fieldOf(declaration, name, "A source")
  const methods = new Set([...alternatives.values()].flatMap(Object.keys))
  for (const name of unsupported) if (!methods.has(name)) fieldOf(declaration, name, "unsupported")
}

/** A gate's handlers stand under its name, beside a type's own options and handlers. */
const optionNames: ReadonlySet<string> = new Set([
  ...["description", "deprecated", "typeName", "client", "rules", "gate", "timeouts", "import", "plan", "upgrades"],
  ...["appearsWithin", "identity", "moved", "checks", "list"],
  ...["create", "read", "update", "delete", "write", "open", "renew", "close", "invoke"]
])

export const gate = (declaration: Declaration, { name, enable, disable, default: usual, listed, api }: Gate): void => {
  if (api && optionNames.has(name)) Declare.refuse(`${name} is an option of a type, so the gate needs another name.`)
  if (listed && usual === "open")
    Declare.refuse(`A list can only open the gate ${name}, so it must be closed by default.`)
  for (const flag of listed ? [disable] : [enable, disable]) {
    if (flag === undefined || fieldOf(declaration, flag, `The gate ${name}`).shape.kind === "bool") continue
    Declare.refuse(`The gate ${name} names ${flag}, which is not a boolean.`)
  }
  if (declaration.gates.some((gate) => gate.name === name)) Declare.refuse(`There is already a gate named ${name}.`)
  if (enable === undefined && usual !== "open")
    Declare.refuse(`Nothing could open the gate ${name}. Give it an enable setting.`)
  if (enable === undefined && disable === undefined)
    Declare.refuse(`Nothing could close the gate ${name}. Give it a disable setting.`)
}
