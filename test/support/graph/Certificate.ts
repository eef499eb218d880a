import { generateKeyPairSync, randomUUID, sign, X509Certificate } from "node:crypto"
import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { AsnConvert, OctetString } from "@peculiar/asn1-schema"
import * as X509 from "@peculiar/asn1-x509"

export interface Certificate {
  readonly key: string
  readonly cert: string
  /** A file that holds `cert`, for SSL_CERT_FILE. */
  readonly file: string
  remove(): Promise<void>
}

const ecdsaWithSha256 = "1.2.840.10045.4.3.2"
const commonName = "2.5.4.3"
const day = 86_400_000

/** For 127.0.0.1 and for `graph.test`, a name that only a test's proxy can reach. Without `issuer` it is self-signed. */
export const make = async (issuer?: Certificate, isAuthority = false): Promise<Certificate> => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const algorithm = new X509.AlgorithmIdentifier({ algorithm: ecdsaWithSha256 })
  const value = new X509.AttributeValue({ utf8String: randomUUID() })
  const name = new X509.Name([
    new X509.RelativeDistinguishedName([new X509.AttributeTypeAndValue({ type: commonName, value })])
  ])
  const hosts = new X509.SubjectAlternativeName([
    new X509.GeneralName({ iPAddress: "127.0.0.1" }),
    new X509.GeneralName({ dNSName: "graph.test" })
  ])
  const authority = new OctetString(AsnConvert.serialize(new X509.BasicConstraints({ cA: true })))
  const spki = publicKey.export({ type: "spki", format: "der" })
  const tbsCertificate = new X509.TBSCertificate({
    version: X509.Version.v3,
    serialNumber: Uint8Array.of(1).buffer,
    signature: algorithm,
    issuer: issuer
      ? AsnConvert.parse(new X509Certificate(issuer.cert).raw, X509.Certificate).tbsCertificate.subject
      : name,
    subject: name,
    validity: new X509.Validity({ notBefore: new Date(Date.now() - day), notAfter: new Date(Date.now() + 7 * day) }),
    subjectPublicKeyInfo: AsnConvert.parse(spki, X509.SubjectPublicKeyInfo),
    extensions: new X509.Extensions([
      new X509.Extension({
        extnID: X509.id_ce_subjectAltName,
        extnValue: new OctetString(AsnConvert.serialize(hosts))
      }),
      ...(isAuthority ? [new X509.Extension({ extnID: X509.id_ce_basicConstraints, extnValue: authority })] : [])
    ])
  })
  const signatureValue = new Uint8Array(
    sign("sha256", Buffer.from(AsnConvert.serialize(tbsCertificate)), issuer?.key ?? privateKey)
  ).buffer
  const signed = new X509.Certificate({ tbsCertificate, signatureAlgorithm: algorithm, signatureValue })
  const cert = new X509Certificate(Buffer.from(AsnConvert.serialize(signed))).toString()
  const folder = await mkdtemp(join(tmpdir(), "plansafe-graph-"))
  const file = join(folder, "certificate.pem")
  await writeFile(file, cert)
  const key = privateKey.export({ type: "pkcs8", format: "pem" }).toString()
  return { key, cert, file, remove: () => rm(folder, { recursive: true, force: true }) }
}
