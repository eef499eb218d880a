/**
 * The ways in which `Rest.client` signs in. These only describe one; `SignIn.ts` gets the token at the first request,
 * and `Renewal.ts` keeps it fresh.
 */
import type * as Redacted from "effect/Redacted"
import type { Setting } from "../../model/schema/References.ts"
import type { Command, Secret, Source } from "./CredentialSource.ts"

/** A way to get the token that goes with each request. */
export interface Credential {
  readonly _tag: "Credential"
  /** @internal */
  readonly source: Source
}

/** A secret, or a credential that gets a fresh one for each sign-in. */
type Proof = Redacted.Redacted<string> | Credential

/** What every request to an OAuth token endpoint has. */
export interface Grant {
  readonly url: string
  readonly scope?: string
  /** More fields for the form, such as `audience`. */
  readonly parameters?: Readonly<Record<string, string>>
  /** A sentence for the operator when the sign-in is refused, such as which settings to check. */
  readonly advice?: string
}

const make = (source: Source): Credential => ({ _tag: "Credential", source })

const secret = (proof: Proof): Secret => ("source" in proof ? proof.source : proof)

const oauth = ({ url, scope, parameters, advice }: Grant, form: Record<string, string | Secret | undefined>) =>
  ({ kind: "oauth", url, advice, form: { ...form, scope, ...parameters } }) as const

/** HTTP basic authentication. */
export const basic = (user: string, password: Redacted.Redacted<string>): Credential =>
  make({ kind: "basic", user, password })

/**
 * OAuth 2.0 client credentials (RFC 6749), with a secret or a signed assertion (RFC 7523). The secret goes in the form,
 * or with `basic`, in the Authorization header.
 */
export const clientCredentials = (
  grant: Grant & { readonly clientId: string } & (
      | { readonly clientSecret: Redacted.Redacted<string>; readonly basic?: boolean }
      | { readonly assertion: Proof }
    )
): Credential => {
  const form = { client_id: grant.clientId, grant_type: "client_credentials" }
  if ("assertion" in grant) {
    const client_assertion_type = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
    return make(oauth(grant, { ...form, client_assertion: secret(grant.assertion), client_assertion_type }))
  }
  return grant.basic
    ? make({ ...oauth(grant, { grant_type: form.grant_type }), basic: [grant.clientId, grant.clientSecret] })
    : make(oauth(grant, { ...form, client_secret: grant.clientSecret }))
}

/** OAuth 2.0 token exchange (RFC 8693). The subject is taken to be a JWT, unless its type is given. */
export const tokenExchange = (
  grant: Grant & { readonly subjectToken: Proof; readonly subjectTokenType?: string }
): Credential =>
  make(
    oauth(grant, {
      grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
      subject_token: secret(grant.subjectToken),
      subject_token_type: grant.subjectTokenType ?? "urn:ietf:params:oauth:token-type:jwt"
    })
  )

/** The OIDC token of a GitHub Actions job, from `ACTIONS_ID_TOKEN_REQUEST_URL` and `ACTIONS_ID_TOKEN_REQUEST_TOKEN`. */
export const githubActions = (request: {
  readonly url: string
  readonly token: Redacted.Redacted<string>
  readonly audience: string
}): Credential => make({ kind: "github", ...request })

/** No value has this type. Its name is the compiler's message. */
interface PassTheSettingItselfSoThatItsOriginIsChecked {
  readonly "~impossible": never
}

/**
 * A program that prints a token, alone or in JSON. It is run without a shell. Write the program's name as a literal, or
 * pass the setting in which the operator gives the command, which is refused if it came from a file in the checkout.
 */
export const command = <const Program extends string>(
  line:
    | Setting<ReadonlyArray<string> | null>
    | readonly [string extends Program ? PassTheSettingItselfSoThatItsOriginIsChecked : Program, ...Array<string>],
  options: Pick<Grant, "advice"> & Pick<Command, "otherwise"> = {}
): Credential => make({ kind: "command", line: line as Setting<unknown> | ReadonlyArray<string>, ...options })
