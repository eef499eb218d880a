/** An attribute as the generator has decided it, before it is written as code. */
import type { Property } from "../Description.ts"
import { unique } from "./Code.ts"
import type * as Corrections from "./Corrections.ts"

/** What an attribute holds. `json` is JSON text, for what Terraform has no type for where it stands. */
export type Holds =
  | { readonly kind: "String" | "Boolean" | "Int" | "BigInt" | "Number" | "Unknown" | "json" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Holds }
  | { readonly kind: "object"; readonly schema: string; readonly fields: ReadonlyArray<Draft> }
  | { readonly kind: "oneOf"; readonly schema: string; readonly fields: ReadonlyArray<Draft> }

export interface Draft {
  readonly name: string
  /** Its place in the service's object. Empty for one that is only in a path. */
  readonly at: ReadonlyArray<string>
  readonly mode: NonNullable<Corrections.OfProperty["mode"]>
  readonly holds: Holds
  /** As the attribute and its entry in `names` take them. */
  readonly options: Readonly<Record<string, unknown>>
  readonly mapping: Readonly<Record<string, unknown>>
  readonly sent: Roles<Property>
  readonly readAs?: string | undefined
}

/** One thing for each of the requests that create and update an object, and for the reply that shows it. */
export type Roles<A> = Readonly<Partial<Record<"create" | "update" | "read", A | undefined>>>

/** Gives each draft a name of its own. */
export const distinct = (drafts: ReadonlyArray<Draft>): ReadonlyArray<Draft> => {
  const taken = new Set<string>()
  return drafts.map((draft) => ({ ...draft, name: unique(draft.name, taken) }))
}

/** The attributes inside, whatever collections stand around them. */
export const fieldsOf = (holds: Holds): ReadonlyArray<Draft> =>
  "element" in holds ? fieldsOf(holds.element) : "fields" in holds ? holds.fields : []
