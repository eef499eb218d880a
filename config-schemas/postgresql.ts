/** The provider block of cyrilgdn/postgresql 1.26.0. */
import * as Schema from "effect/Schema"
import { Attribute, Block, ProviderConfig, Source } from "plansafe"

const text = (description: string, env: ReadonlyArray<string> = []) =>
  Attribute.optional(Schema.String, { env, description })

const flag = (description: string, env: ReadonlyArray<string> = []) =>
  Attribute.optional(Schema.Boolean, { env, description })

export const fields = {
  // The released provider takes no host, or an empty one, to mean localhost.
  host: Attribute.required(Schema.NonEmptyString, { env: "PGHOST", target: true, description: "The server." }),
  port: Attribute.optional(Schema.Int, { env: "PGPORT", default: 5432, target: true, description: "Its port." }),
  scheme: text("The driver: `postgres`, `awspostgres` or `gcppostgres`."),
  // Each object inside a database records that database's name, so this one is no part of the target.
  database: text("The database to connect to first.", ["PGDATABASE"]),

  username: text("The user to sign in as.", ["PGUSER"]),
  password: Attribute.optional(Schema.String, { env: "PGPASSWORD", sensitive: true, description: "Its password." }),
  database_username: text("The user's name inside the database, if that is another."),
  superuser: flag("Whether the user is a superuser.", ["PGSUPERUSER"]),

  aws_rds_iam_auth: flag("Signs in with a token from AWS IAM, before any other way."),
  aws_rds_iam_profile: text("The AWS profile to ask for that token."),
  aws_rds_iam_region: text("The AWS region to ask in."),
  aws_rds_iam_provider_role_arn: text("A role to assume first."),
  azure_identity_auth: flag("Signs in with a token from Microsoft Entra, in place of the password."),
  azure_tenant_id: text("The tenant to ask for that token."),
  gcp_iam_impersonate_service_account: text("A Google service account to act as."),

  sslmode: text("How strictly TLS is required, such as `verify-full` or `disable`.", ["PGSSLMODE"]),
  ssl_mode: text("An old name of `sslmode`."),
  sslrootcert: text("The file of certificates to trust."),
  clientcert: Block.one(
    {
      cert: Attribute.required(Schema.String, { description: "The certificate's file." }),
      key: Attribute.required(Schema.String, { sensitive: true, description: "The key's file." }),
      sslinline: flag("Whether those two are the PEM texts themselves.")
    },
    { description: "A client certificate." }
  ),

  connect_timeout: Attribute.optional(Schema.Int, {
    env: "PGCONNECT_TIMEOUT",
    description: "The seconds to wait for a connection."
  }),
  max_connections: Attribute.optional(Schema.Int, { description: "The most connections to keep open." }),
  expected_version: text("The server's version, which is otherwise asked for.")
}

export const options = { sources: [Source.dotenv(), Source.files("postgresql")] }

export default ProviderConfig.make(fields, options)
