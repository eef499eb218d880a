/**
 * Generated lists, read through the kit's data sources. A seed chooses the items, how the service pages them, whether
 * the author has declared that, and what goes wrong with one page. A list that is read is whole, and has each item once.
 */
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig } from "plansafe"
import { Rest } from "plansafe/http"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import { Dice } from "../generated/Dice.ts"
import * as Loopback from "../support/graph/Loopback.ts"
import * as Batch from "./Batch.ts"
import * as Faults from "./Faults.ts"

const pagings = {
  header: { items: "items" },
  link: { items: "items", link: "next" },
  cursor: { items: "items", cursor: { at: "cursor", parameter: "from" } },
  offset: { items: "items", offset: { parameter: "from" } },
  page: { items: "items", page: { parameter: "page" } }
} satisfies Record<string, Rest.Paging>

const harmless = ["none", "repeats"] as const
const harmful = ["error", "error beside items", "no items", "text", "gateway", "no link"] as const

const design = (seed: number) => {
  const dice = new Dice(`list ${seed}`)
  const style = dice.pick(Object.keys(pagings) as Array<keyof typeof pagings>)
  const fault = dice.percent(50) ? dice.pick(harmless) : dice.pick(harmful)
  const declared = dice.percent(70)
  const hints = ["total", "has_more", "X-Total-Count"] as const
  return {
    seed,
    style,
    fault,
    declared,
    at: dice.below(3),
    size: dice.pick([2, 3]),
    // With no hint at all, a page whose link is lost or unknown looks like the last.
    hint: declared && fault !== "no link" && dice.percent(30) ? undefined : dice.pick(hints),
    lookup: dice.percent(40),
    // An item may lack the property that a lookup asks for.
    items: dice.several(0, 7, (at) => ({ id: `i${at}`, ...(dice.percent(75) && { name: dice.pick([..."abcd"]) }) }))
  }
}

type Design = ReturnType<typeof design>

/** The service ignores filters. */
const answer = ({ style, fault, at, size, hint, items }: Design, url: URL) => {
  const from = Number(url.searchParams.get("from") ?? (Number(url.searchParams.get("page") ?? 1) - 1) * size)
  const meets = (kind: Design["fault"]) => kind === fault && from === at * size
  const more = from + size < items.length
  const linked = more && !meets("no link")
  const next = `${url.origin}${url.pathname}?from=${from + size}`
  // An offset counts what was sent, so a page of such a list that repeats an item is not a whole one.
  const start = meets("repeats") && style !== "offset" ? Math.max(0, from - 1) : from
  const page = {
    ...(!meets("no items") && { items: meets("error beside items") ? [] : items.slice(start, from + size) }),
    ...(meets("error beside items") && Faults.error("Internal", "The index is being rebuilt.")),
    ...(hint === "total" && { total: items.length }),
    ...(hint === "has_more" && { has_more: more }),
    ...(linked && style === "link" && { next }),
    ...(linked && style === "cursor" && { cursor: String(from + size) })
  }
  const headers = {
    "content-type": "application/json",
    ...(hint === "X-Total-Count" && { "x-total-count": String(items.length) }),
    ...(linked && style === "header" && { link: `<${next}>; rel="next"` })
  }
  if (meets("gateway")) return { status: 404, headers: {}, text: "" }
  if (meets("text")) return { status: 200, headers: {}, text: "Try again later" }
  return { status: 200, headers, text: JSON.stringify(meets("error") ? Faults.error("Internal", "Busy.") : page) }
}

const read = async (url: string, { seed, style, declared, lookup }: Design) => {
  const config = ProviderConfig.make({})
  const paging = declared ? pagings[style] : { items: "items" }
  const client = config.client([], () => Rest.client({ versions: { stable: `${url}/${seed}` }, paging }))
  const [key, computed] = [Attribute.optionalComputed(Schema.String), Attribute.computed(Schema.String)]
  const all = Attribute.computed(Attribute.list(Attribute.object({ id: computed })))
  const source = lookup
    ? Rest.dataSource("it", { id: key, name: key }, { client, path: "/things/{id}" })
    : Rest.dataSource("it", { all }, { client, path: "/things", into: "all" })
  await using harness = await Harness.open(Provider.make("gen", { config, dataSources: [source] }))
  const { diagnostics } = await harness.apply({ resources: { "data.gen_it.a": lookup ? { name: "a" } : {} } })
  const found = harness.state()["data.gen_it.a"]?.attributes
  const ids = found && (lookup ? [found] : (found.all as ReadonlyArray<{ id: string }>)).map(({ id }) => id)
  return { ids, errors: diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n") }
}

test("a list is whole or is an error, and a lookup finds the one item that matches", async () => {
  await using server = await Loopback.serve((request, reply) => {
    const url = new URL(`http://${request.headers.host}${request.url}`)
    const { status, headers, text } = answer(design(Number(url.pathname.split("/")[1])), url)
    reply.writeHead(status, headers).end(text)
  })
  for (const one of Batch.seeds(0, 100).map(design)) {
    const { ids, errors } = await read(server.url, one)
    const wanted = one.items.filter(({ name }) => !one.lookup || name === "a").map(({ id }) => id)
    const about = `${JSON.stringify(one)}\n${errors}`
    const isSound = (harmless as ReadonlyArray<string>).includes(one.fault)
    const isFollowed = one.declared || one.style === "header" || one.items.length <= one.size
    if (one.lookup && wanted.length !== 1) expect(ids, about).toBeUndefined()
    else if (ids || (isSound && isFollowed)) expect(ids, about).toEqual(wanted)
    else if (isSound) expect(errors, about).toContain("paging")
  }
})
