/** The resource of a case as `Rest.resource` makes it from options alone, and the loopback server that it talks to. */
import { text } from "node:stream/consumers"
import { Rest } from "plansafe/http"
import * as Loopback from "../support/graph/Loopback.ts"
import type { Design, Shape, Tree, Wire } from "./Design.ts"
import * as Front from "./Front.ts"
import * as Handlers from "./Handlers.ts"
import type { Response } from "./Service.ts"

/** Each element's id is sent back. */
const names = ({ members, collections }: Shape, top = true): Tree =>
  Object.fromEntries([
    ...members.flatMap(({ name, role }) => (role === "id" && !top ? [[name, { echo: true }]] : [])),
    ...collections.map((collection) => [collection.name, { names: names(collection, false) }])
  ])

const declare = (url: string, design: Design, wire: Wire, { name, gate, client, file }: Handlers.Wiring) => {
  const { shape, manners } = design
  const options = {
    client: client((host) =>
      Rest.client({
        versions: { stable: `${url}/${host}/stable`, [gate.name]: `${url}/${host}/beta` },
        // The clock of a batch ends a shorter wait at once.
        timeout: "10 minutes",
        ...(wire.clientLag && { lag: "10 seconds" })
      })
    ),
    ...(wire.byName ? { path: `/${name}/{name}`, createWith: "PUT" } : { path: `/${name}/{id}` }),
    case: wire.case,
    names: names(shape),
    updateWith: wire.updateWith,
    wrap: (body: Tree, version: string) => (version === "stable" || manners.unmixed ? { ...body, file: file() } : body),
    ...Handlers.common(design, file)
  }
  return Rest[manners.unmixed ? "unmixed" : "resource"](name, Handlers.fields(design, gate), options as never)
}

/** Starts the server. `resource` puts a case's service behind it. */
export const serve = async () => {
  const fronts = new Map<string, ReturnType<typeof Front.make>>()
  const server = await Loopback.serve(async (request, reply) => {
    const [path = ""] = (request.url ?? "").split("?")
    const [, host = "", version, , id] = path.split("/").map(decodeURIComponent)
    const { method = "", headers } = request
    const [contentType, ifMatch] = [headers["content-type"], headers["if-match"]]
    const incoming = { host, method, id, contentType, ifMatch, text: await text(request) }
    // A case's hosts end in its seed. A version's root answers as its one collection does.
    const front =
      version === "stable" || version === "beta"
        ? fronts.get(host.replace(/\D+/, "case"))?.({ ...incoming, version })
        : undefined
    const {
      status,
      body,
      headers: more
    }: Response = front ?? { status: 400, body: { message: `There is no ${path}.` } }
    reply.writeHead(status, { ...(body && { "content-type": "application/json" }), ...more })
    reply.end(typeof body === "string" ? body : JSON.stringify(body))
  })
  const resource = (design: Design, wire: Wire, wiring: Handlers.Wiring) => {
    fronts.set(wiring.name, Front.make(design, wire, wiring.service))
    return declare(server.url, design, wire, wiring)
  }
  return { ...server, resource }
}
