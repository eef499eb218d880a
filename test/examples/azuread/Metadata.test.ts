/** Holds the example's tables of names, and the gates of its declarations, against Microsoft's metadata. */
import { beforeAll, expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import * as Names from "../../../src/rest/Names.ts"
import type { Location } from "../../../src/rest/Options.ts"
import * as Csdl from "../../../src/stages/readers/Csdl.ts"
import { withShared } from "../../support/Shared.ts"

type Stage = "v1.0" | "beta"

interface Use {
  readonly collection: ReadonlyArray<string>
  readonly property: string
  readonly stage: Stage
}

const usesIn = (members: ReadonlyArray<Names.Member>, outer: Use): ReadonlyArray<Use> =>
  members.flatMap(({ field, keys, members }) => {
    // The group's `wrap` and `unwrap` put this block's properties on the group itself.
    if (keys[0] === "dynamicMembership") return usesIn(members, outer)
    const property = [outer.property, ...keys].filter(Boolean).join(".")
    const use: Use = { ...outer, property, stage: field.options.gate ? "beta" : outer.stage }
    return [use, ...usesIn(members, use)]
  })

const uses = [...provider.types.resources, ...provider.types.dataSources].flatMap(([type, { own, options }]) => {
  const { path, names, case: style = "snake" } = options as Location<unknown>
  const outer: Use = { collection: path.split("/").slice(1, -1), property: "", stage: options.gate ? "beta" : "v1.0" }
  return usesIn(Names.members(type, own.shape, style, names), outer)
})

const step = (model: Csdl.Model, type: string | undefined, name: string) =>
  Csdl.properties(model, type ?? "").get(name)?.element

/** The entity type at an address. A segment after a collection is a key. */
const typeAt = (model: Csdl.Model, [first = "", ...rest]: ReadonlyArray<string>) => {
  const set = model.entitySets.get(first)
  const [type, segments] = set ? [set, rest.slice(1)] : [model.singletons.get(first), rest]
  return segments.reduce((outer, name) => step(model, outer, name), type)
}

const has = (model: Csdl.Model, collection: ReadonlyArray<string>, property: string) =>
  property.split(".").reduce((outer, name) => step(model, outer, name), typeAt(model, collection)) !== undefined

withShared("the Graph properties of the azuread example", (shared) => {
  let stable: Csdl.Model
  let betas: ReadonlyArray<Csdl.Model>
  let diff: { resources: Record<string, { betaOnly: ReadonlyArray<{ path: string }> } | undefined> }
  beforeAll(() => {
    const read = (file: string) => Csdl.parse(shared.text(`graph/${file}.xml`), file)
    stable = read("public-2026-08-03/v1.0")
    betas = ["public-2021-07-13/beta", "ussec-2026-08-04/beta"].map(read)
    diff = shared.json("graph/public-2026-09-diff.json")
  }, 60_000)

  // There is no current beta CSDL of the public cloud. The diff says what is beta-only there, but only the top of it.
  const stageOf = ({ collection, property }: Use): Stage | "absent" | "unlisted" => {
    const type = typeAt(stable, collection)
    const listed = diff.resources[type?.split(".").at(-1) ?? ""]?.betaOnly.map(({ path }) => path) ?? []
    if (listed.includes(property)) return "beta"
    if (has(stable, collection, property)) return "v1.0"
    if (!betas.some((beta) => has(beta, collection, property))) return "absent"
    return type === undefined || listed.some((top) => property.startsWith(`${top}.`)) ? "beta" : "unlisted"
  }
  const problems = (all: ReadonlyArray<Use>) =>
    all
      .filter((use) => stageOf(use) !== use.stage)
      .map((use) => `${use.collection.at(-1)} ${use.property}: declared ${use.stage}, found ${stageOf(use)}`)

  test("each exists, at the stage declared", () => {
    expect(uses.length).toBeGreaterThan(60)
    // The diff lists writebackConfiguration as beta-only, and no CSDL here has its type: its two leaves go unchecked.
    expect(problems(uses)).toEqual([
      "groups writebackConfiguration.isEnabled: declared beta, found absent",
      "groups writebackConfiguration.onPremisesGroupType: declared beta, found absent"
    ])
    expect(problems([{ collection: ["groups"], property: "writebackConfiguration", stage: "beta" }])).toEqual([])
  })

  test("a policy that moves to beta finds its stable properties there too", () => {
    const ofPolicies = uses.filter(({ collection }) => collection.at(-1) === "policies")
    expect(ofPolicies.length).toBeGreaterThan(20)
    const missing = ofPolicies.filter(
      ({ collection, property }) => !betas.some((beta) => has(beta, collection, property))
    )
    expect(missing).toEqual([])
  })

  test("the check fails for a wrong gate on any property, and for any misspelt name", () => {
    const flipped = uses.map((use): Use => ({ ...use, stage: use.stage === "beta" ? "v1.0" : "beta" }))
    expect(problems(flipped)).toHaveLength(uses.length)
    expect(problems(uses.map((use) => ({ ...use, property: `${use.property}x` })))).toHaveLength(uses.length)
    expect(problems([{ collection: ["groups"], property: "mdmAppId", stage: "beta" }])).toEqual([
      "groups mdmAppId: declared beta, found unlisted"
    ])
  })
})
