/** Reads a token, and when it ends, out of what a token endpoint or a command gave. */
import * as Json from "../Json.ts"

export interface Granted {
  readonly text: string
  /** OAuth's `token_type`, if one was given. */
  readonly type?: string | undefined
  /** In milliseconds since 1970. Undefined if only a 401 will tell. */
  readonly endsAt: number | undefined
}

/** OAuth's name, then those of the Azure CLI, GitHub Actions, and Kubernetes's `ExecCredential`. */
const tokenPlaces = ["access_token", "accessToken", "token", "value", ["status", "token"]]
const datePlaces = ["expires_at", "expiry", "expiresOn", ["status", "expirationTimestamp"]]

const seconds = (json: unknown, name: string): number => Number(Json.text(Json.at(json, name)) ?? Number.NaN) * 1000

const claims = (token: string): unknown => Json.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString())

/** Only what can stand in a header is a token, so a prompt or a usage text is never sent as one. */
const isToken = (text: unknown): text is string => typeof text === "string" && /^[!-~]+$/.test(text)

/** `given` is the token itself, or JSON that holds it. `asked` is when it was asked for. */
export const read = (given: unknown, asked: number): Granted | undefined => {
  const text = [given, ...tokenPlaces.map((place) => Json.at(given, place))].find(isToken)
  if (text === undefined) return undefined
  const ends = [
    asked + seconds(given, "expires_in"),
    seconds(given, "expires_on"),
    ...datePlaces.map((place) => Date.parse(String(Json.at(given, place)))),
    seconds(claims(text), "exp")
  ]
  return { text, type: Json.text(Json.at(given, "token_type")), endsAt: ends.find(Number.isFinite) }
}
