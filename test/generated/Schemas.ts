/** Random declarations, made through the public builders. */
import * as Schema from "effect/Schema"
import { Attribute, Block, ProviderConfig } from "plansafe"
import { holdsText } from "../../src/model/schema/Compare.ts"
import { shapeOf } from "../../src/model/schema/Declare.ts"
import type { Field } from "../../src/model/schema/Field.ts"
import * as Configs from "./Configs.ts"
import type { Dice } from "./Dice.ts"

export const config = ProviderConfig.make({
  region: Attribute.optional(Schema.String),
  tags: Attribute.optional(Attribute.map(Schema.String))
})

/** What the place of a field allows. */
interface Place {
  /** Inside a computed attribute, where `replace` can do nothing. */
  readonly computed?: boolean | undefined
  readonly depth: number
  readonly blocks: boolean
  readonly dynamic: boolean
  readonly writeOnly: boolean
}

// The builders' types follow literal declarations, which these are not.
type Untyped = (holds: unknown, options?: object) => Field
const attribute = Attribute as unknown as Record<keyof typeof Attribute, Untyped>
const block = Block as unknown as Record<keyof typeof Block, Untyped>

const collections = ["list", "set", "map"] as const

const type = (dice: Dice, depth: number, dynamic: boolean): unknown => {
  if (dynamic && dice.percent(10)) return Schema.Unknown
  if (depth === 0 || dice.percent(60))
    return dice.pick([Schema.String, Schema.String, Schema.String, Schema.Number, Schema.BigInt, Schema.Boolean])
  if (dice.percent(75)) {
    const element = type(dice, depth - 1, false)
    return attribute[dice.pick(collections)](
      Schema.isSchema(element) && dice.percent(30) ? Schema.NullOr(element) : element
    )
  }
  const members = dice.several(1, 2, () => type(dice, depth - 1, dynamic))
  return dice.percent(50)
    ? attribute.tuple(members)
    : attribute.struct(Object.fromEntries(members.map((member, index) => [`m${index}`, member])))
}

/** The dice are thrown either way, so that a seed keeps its case. */
const replace = (dice: Dice, { computed }: Place) => {
  const option = dice.percent(7) && { replace: dice.percent(60) || ((prior: unknown) => prior !== null) }
  return !computed && option
}

const refinement = (kind: string) => ({
  isNull: false,
  ...(kind === "string" && { prefix: Configs.prefix }),
  ...(kind === "number" && { min: { value: -1, inclusive: true } }),
  ...(collections.some((one) => one === kind) && { maxLength: 3 })
})

const inside = (place: Place, nesting: string): Place => ({
  ...place,
  depth: place.depth - 1,
  dynamic: place.dynamic && ["single", "group"].includes(nesting),
  writeOnly: place.writeOnly && nesting !== "set"
})

const anAttribute = (dice: Dice, place: Place, nested: boolean): Field => {
  const mode = dice.pick(["required", "optional", "optional", "optional", "computed", "optionalComputed"])
  const computed = mode === "computed" || mode === "optionalComputed"
  const defaulted = mode === "optional" && dice.percent(30)
  const plain = !computed && !defaulted
  const nesting = dice.pick(["single", ...collections])
  const within = { ...inside(place, nesting), blocks: false, computed: place.computed || mode === "computed" }
  const object = nested && attribute.object(fields(dice, { ...within, writeOnly: within.writeOnly && plain }))
  const holds = !object ? type(dice, 2, place.dynamic) : nesting === "single" ? object : attribute[nesting](object)
  const shape = shapeOf(holds)
  if (place.writeOnly && plain && !nested && shape.kind !== "set" && dice.percent(10))
    return attribute[mode](holds, { writeOnly: true })
  return attribute[mode](holds, {
    ...(defaulted && { default: Configs.value(dice, shape) }),
    ...(mode !== "computed" && replace(dice, place)),
    ...(computed && dice.percent(25) && { volatile: true }),
    ...(computed && shape.kind !== "dynamic" && dice.percent(25) && { refine: refinement(shape.kind) }),
    ...(shape.kind !== "dynamic" && dice.percent(15) && holdsText(shape) && { compare: "ignore-case" }),
    ...(dice.percent(8) && { sensitive: true })
  })
}

const aBlock = (dice: Dice, place: Place): Field => {
  const nesting = dice.pick(["single", "one", "group", "set", ...collections])
  const required = (nesting === "single" || nesting === "one") && dice.percent(20)
  return block[nesting](fields(dice, inside(place, nesting)), {
    ...replace(dice, place),
    ...(required && { required })
  })
}

const fields = (dice: Dice, place: Place, most = 3): Record<string, Field> => {
  const entries = dice.several(1, most, (index): Array<[string, Field]> => {
    const name = "abcdef".charAt(index)
    if (place.depth > 0 && dice.percent(45))
      return [[name, place.blocks && dice.percent(55) ? aBlock(dice, place) : anAttribute(dice, place, true)]]
    if (dice.percent(92)) return [[name, anAttribute(dice, place, false)]]
    if (dice.percent(50)) {
      const options = { inherit: config.setting("region"), ...replace(dice, place) }
      return [[name, attribute[dice.pick(["optional", "optionalComputed"])](Schema.String, options)]]
    }
    const tags = Attribute.map(Schema.String)
    return [
      [name, attribute.optional(tags)],
      [`${name}_all`, attribute.computed(tags, { inherit: config.setting("tags"), merge: name })]
    ]
  })
  return Object.fromEntries(entries.flat())
}

export const resource = (dice: Dice): Record<string, Field> =>
  fields(dice, { depth: 1 + dice.below(3), blocks: true, dynamic: true, writeOnly: true }, 5)
