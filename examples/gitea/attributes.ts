import * as Schema from "effect/Schema"
import { Attribute } from "plansafe"

export const shown = (description: string) => Attribute.computed(Schema.String, { description })
export const id = shown("Gitea's number for it.")
export const required = (description: string) => Attribute.required(Schema.NonEmptyString, { description })
export const fixed = (description: string) => Attribute.required(Schema.NonEmptyString, { replace: true, description })

// Gitea ignores a null, so what may be left out has a default.
export const text = (description: string) => Attribute.optional(Schema.String, { default: "", description })
export const flag = (description: string, on = false) =>
  Attribute.optional(Schema.Boolean, { default: on, description })
export const description = text("What it is for.")
export const visibility = Attribute.optional(Schema.Literals(["public", "limited", "private"]), {
  default: "public",
  description: "Who can see it."
})

export const secret = { writeOnly: true, sensitive: true } as const
