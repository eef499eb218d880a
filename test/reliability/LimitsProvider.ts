/** A provider that takes large values, and whose handlers return values at and past the limits. */
import { createHash } from "node:crypto"
import * as BigDecimal from "effect/BigDecimal"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource, Source } from "plansafe"

const config = ProviderConfig.make(
  {
    amount: Attribute.optional(Schema.BigDecimal, { env: "LIMITS_AMOUNT" }),
    list: Attribute.optional(Schema.Array(Schema.BigDecimal), { env: "LIMITS_LIST" })
  },
  { sources: [Source.dotenv(), Source.files("limits")] }
)

const blob = Resource.make(
  "blob",
  {
    id: Attribute.computed(Schema.String),
    open: Attribute.optional(Schema.String, { replace: true }),
    secret: Attribute.optional(Schema.String, { replace: true, sensitive: true })
  },
  {
    create: ({ open, secret }) => {
      // Whatever is printed is searched for the secrets.
      console.log("creating a blob")
      const content = secret === null ? (open ?? "") : Redacted.value(secret)
      return { id: createHash("sha256").update(content).digest("hex") }
    },
    read: (state) => state,
    delete: () => {}
  }
)

const nested = (levels: number): unknown => Array.from({ length: levels }).reduce((inner) => [inner], "core")

const cycle = (): unknown => {
  const ring: Array<unknown> = []
  ring.push(ring, ring)
  return ring
}

/** `exponent 5`, `digits 5`, `levels 5`, `cycle`, or `inner 5` for an exponent inside a dynamic value. */
const made = (recipe: string | null) => {
  const [kind, size] = (recipe ?? "").split(" ")
  const power = BigDecimal.make(1n, -Number(size ?? 0))
  if (kind === "exponent") return { amount: power }
  if (kind === "inner") return { anything: [power] }
  if (kind === "digits") return { amount: BigDecimal.fromBigInt(BigInt("7".repeat(Number(size)))) }
  return { anything: kind === "cycle" ? cycle() : kind === "levels" ? nested(Number(size)) : null }
}

const thing = Resource.make(
  "thing",
  {
    id: Attribute.computed(Schema.String),
    recipe: Attribute.optional(Schema.String, { replace: true }),
    amount: Attribute.optionalComputed(Schema.BigDecimal, { replace: true }),
    anything: Attribute.optionalComputed(Schema.Unknown, { replace: true })
  },
  {
    create: ({ recipe }) => ({ id: "made", ...made(recipe) }),
    read: (state) => (state.recipe === null ? state : { recipe: state.recipe, ...made(state.recipe) }),
    delete: () => {}
  }
)

export default Provider.make("limits", { config, resources: [blob, thing] })
