/** Which CAs a connection trusts: those that a Go program would find on this machine, and those that Node would. */
import { X509Certificate } from "node:crypto"
import { readdirSync, readFileSync, statSync } from "node:fs"
import { readFile } from "node:fs/promises"
import { delimiter, join } from "node:path"
import * as Tls from "node:tls"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"

/** Reading and parsing well over a hundred certificates is slow, so it waits for the first TLS connection. */
export interface Trust {
  certificates(): Array<string>
  /** The same one each time. */
  readonly context: () => Tls.SecureContext
}

/** A client certificate and its key, as PEM. */
export interface Identity {
  readonly certificate: string
  readonly key: Redacted.Redacted<string>
  /** Where the operator gives them, for the error if they do not fit: "client_certificate and client_key". */
  readonly settings: string
}

/** Where a system keeps its CAs. The first of `files` that exists counts, and all of `folders`. */
export interface Store {
  readonly files: ReadonlyArray<string>
  readonly folders: ReadonlyArray<string>
}

const system: Store = {
  files: [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/pki/tls/cacert.pem",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/cert.pem"
  ],
  folders: ["/etc/ssl/certs", "/etc/pki/tls/certs"]
}

/** macOS and Windows keep their CAs in no file, and Node can ask for them from 22.15 on. */
const keychain = (): ReadonlyArray<string> => {
  const { getCACertificates } = Tls as { getCACertificates?: (type: "system") => Array<string> }
  return (/^(darwin|win32)$/.test(process.platform) && getCACertificates?.("system")) || []
}

/** As in Go, a place that is missing or closed to us adds nothing. */
const ifReadable = <A>(read: () => ReadonlyArray<A>): ReadonlyArray<A> => {
  try {
    return read()
  } catch {
    return []
  }
}

/** Each file once, since a store links to most of its files under two names. A pipe is not waited for. */
const texts = (files: ReadonlyArray<string>): ReadonlyArray<string> => {
  const seen = new Set<string>()
  return files.flatMap((file) =>
    ifReadable(() => {
      const stats = statSync(file, { bigint: true })
      const key = `${stats.dev} ${stats.ino}`
      if (!stats.isFile() || seen.has(key)) return []
      seen.add(key)
      return [readFileSync(file, "latin1")]
    })
  )
}

const filesIn = (folder: string): ReadonlyArray<string> =>
  ifReadable(() => readdirSync(folder).map((name) => join(folder, name)))

/** One entry for each certificate, so that a damaged one hides no other and none is parsed twice. */
const distinct = (pems: ReadonlyArray<string>): Array<string> => {
  const blocks = pems.flatMap((pem) => pem.match(/-----BEGIN [\w ]*CERTIFICATE-----[^-]*-----END [\w ]*-----/g) ?? [])
  return [...new Map(blocks.map((block) => [block.replace(/\s+/g, ""), block])).values()]
}

/** Node passes over a damaged certificate, and Bun refuses the whole list. Sifting is slow, so it comes second. */
const contextOf = (given: Tls.SecureContextOptions & { readonly ca: Array<string> }): Tls.SecureContext => {
  // As in Go, a trusted certificate need not be a root.
  const options = { ...given, allowPartialTrustChain: true }
  try {
    return Tls.createSecureContext(options)
  } catch {
    const ca = options.ca.flatMap((pem) => ifReadable(() => [new X509Certificate(pem).toString()]))
    return Tls.createSecureContext({ ...options, ca })
  }
}

const trusting = (pems: () => ReadonlyArray<string>): Trust => {
  let context: Tls.SecureContext | undefined
  const certificates = (): Array<string> => distinct(pems())
  return {
    certificates,
    context: () => {
      context ??= contextOf({ ca: certificates() })
      return context
    }
  }
}

/** A secure context silently ignores what it cannot parse, so what an operator names is parsed first. */
const checked = (text: string, malformed: () => Error): Effect.Effect<string, Error> =>
  Effect.as(Effect.try({ try: () => new X509Certificate(text), catch: malformed }), text)

const named = (file: string): Effect.Effect<string, Error> => {
  const problem = (what: string): Error =>
    new Error(`SSL_CERT_FILE names ${file}, which ${what}. Name a file of PEM certificates, or unset the variable.`)
  return Effect.tryPromise({
    try: () => readFile(file, "utf8"),
    catch: (cause) => problem(`cannot be read (${(cause as NodeJS.ErrnoException).code})`)
  }).pipe(Effect.flatMap((text) => checked(text, () => problem("holds no PEM certificate"))))
}

/**
 * Node's own CAs, `NODE_EXTRA_CA_CERTS` and the system's store. As in Go, `SSL_CERT_FILE` takes the place of the
 * store's file, and the list in `SSL_CERT_DIR` that of its folders. With both, no built-in CA is left.
 */
export const usual = (variables: NodeJS.ProcessEnv, store: Store = system): Effect.Effect<Trust, Error> =>
  Effect.gen(function* () {
    const { SSL_CERT_FILE: file, SSL_CERT_DIR: list, NODE_EXTRA_CA_CERTS: extra } = variables
    const given = file ? [yield* named(file)] : undefined
    const folders = list ? list.split(delimiter) : store.folders
    return trusting(() => [
      ...(file && list ? [] : [...Tls.rootCertificates, ...keychain()]),
      ...(given ?? texts(store.files).slice(0, 1)),
      ...texts([...(extra ? [extra] : []), ...folders.flatMap(filesIn)])
    ])
  })

/** The PEM certificates in `text`, which the operator gave in `setting`, and no others. */
export const only = (text: string, setting: string): Effect.Effect<Trust, Error> => {
  const wayOut = "Give the text that starts with -----BEGIN CERTIFICATE-----, not a path or its base64 form."
  const malformed = (): Error => new Error(`${setting} holds no PEM certificate. ${wayOut}`)
  return Effect.map(checked(text, malformed), () => trusting(() => [text]))
}

/** The context of `trust` with a client certificate. It is made at once, to say early if the key does not fit. */
export const presenting = (trust: Trust, identity: Identity): Effect.Effect<Trust["context"], Error> => {
  const { certificate: cert, key, settings } = identity
  const wayOut = "Give the PEM text of each, not a path or its base64 form."
  return Effect.try({
    try: () => contextOf({ ca: trust.certificates(), cert, key: Redacted.value(key) }),
    catch: () => new Error(`${settings} are not a certificate and its unencrypted key. ${wayOut}`)
  }).pipe(Effect.map((context) => () => context))
}
