/**
 * The least that any provider can cost on Bun's Node modules: TLS, HTTP/2 and replies that were recorded. It has no
 * plansafe and no Effect, makes no certificate, checks no client and reads no request.
 */
import { unlinkSync, writeSync } from "node:fs"
import { createServer as createHttp2Server } from "node:http2"
import { createServer } from "node:net"
import { TLSSocket } from "node:tls"

export interface Recording {
  readonly key: string
  readonly cert: string
  /** gRPC frames as base64, by path. */
  readonly replies: Readonly<Record<string, string>>
}

const headers = { ":status": 200, "content-type": "application/grpc" }
const withTrailers = { waitForTrailers: true, sendDate: false }

export const replay = ({ key, cert, replies }: Recording): void => {
  const path = `${process.env.TMPDIR ?? "/tmp"}/plansafe-replay-${process.pid}`
  const http2 = createHttp2Server().on("stream", (stream, { ":path": method = "" }) => {
    if (method.endsWith("/Shutdown")) {
      unlinkSync(path)
      process.exit(0)
    }
    const reply = replies[method]
    stream.on("error", () => {}).resume()
    if (reply === undefined) return stream.respond({ ...headers, "grpc-status": 12 }, { endStream: true })
    stream.respond(headers, withTrailers)
    stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": 0 })).end(Buffer.from(reply, "base64"))
  })
  const options = { isServer: true, key, cert, ca: [cert], ALPNProtocols: ["h2"] }
  createServer((socket) => {
    const secured = new TLSSocket(socket, { ...options, requestCert: true, rejectUnauthorized: false })
    secured.once("secure", () => http2.emit("connection", Object.assign(secured, { secureConnecting: false })))
  }).listen(path)
  writeSync(1, `1|6|unix|${path}|grpc|${cert.replace(/-.*-|[\n=]/g, "")}\n`)
}
