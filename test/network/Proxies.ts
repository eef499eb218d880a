/** Proxies on loopback, whose tunnels end at a test's own servers whatever name they are asked for. */
import { once } from "node:events"
import { createServer } from "node:https"
import * as Net from "node:net"
import { onTestFinished } from "vitest"
import type { Certificate } from "../support/graph/Certificate.ts"
import * as Loopback from "../support/graph/Loopback.ts"

/** A TCP server that hands each connection to `accept`. */
export const tcp = async (accept: (socket: Net.Socket) => unknown) => {
  const sockets: Array<Net.Socket> = []
  const server = Net.createServer((socket) => {
    sockets.push(socket.on("error", () => socket.destroy()))
    accept(socket)
  })
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return { host: `127.0.0.1:${(server.address() as Net.AddressInfo).port}`, sockets }
}

/** A SOCKS5 proxy that wants the password p@ss. Port 443 leads to the TLS server and 80 to the plain one, whatever the name. */
export const socks = async (secure: Loopback.Listening, plain: Loopback.Listening) => {
  const asked: Array<string> = []
  const { host } = await tcp(async (client) => {
    const say = async (...bytes: Array<number>): Promise<Buffer> => {
      client.write(Uint8Array.from(bytes))
      return (await once(client, "data"))[0]
    }
    await once(client, "data")
    if ((await say(5, 2)).toString("latin1") !== "\x01\x02me\x04p@ss") return client.end(Uint8Array.of(1, 1))
    const request = await say(1, 0)
    const port = request.readUInt16BE(request.length - 2)
    asked.push(`${request.subarray(5, -2)}:${port}`)
    const to = { 443: secure, 80: plain }[port]
    client.write(Uint8Array.of(5, to ? 0 : 2, 0, 1, 0, 0, 0, 0, 0, 0))
    if (!to) return client.end()
    const upstream = Net.connect(Number(new URL(to.url).port), "127.0.0.1").on("error", () => client.destroy())
    return client.pipe(upstream).pipe(client)
  })
  return { host, asked }
}

/** An HTTP proxy that is itself reached over TLS. */
export const overTls = (certificate: Certificate, secure: Loopback.Listening) => {
  const server = createServer(certificate).on("connect", (_, client) => {
    const upstream = Net.connect(Number(new URL(secure.url).port), "127.0.0.1").on("error", () => client.destroy())
    client.on("error", () => upstream.destroy()).write("HTTP/1.1 200 OK\r\n\r\n")
    client.pipe(upstream).pipe(client)
  })
  return Loopback.listen(server)
}
