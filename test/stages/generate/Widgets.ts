/** A widget service on loopback, its descriptions, and projects that are generated from them. */
import { readdirSync, readFileSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { onTestFinished } from "vitest"
import { isNode, node } from "../../../src/stages/readers/Node.ts"
import { saved, string, widgets } from "../Documents.ts"
import * as Generated from "../Generated.ts"

const merged = (held: unknown, sent: object): Record<string, unknown> => ({
  ...node(held),
  ...Object.fromEntries(
    Object.entries(sent).map(([key, one]) => [key, isNode(one) ? merged(node(held)[key], one) : one])
  )
})

/** A service with `/v1` and `/beta` over the same objects. It logs each write. `complete` fills in its defaults. */
export const serve = async (complete = (object: Record<string, unknown>): object => object) => {
  const [objects, writes] = [new Map<string, Record<string, unknown>>(), [] as Array<string>]
  const server = createServer(async (request, response) => {
    const { method, url = "", headers } = request
    const [, version, , id = `w${writes.length}`] = url.split("/")
    const sent = method === "POST" || method === "PATCH" ? ((await json(request)) as object) : undefined
    if (method !== "GET") writes.push(`${method} ${version} ${JSON.stringify(sent)}`)
    if (sent) objects.set(id, { ...complete(merged(objects.get(id), sent)), id })
    const found = headers.authorization === "Bearer secret" && objects.get(id)
    if (method === "DELETE") objects.delete(id)
    response.writeHead(found ? 200 : 404, { "content-type": "application/json" })
    response.end(JSON.stringify(found || { error: { code: "not_found", message: "There is none." } }))
  })
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done))
  onTestFinished(() => void server.close())
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { writes, env: { ACME_ENDPOINT: endpoint, ACME_TOKEN: "secret" } }
}

export const init = async (stable: object, beta?: object) => {
  const files = { from: saved(stable), ...(beta && { beta: saved(beta) }) }
  return { ...(await Generated.init("acme", files)), ...files }
}

export const filesIn = (folder: string) =>
  readdirSync(join(folder, "generated"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.includes("."))
    .map((file) => [file, readFileSync(join(folder, "generated", file), "utf8")])

export const fieldsOf = async (project: Awaited<ReturnType<typeof init>>, type = "acme_widget") =>
  Object.fromEntries((await project.load()).types.resources.get(type)?.own.shape.fields ?? [])

export const widget = "acme_widget.a"
export const tiers = (...values: ReadonlyArray<string>) => ({ tier: { ...string, enum: values } })
export const [stable, beta] = [
  widgets(tiers("free")),
  widgets({ ...tiers("free", "trial"), glowColor: string }, "beta")
]
