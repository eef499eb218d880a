/** Opens the HTTP/2 connection to a child that has announced itself. */
import { X509Certificate } from "node:crypto"
import * as Http2 from "node:http2"
import * as Net from "node:net"
import * as Tls from "node:tls"
import type { Identity } from "./Certificate.ts"
import * as Frames from "./Frames.ts"
import type { Announcement } from "./Handshake.ts"

const socket = ({ network, address, certificate }: Announcement, own: Identity | undefined): Net.Socket => {
  const url = network === "tcp" ? new URL(`tcp://${address}`) : undefined
  const place = url ? { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port) } : { path: address }
  if (own === undefined) return Net.connect(place)
  if (certificate === "") throw new Error("it does not offer TLS, so any program on this machine could call it.")
  return Tls.connect({
    ...place,
    key: own.key,
    cert: own.certificate.toString(),
    ca: new X509Certificate(Buffer.from(certificate, "base64")).toString(),
    servername: "localhost",
    ALPNProtocols: ["h2"],
    // Left out, it would follow NODE_TLS_REJECT_UNAUTHORIZED.
    rejectUnauthorized: true,
    // go-plugin's key is on P-521, which Bun does not offer by itself.
    sigalgs: "ECDSA+SHA512:ECDSA+SHA384:ECDSA+SHA256"
  }).setNoDelay()
}

/** With `own`, the identity whose certificate the child was given, each side accepts only the other. */
export const dial = (child: Announcement, own: Identity | undefined): Http2.ClientHttp2Session => {
  const session = Http2.connect("http://localhost", {
    createConnection: () => socket(child, own),
    maxSessionMemory: Frames.sessionMegabytes,
    settings: { initialWindowSize: Frames.windowBytes }
  })
  return session.on("error", () => {}).once("connect", () => session.setLocalWindowSize(Frames.windowBytes))
}
