/** The provider block of petoju/mysql, as its documentation lists it. */
import * as Schema from "effect/Schema"
import { Attribute, Block, ProviderConfig, Rule, Source } from "plansafe"

const text = (description: string) => Attribute.optional(Schema.String, { description })
const secret = (description: string) => Attribute.optional(Schema.String, { description, sensitive: true })
const count = (description: string) => Attribute.optional(Schema.Int, { description })
const flag = (description: string) => Attribute.optional(Schema.Boolean, { description })

/** A socket's path keeps its letter case. A host does not, and its port is 3306 unless given. */
const server = (endpoint: string): string =>
  endpoint.startsWith("/") ? endpoint : endpoint.toLowerCase().replace(/:3306$/, "")

const forDataApi = {
  condition: "use_rds_data_api is true",
  test: ({ use_rds_data_api }: { readonly use_rds_data_api: boolean | null }): boolean => use_rds_data_api === true
}

export const fields = {
  endpoint: Attribute.required(Schema.NonEmptyString, {
    env: "MYSQL_ENDPOINT",
    target: server,
    description: "The server, as `host:port`, or the absolute path of its socket."
  }),
  username: Attribute.required(Schema.NonEmptyString, {
    env: "MYSQL_USERNAME",
    description: "The user to sign in as."
  }),
  password: Attribute.optional(Schema.String, {
    env: "MYSQL_PASSWORD",
    sensitive: true,
    description: "The user's password, if there is one."
  }),
  authentication_plugin: Attribute.optional(Schema.Literals(["native", "cleartext"]), {
    description: "How the password is sent."
  }),
  iam_database_authentication: flag("On Cloud SQL, takes `password` to be an OAuth token."),

  aws_config: Block.one(
    {
      region: text("The instance's region."),
      profile: text("The AWS profile to use."),
      access_key: text("An access key's id."),
      secret_key: secret("That key's secret."),
      role_arn: text("A role to assume."),
      aws_rds_iam_auth: flag("Signs in to RDS through IAM, as an `aws://` endpoint does."),
      use_rds_data_api: flag("Sends statements through Aurora's Data API."),
      cluster_arn: text("The cluster, for the Data API."),
      secret_arn: text("The secret that holds the database's credentials, for the Data API.")
    },
    {
      description: "How to reach AWS.",
      rules: [
        Rule.requiredIf("cluster_arn", ["use_rds_data_api"], forDataApi),
        Rule.requiredIf("secret_arn", ["use_rds_data_api"], forDataApi)
      ]
    }
  ),
  // AZURE_* and ARM_* are left out: they are set for other providers, and here would select this method.
  azure_config: Block.one(
    {
      tenant_id: text("The tenant's id."),
      client_id: text("The application to sign in as."),
      client_secret: secret("That application's secret."),
      environment: text("The Azure cloud to use.")
    },
    { description: "Signs in through Microsoft Entra." }
  ),

  tls: Attribute.optional(Schema.Literals(["true", "false", "skip-verify"]), {
    env: ["MYSQL_TLS_CONFIG", "MYSQL_TLS"],
    default: "false",
    description: "Whether to use TLS. `skip-verify` accepts any certificate."
  }),
  custom_tls: Block.one(
    {
      config_key: Attribute.optional(Schema.String, {
        env: "MYSQL_TLS_CONFIG_KEY",
        description: "A name for these settings."
      }),
      ca_cert: Attribute.required(Schema.String, {
        env: "MYSQL_TLS_CA_CERT",
        description: "The CA's certificate, as PEM or a path."
      }),
      client_cert: Attribute.optional(Schema.String, {
        env: "MYSQL_TLS_CLIENT_CERT",
        description: "The client's certificate, as PEM or a path."
      }),
      client_key: Attribute.optional(Schema.String, {
        env: "MYSQL_TLS_CLIENT_KEY",
        sensitive: true,
        description: "The client's key, as PEM or a path."
      })
    },
    { description: "Uses TLS with these certificates." }
  ),
  // Its URL may hold a password.
  proxy: Attribute.optional(Schema.String, {
    env: ["ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"],
    sensitive: true,
    description: "The URL of a SOCKS or HTTP proxy."
  }),
  no_proxy: Attribute.optional(Schema.String, {
    env: ["NO_PROXY", "no_proxy"],
    description: "The hosts to reach without `proxy`, with commas between."
  }),
  private_ip: flag("On Cloud SQL, connects to the instance's private address."),

  conn_params: Attribute.optional(Attribute.map(Schema.String), { description: "Session variables to set." }),
  connect_retry_timeout_sec: count("How long to keep trying to connect, in seconds."),
  max_conn_lifetime_sec: count("How long a connection is reused, in seconds."),
  max_open_conns: count("How many connections may be open at once.")
}

/**
 * As in petoju/mysql, the scheme of `endpoint` or a flag in `aws_config` says how to sign in, and a block alone does not.
 * A client gets `endpoint` with its scheme.
 */
export const options = {
  envPrefix: "MYSQL",
  sources: [Source.dotenv(), Source.files("mysql")],
  alternatives: {
    auth: {
      password: { needs: ["password"] },
      rds_data_api: { when: [{ setting: "aws_config.use_rds_data_api" }], needs: ["aws_config"] },
      aws_iam: {
        when: [{ setting: "endpoint", startsWith: "aws://" }, { setting: "aws_config.aws_rds_iam_auth" }],
        takes: ["aws_config"]
      },
      cloud_sql: {
        when: [{ setting: "endpoint", startsWith: "cloudsql://" }],
        takes: ["password", "iam_database_authentication", "private_ip"]
      },
      entra: { when: [{ setting: "endpoint", startsWith: "azure://" }], takes: ["azure_config"] },
      no_password: {}
    }
  }
} as const

export default ProviderConfig.make(fields, options)
