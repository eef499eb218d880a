/** The provider's end of mutual TLS with the CLI, in which each side accepts only the certificate that the other announced. */
import { X509Certificate } from "node:crypto"
import type { Socket } from "node:net"
import { TLSSocket } from "node:tls"
import type { Identity } from "./Certificate.ts"

/** Both ends of a connection. */
export interface Mutual extends Identity {
  /** The only certificate that a client may have, as PEM: the CLI's own. */
  readonly client: string
}

/**
 * Gives `take` the secured socket once the peer has shown that it holds the key of `client`, and closes it otherwise.
 * The certificate is compared, so no authority is needed. Loading the machine's own would be a sixth of a launch: Node
 * does that unless `ca` is empty, and Bun unless it is not. Bun also does it for every TLS server, so there is none.
 */
export const accept = (socket: Socket, { key, certificate, client }: Mutual, take: (secured: Socket) => void): void => {
  const secured = new TLSSocket(socket, {
    isServer: true,
    key,
    cert: certificate.toString(),
    ca: process.versions.bun ? [client] : [],
    requestCert: true,
    rejectUnauthorized: false,
    ALPNProtocols: ["h2"]
  })
  secured.on("error", () => secured.destroy())
  secured.once("secure", () => {
    if (!secured.getPeerCertificate()?.raw?.equals(new X509Certificate(client).raw)) return void secured.destroy()
    // HTTP/2 waits for as long as this is set, and only a TLS server clears it.
    take(Object.assign(secured, { secureConnecting: false }))
  })
}
