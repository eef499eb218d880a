import { Attribute, Provider } from "plansafe"
import { Rest } from "plansafe/http"
import { id, required, shown } from "./attributes.ts"
import { client, config } from "./config.ts"
import * as People from "./people.ts"
import * as Repositories from "./repositories.ts"

const found = Attribute.list(Attribute.object({ id, name: shown("Its name."), description: shown("What it is for.") }))
const teams = Rest.dataSource(
  "teams",
  { org: required("The organisation."), teams: Attribute.computed(found, { description: "Its teams." }) },
  { description: "Lists the teams of an organisation.", client, path: "/orgs/{org}/teams", into: "teams" }
)

const user = Rest.dataSource(
  "user",
  { username: required("Whom to find."), id, email: shown("Their address."), full_name: shown("Their name.") },
  { description: "Finds a user.", client, path: "/users/{username}" }
)

export default Provider.make("gitea", {
  config,
  resources: [...Object.values(People), ...Object.values(Repositories)],
  dataSources: [teams, user],
  listResources: [Rest.list(People.team), Rest.list(Repositories.repository)]
})
