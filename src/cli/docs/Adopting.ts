/** The sections of a resource's page on taking over an object that exists: by its id, by its identity, or by a move. */

import * as Identity from "../../kinds/resource/Identity.ts"
import * as ImportId from "../../kinds/resource/ImportId.ts"
import { sources } from "../../kinds/resource/MoveResourceState.ts"
import type { ResourceDefinition } from "../../kinds/resource/ResourceDefinition.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Example from "./Example.ts"
import type { Extra } from "./Extras.ts"
import * as HclText from "./HclText.ts"
import { bullets, code, fence, join, prose, sentences } from "./Markdown.ts"

const byId = (type: string, { options }: ResourceDefinition, extra: Extra | undefined): string => {
  const names = ImportId.names(options.import)
  const id = ImportId.form(names ?? ["id"])
  const values = Prose.list((names ?? []).map(code))
  return join(
    names &&
      (names.length === 1
        ? `The import id is the value of ${values}.`
        : `The import id has the form ${code(id)}: the values of ${values}, with a slash between them. Write a slash inside one as ${code("%2F")}.`),
    ...(extra?.import
      ? [fence("shell", extra.import)]
      : [
          fence("terraform", `import {\n  to = ${type}.example\n  id = "${id}"\n}`),
          fence("shell", `terraform import ${type}.example ${id}`)
        ])
  )
}

const member = ({ name, shape, optional, description, steps, constant }: Identity.Attribute): string => {
  const from = steps.map(([step]) => step).join(".")
  return sentences([
    `${code(name)} (${code(HclText.type(shape.type))}, ${optional ? "optional" : "required"})`,
    description?.trim() && Prose.sentence(prose(description)),
    constant === undefined
      ? from !== name && `It is the value of ${code(from)}.`
      : `It is always ${code(Prose.quote(constant))}.`
  ])
}

export const importing = (type: string, definition: ResourceDefinition, extra: Extra | undefined): string => {
  const identity = Identity.of(definition)
  const otherwise = identity ? "This resource has no import id." : "This resource cannot be imported."
  return join(
    "## Import",
    definition.options.import === undefined ? otherwise : byId(type, definition, extra),
    identity &&
      join(
        "### Identity",
        "Terraform 1.12 and later can import it by its identity.",
        fence("terraform", extra?.importByIdentity || Example.ofImport(type, identity)),
        bullets(identity.attributes.map(member))
      )
  )
}

export const moving = (type: string, definition: ResourceDefinition): string => {
  const all = sources(definition)
  const [first] = all
  if (first === undefined) return ""
  const names = all.map(({ from, provider }) => (provider ? `${code(from)} of ${code(provider)}` : code(from)))
  return join(
    "## Moving from Another Type",
    `A \`moved\` block can bring an object from ${Prose.list(names, "or")}, and changes nothing in the service. It needs Terraform 1.8 or OpenTofu 1.10.`,
    fence("terraform", `moved {\n  from = ${first.from}.example\n  to   = ${type}.example\n}`)
  )
}
