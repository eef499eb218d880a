import * as Schema from "effect/Schema"
import { Attribute, Network, ProviderConfig, Source } from "plansafe"
import { Credential, Rest } from "plansafe/http"

export const config = ProviderConfig.make(
  {
    url: Attribute.required(Network.endpoint, { env: "GITEA_URL", description: "The server, without `/api/v1`." }),
    token: Attribute.required(Schema.String, { env: "GITEA_TOKEN", sensitive: true, description: "An access token." })
  },
  { description: "Manages a Gitea server.", sources: [Source.dotenv(), Source.files("gitea")] }
)

export const client = config.client(["url", "token"], ({ url, token }) =>
  Rest.client({
    name: "Gitea",
    versions: { stable: `${url}/api/v1` },
    // The calls for access tokens take only basic authentication, in which a token may be the password.
    credential: Credential.basic("token", token),
    paging: { page: { parameter: "page" }, parameters: { limit: "50" } }
  })
)
