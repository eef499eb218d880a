/**
 * Describes the identity of each resource type that has one. Terraform asks straight after the main schema.
 */
import * as Effect from "effect/Effect"
import type * as Identity from "../../../kinds/resource/Identity.ts"
import * as TypeJson from "../../../model/value/json/TypeJson.ts"
import * as Messages from "../Messages.ts"
import type * as Method from "../Method.ts"
import { bool, int, message, type Optional, repeated, string } from "../Protobuf.ts"

export type Request = Record<never, never>

export type Reply = Optional<{
  schemas: ReadonlyArray<Named>
  diagnostics: ReadonlyArray<Messages.Diagnostic>
}>

type Attribute = Optional<{ name: string; type: string; required: boolean; optional: boolean; description: string }>
type Schema = Optional<{ version: number; attributes: ReadonlyArray<Attribute> }>
type Named = Optional<{ name: string; schema: Schema }>

const attribute = message<Attribute>({
  name: [1, string],
  type: [2, string],
  required: [3, bool],
  optional: [4, bool],
  description: [5, string]
})
const named = message<Named>({
  name: [1, string],
  schema: [2, message<Schema>({ version: [1, int], attributes: [2, repeated(attribute)] })]
})

const toSchema = ({ version, attributes }: Identity.Identity): Schema => ({
  version,
  attributes: attributes.map(({ name, shape, optional, description }) => ({
    name,
    type: TypeJson.encode(shape.type),
    required: !optional,
    optional,
    description
  }))
})

export const GetResourceIdentitySchemas: Method.Unary<Request, Reply> = {
  kind: "unary",
  name: "GetResourceIdentitySchemas",
  fields: () => ({
    request: {},
    reply: { schemas: [1, repeated(named)], diagnostics: [2, Messages.diagnostics] }
  }),
  answer: (_, session) =>
    Effect.sync(() => ({
      schemas: [...session.resources].flatMap(([name, { identity }]) =>
        identity ? [{ name, schema: toSchema(identity) }] : []
      )
    }))
}
