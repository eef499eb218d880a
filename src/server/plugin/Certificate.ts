/**
 * Makes the certificate for mutual TLS with the CLI or a child. The launcher passes its own in the environment and reads
 * the other's from the handshake. It is written with an ASN.1 library, which takes a fraction of the time of an X.509
 * library built on it. Keys and the signature are Node's own.
 */
import { generateKeyPairSync, randomBytes, sign, X509Certificate } from "node:crypto"
import * as Asn from "asn1js"

export interface Identity {
  /** As PEM. */
  readonly key: string
  readonly certificate: X509Certificate
}

const ecdsaWithSha256 = "1.2.840.10045.4.3.2"
const commonName = "2.5.4.3"
const subjectAltName = "2.5.29.17"
/** The name that the CLI checks, whatever the socket. */
const host = "localhost"
const day = 24 * 60 * 60 * 1000

const sequence = (...value: Array<Asn.BaseBlock>): Asn.Sequence => new Asn.Sequence({ value })
const oid = (value: string): Asn.ObjectIdentifier => new Asn.ObjectIdentifier({ value })
const tag = (tagNumber: number) => ({ tagClass: 3, tagNumber })
/** Go refuses a fraction of a second. */
const time = (days: number): Asn.GeneralizedTime =>
  new Asn.GeneralizedTime({ valueDate: new Date(Math.floor(Date.now() / 1000) * 1000 + days * day) })

/** A self-signed P-256 certificate whose key never leaves this process. Its fields are those of RFC 5280, 4.1. */
export const make = (): Identity => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const algorithm = sequence(oid(ecdsaWithSha256))
  const name = sequence(new Asn.Set({ value: [sequence(oid(commonName), new Asn.Utf8String({ value: host }))] }))
  const dnsName = sequence(new Asn.Primitive({ idBlock: tag(2), valueHex: Buffer.from(host) }))
  const extensions = sequence(sequence(oid(subjectAltName), new Asn.OctetString({ valueHex: dnsName.toBER() })))
  const toBeSigned = sequence(
    new Asn.Constructed({ idBlock: tag(0), value: [new Asn.Integer({ value: 2 })] }),
    // The leading 1 keeps the serial number positive and its encoding minimal.
    new Asn.Integer({ valueHex: Uint8Array.of(1, ...randomBytes(15)) }),
    algorithm,
    name,
    sequence(time(-1), time(365)),
    name,
    Asn.fromBER(publicKey.export({ type: "spki", format: "der" })).result,
    new Asn.Constructed({ idBlock: tag(3), value: [extensions] })
  )
  const signature = new Asn.BitString({ valueHex: sign("sha256", new Uint8Array(toBeSigned.toBER()), privateKey) })
  const signed = new Uint8Array(sequence(toBeSigned, algorithm, signature).toBER())
  return { key: String(privateKey.export({ type: "pkcs8", format: "pem" })), certificate: new X509Certificate(signed) }
}
