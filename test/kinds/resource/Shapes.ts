/** The places where an attribute can stand, and a service with manners, so that one case can be tried in each place. */
import * as Schema from "effect/Schema"
import { Attribute, Block, type Fields, Provider, Resource } from "plansafe"
import type { Body } from "plansafe/testing"

export interface Shape {
  readonly declare: (fields: Fields) => Fields
  /** A configuration, or an object, with these members in that place. */
  readonly wrap: (members: Body) => Body
  readonly unwrap: (object: Body) => Body
}

const label = Attribute.required(Schema.String)

const inside = (declare: (fields: Fields) => Fields[string], holder: "object" | "array" | "record"): Shape => ({
  declare: (fields) => ({ part: declare({ label, ...fields }) }),
  wrap: (members) => {
    const object = { label: "l", ...members }
    return { part: holder === "object" ? object : holder === "array" ? [object] : { k: object } }
  },
  unwrap: ({ part }) => (holder === "object" ? part : Object.values(part as object)[0]) as Body
})

export const shapes: ReadonlyArray<readonly [string, Shape]> = Object.entries({
  "the resource": { declare: (fields) => fields, wrap: (members) => members, unwrap: (object) => object },
  "a single block": inside((fields) => Block.single(fields), "object"),
  "a list of one block": inside((fields) => Block.one(fields), "object"),
  "a list of blocks": inside((fields) => Block.list(fields), "array"),
  "a set of blocks": inside((fields) => Block.set(fields), "array"),
  "a map of blocks": inside((fields) => Block.map(fields), "record"),
  "a nested attribute": inside((fields) => Attribute.optional(Attribute.object(fields)), "object"),
  "a set of nested attributes": inside((fields) => Attribute.optional(Attribute.set(Attribute.object(fields))), "array")
} satisfies Record<string, Shape>)

/** What the service makes of the member with this name in a reply. Undefined leaves it out. */
export type Manner = (name: string, value: unknown) => unknown

export const leavesOutEmpty: Manner = (_, value) =>
  value && (typeof value !== "object" || Object.keys(value).length > 0) ? value : undefined

const shown = (value: unknown, manner: Manner): unknown => {
  if (Array.isArray(value)) return value.map((element) => shown(element, manner))
  if (typeof value !== "object" || value === null) return value
  const members = Object.entries(value).map(([name, member]) => [name, manner(name, shown(member, manner))])
  return Object.fromEntries(members.filter(([, member]) => member !== undefined))
}

export const it = "lab_disk.it"

/** A service with at most one object, which answers every request with all of it. */
export const service = (manner: Manner = (_, value) => value, held: Body | null = null) => {
  const self = {
    held,
    calls: [] as Array<string>,
    reply: (): object | null => self.held && { id: "1", ...(shown(self.held, manner) as object) },
    provider: (fields: Fields, options: Body = {}): Provider.Provider => {
      const write = (name: string, input: object) => {
        self.calls.push(name)
        self.held = structuredClone(input) as Body
        return self.reply()
      }
      const resource = Resource.make("disk", { id: Attribute.computed(Schema.String), ...(fields as object) }, {
        import: "id",
        create: (input: object) => write("create", input),
        read: () => self.reply(),
        update: (input: object, { changes }: { readonly changes: object }) =>
          write(`update ${Object.keys(changes)}`, input),
        delete: () => {
          self.calls.push("delete")
          self.held = null
        },
        ...options
      } as never)
      return Provider.make("lab", { resources: [resource] })
    }
  }
  return self
}
