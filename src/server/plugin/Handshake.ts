/**
 * How the CLI and a provider find each other. The CLI launches the provider with its offer in environment variables,
 * and the provider prints one line: the protocol version that it picked, where it listens, and its certificate.
 */
import type { X509Certificate } from "node:crypto"
import { type Protocol, protocols } from "../protocol/Protocol.ts"
import type { Address } from "./Listener.ts"

/** No secret: it only tells a launch by the CLI from a launch by hand. */
const cookie = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"

export const shutdownPath = "/plugin.GRPCController/Shutdown"

export interface Offer {
  readonly protocol: Protocol
  /** As PEM. A CLI that gives none speaks plaintext. */
  readonly clientCertificate: string | undefined
}

export const isByHand = (env: NodeJS.ProcessEnv): boolean => env.TF_PLUGIN_MAGIC_COOKIE !== cookie

/** The variables with which a wrapper launches its child. */
export const offer = (offered: ReadonlyArray<Protocol>): NodeJS.ProcessEnv => ({
  TF_PLUGIN_MAGIC_COOKIE: cookie,
  PLUGIN_PROTOCOL_VERSIONS: offered.map(({ version }) => version).join(",")
})

/** What the CLI asks for. A wrapper speaks `only` its child's version. Throws a message for the operator when it cannot be served. */
export const read = (env: NodeJS.ProcessEnv, only?: number): Offer => {
  if (isByHand(env)) {
    throw new Error(
      "This program is a provider for Terraform and OpenTofu, which launch it themselves.\n" +
        "Name it in required_providers, then run terraform or tofu.\n" +
        "By hand, it answers explain, gates, --version and --help."
    )
  }
  const offered = env.PLUGIN_PROTOCOL_VERSIONS?.split(",").map(Number) ?? []
  const spoken = protocols.filter(({ version }) => version === (only ?? version))
  const protocol = spoken.find(({ version }) => offered.includes(version))
  if (protocol === undefined) {
    throw new Error(
      `This provider speaks plugin protocol ${spoken.map(({ version }) => version).join(" and ")}, but the CLI ` +
        `offers ${offered.join(" and ") || "none"}. Use Terraform ${only === 6 ? "1.1" : "0.13"} or later, or OpenTofu.`
    )
  }
  return { protocol, clientCertificate: env.PLUGIN_CLIENT_CERT || undefined }
}

/** The first line on stdout. The CLI refuses base64 with padding. */
export const line = (protocol: Protocol, at: Address, certificate: X509Certificate | undefined): string => {
  const encoded = certificate?.raw.toString("base64").replaceAll("=", "") ?? ""
  return `1|${protocol.version}|${at.network}|${at.address}|grpc|${encoded}\n`
}

/** What a child's first line says. */
export interface Announcement {
  readonly protocol: Protocol
  readonly network: string
  readonly address: string
  /** As base64 of DER, and empty if it speaks plaintext. */
  readonly certificate: string
}

export const parse = (line: string, offered: ReadonlyArray<Protocol>): Announcement | undefined => {
  const [core, version, network = "", address = "", transport, certificate = ""] = line.split("|")
  const protocol = offered.find((one) => String(one.version) === version)
  return core === "1" && transport === "grpc" && protocol ? { protocol, network, address, certificate } : undefined
}
