/** A REST service on loopback, for `providers/Kit.ts`. It answers at once, ignores filters, and reorders tags. */
import { once } from "node:events"
import { createServer, type IncomingMessage } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"

export type Site = Readonly<Record<string, unknown>>

export interface Sites extends AsyncDisposable {
  readonly url: string
  readonly stored: Map<string, Site>
  /** While it is set, the list never ends, and this gives the JSON of each page. */
  endless?: ((page: number) => string) | undefined
}

const pageSize = 100

export const site = (index: number): Site => ({
  id: `id-${index}`,
  name: `site-${index}`,
  size: index,
  tags: ["web", `team-${index % 10}`],
  hosts: null,
  rule: [{ host: `host-${index}.example.com`, port: 443 }]
})

/** `count` are there from the start. */
export const start = async (count: number): Promise<Sites> => {
  const stored = new Map(Array.from({ length: count }, (_, index) => [`id-${index}`, site(index)]))
  type Reply = readonly [status: number, body: string, headers?: Record<string, string>]

  const list = (page: number): Reply => {
    const next = { link: `</sites?page=${page + 1}>; rel="next"` }
    if (sites.endless) return [200, sites.endless(page), next]
    const items = [...stored.values()].slice(page * pageSize, (page + 1) * pageSize)
    return [200, JSON.stringify(items), (page + 1) * pageSize < stored.size ? next : {}]
  }
  const answer = async (request: IncomingMessage): Promise<Reply> => {
    const url = new URL(request.url ?? "", sites.url)
    const given = url.pathname.split("/")[2]
    if (given === undefined && request.method === "GET") return list(Number(url.searchParams.get("page")))
    if (given !== undefined && !stored.has(given)) return [404, '{"error":"There is no such site."}']
    const id = given ?? `id-${stored.size}`
    if (request.method !== "GET") {
      const body = (await json(request)) as Site
      stored.set(id, {
        ...stored.get(id),
        ...body,
        id,
        ...(Array.isArray(body.tags) && { tags: body.tags.toReversed() })
      })
    }
    return [200, JSON.stringify(stored.get(id))]
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(request)
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(body)
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const sites: Sites = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stored,
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections()
  }
  return sites
}
