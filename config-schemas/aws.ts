/**
 * The settings of hashicorp/aws 6.46.0 that say who signs in, and where. The rest of its block changes with most releases.
 * It takes keys from the block, then the block's profile, then keys from variables, then AWS_PROFILE.
 */
import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source } from "plansafe"

const text = (env: string | ReadonlyArray<string>, description: string) =>
  Attribute.optional(Schema.String, { env, description })

const secret = (env: string | ReadonlyArray<string>, description: string) =>
  Attribute.optional(Schema.String, { env, description, sensitive: true })

export const fields = {
  access_key: text(["AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY"], "Signs in with the key that has this id."),
  secret_key: secret(["AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY"], "That key's secret."),
  token: secret("AWS_SESSION_TOKEN", "That key's session token, if it is temporary."),
  profile: text(["AWS_PROFILE", "AWS_DEFAULT_PROFILE"], "Signs in as this profile of AWS's own files says."),
  region: text(["AWS_REGION", "AWS_DEFAULT_REGION"], "The region of objects that name none."),
  sts_region: text([], "The region to sign in at."),
  custom_ca_bundle: text("AWS_CA_BUNDLE", "A file of certificates to trust."),
  allowed_account_ids: Attribute.optional(Attribute.set(Schema.String), { description: "The only accounts to use." }),
  forbidden_account_ids: Attribute.optional(Attribute.set(Schema.String), { description: "Accounts never to use." })
}

export const options = { sources: [Source.dotenv(), Source.files("aws")] }

export default ProviderConfig.make(fields, options)
