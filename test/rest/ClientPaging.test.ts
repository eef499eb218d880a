/** A list is whole, or is an error. */
import { gzipSync } from "node:zlib"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Rest } from "plansafe/http"
import { expect, test } from "vitest"
import * as Loopback from "../support/graph/Loopback.ts"
import { type Answer, connect, failure, run, serve } from "./Server.ts"

const any = Schema.Unknown
const [a, b, c] = [{ id: "a" }, { id: "b" }, { id: "c" }]

/** Gives the pages in turn, over and over. */
const paged = async (paging: Rest.Paging, pages: ReadonlyArray<Answer>) => {
  const server = await serve(() => pages[(server.requests.length - 1) % pages.length])
  const { stable } = await connect(server.url, { paging })
  return {
    stable,
    list: stable.list(["things"], any, { where: { k: "x" } }),
    queries: () => server.lines().map((line) => line.split("?")[1])
  }
}

test.each<[string, Rest.Paging, ReadonlyArray<Answer>, ReadonlyArray<string>]>([
  [
    "the Link header",
    {},
    [
      [200, [a, b], { link: '</v1/things?page=9>; rel="last", </v1/things?page=2&a=b,c>; title="x"; rel="next"' }],
      [200, [c], { link: '</v1/things>; rel="prev"' }]
    ],
    ["k=x", "page=2&a=b,c"]
  ],
  [
    "a link in the page",
    { items: "data", link: ["links", "next"] },
    [
      [200, { data: [a, b], links: { next: "things?page=2" } }],
      [200, { data: [c], links: { next: null } }]
    ],
    ["k=x", "page=2"]
  ],
  [
    "a cursor in the page",
    { cursor: { at: ["meta", "continue"], parameter: "after" } },
    [
      [200, { things: [a, b], meta: { continue: "a+b&c" } }],
      [200, { things: [c], meta: { continue: "" } }]
    ],
    ["k=x", "k=x&after=a%2Bb%26c"]
  ],
  [
    "a cursor in a header",
    { cursor: { header: "X-Next-Page", parameter: "page" } },
    [
      [200, [a, b], { "x-next-page": "2" }],
      [200, [c], { "x-next-page": "" }]
    ],
    ["k=x", "k=x&page=2"]
  ],
  [
    "the last item's id",
    { cursor: { ofLast: "id", parameter: "after" } },
    [
      [200, { data: [a, b], has_more: true }],
      [200, { data: [c], has_more: false }]
    ],
    ["k=x", "k=x&after=b"]
  ],
  [
    "page numbers, up to the total, though the service caps their size",
    { page: { parameter: "page" }, parameters: { limit: "50" } },
    [
      [200, [a, b], { "x-total-count": "3" }],
      [200, [c], { "x-total-count": "3" }]
    ],
    ["k=x&limit=50&page=1", "k=x&limit=50&page=2"]
  ],
  [
    "page numbers from 0, up to an empty page",
    { page: { parameter: "p", first: 0 } },
    [
      [200, { count: 2, things: [a, b] }],
      [200, { count: 1, things: [c] }],
      [200, { count: 0, things: null }]
    ],
    ["k=x&p=0", "k=x&p=1", "k=x&p=2"]
  ],
  [
    "an offset",
    { offset: { parameter: "skip" }, total: ["stats", "all"] },
    [
      [200, { things: [a, b], stats: { all: 3 } }],
      [200, { things: [c], stats: { all: 3 } }]
    ],
    ["k=x&skip=0", "k=x&skip=2"]
  ],
  [
    "pages that have one id twice",
    {},
    [
      [200, [a, b], { link: "<?page=2>; rel=next" }],
      [200, [{ ...b, seen: 2 }, c]]
    ],
    ["k=x", "page=2"]
  ],
  ["a page whose total counts something else", { total: false }, [[200, { things: [a, b, c], total: 120 }]], ["k=x"]],
  [
    "a last page with no items, where that is declared",
    { items: "things", omitsEmpty: true, cursor: { at: "next", parameter: "from" } },
    [
      [200, { things: [a, b, c], next: "d" }],
      [200, {}]
    ],
    ["k=x", "k=x&from=d"]
  ],
  [
    "a list that loses an item on the way, and is read again",
    { page: { parameter: "p" } },
    [
      [200, { things: [{ id: "gone" }, a], total: 4 }],
      [200, { things: [c], total: 3 }],
      [200, { things: [a, b, c], total: 3 }]
    ],
    ["k=x&p=1", "k=x&p=2", "k=x&p=1"]
  ]
])("every item comes once from %s", async (_, paging, pages, asked) => {
  const { list, queries } = await paged(paging, pages)
  expect([await run(list), queries()]).toEqual([[a, b, c], asked])
})

test.each<Answer>([
  [200, { things: [a], total: 2 }],
  [200, { things: [a], count: 2 }],
  [200, { things: [a], meta: { pagination: { totalCount: "2" } } }],
  [200, { things: [a], has_more: true }],
  [200, { things: [a], pageInfo: { hasNextPage: true } }],
  [200, { things: [a], total_pages: 2 }],
  [200, { things: [a], nextPageToken: "b" }],
  [200, { value: [a], "@odata.nextLink": "things?skip=1" }],
  [200, { items: [], metadata: { continue: "b" } }],
  [200, [a], { "X-Total-Count": "2" }],
  [206, [a], { "Content-Range": "items 0-0/2" }],
  [200, [a], { "Content-Range": "0-0/2" }],
  [206, [a]],
  [200, { things: [a], links: [{ rel: "next", href: "things?marker=a" }] }],
  [200, { things: [a], total_rows: 2 }],
  [200, [a], { "X-Next-Page": "2" }]
])("a page that tells of more, with no way there, is an error that names paging: %j %j %j", async (...page) => {
  expect((await failure((await paged({}, [page])).list)).message).toContain("paging")
})

test("a total beside nested items counts, and a 206 that has all of them is whole", async () => {
  const nested = await paged({ items: ["data", "things"] }, [[200, { data: { things: [a], total: 2 } }]])
  expect((await failure(nested.list)).message).toContain("1 of 2")
  expect(await run((await paged({}, [[206, [a], { "Content-Range": "items 0-0/1" }]])).list)).toEqual([a])
})

test("a page number that the service ignores is an error", async () => {
  expect((await failure((await paged({ page: { parameter: "p" } }, [[200, [a, b]]])).list)).message).toContain("paging")
})

test.each<[Answer, string]>([
  [[200, { error: "Timed out" }], "Timed out"],
  [[200, { things: [c], errors: [{ message: "A shard is down" }] }], "A shard is down"],
  [[200, {}], "no list of items"],
  [[200, "null"], "no list of items"],
  [[200, { warnings: [] }], "no list of items"],
  [[404, { message: "The cursor has expired" }], "expired"]
])("a second page of %j is an error", async (second, words) => {
  for (const paging of [{}, { items: "things" }]) {
    const { list } = await paged(paging, [[200, { things: [a] }, { link: "<?page=2>; rel=next" }], second])
    expect((await failure(list)).message).toContain(words)
  }
})

test("a page is fetched only when it is asked for", async () => {
  const { stable, queries } = await paged({ offset: { parameter: "skip" } }, [
    [200, [a, b]],
    [200, [c]]
  ])
  const { items, next } = await run(stable.page(["things"], any))
  expect([items, next && (await run(next)).items, queries()]).toEqual([[a, b], [c], ["skip=0", "skip=2"]])
})

test("pages without end are refused by their size, long before their number", async () => {
  let count = 0
  const text = "x".repeat(2 ** 23)
  const endless = async () =>
    Response.json([{ id: ++count, text }], { headers: { link: `<?page=${count}>; rel=next` } })
  const { stable } = await connect("http://localhost", { fetch: Effect.succeed(endless) })
  expect([(await failure(stable.list(["things"], any))).message, count]).toEqual([
    expect.stringContaining("larger than 64 MiB"),
    8
  ])
})

test("pages of small items are refused by their number, even one at a time", async () => {
  const many = async () => Response.json(Array(250_001).fill(0))
  const { stable } = await connect("http://localhost", { fetch: Effect.succeed(many) })
  for (const read of [stable.list, stable.page])
    expect((await failure<unknown>(read(["things"], any))).message).toContain("more than 250000 items")
})

test("a page that would pass the list's size is not even decoded", async () => {
  const packed = gzipSync(Buffer.alloc(65 * 2 ** 20, " "), { level: 1 })
  await using server = await Loopback.serve((_, reply) => void reply.setHeader("content-encoding", "gzip").end(packed))
  const { stable } = await connect(server.url)
  expect((await failure(stable.list(["things"], any))).message).toMatch(
    /No whole reply .* the list is larger than 64 MiB/
  )
})
