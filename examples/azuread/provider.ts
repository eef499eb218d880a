import { Provider } from "plansafe"
import { application, applicationLookup } from "./application.ts"
import { conditionalAccessPolicy } from "./conditionalAccessPolicy.ts"
import { config } from "./config.ts"
import { connectorGroup } from "./connectorGroup.ts"
import { group, groupLookup } from "./group.ts"
import { servicePrincipal, servicePrincipalLookup } from "./servicePrincipal.ts"

export default Provider.make("azuread", {
  config,
  resources: [application, conditionalAccessPolicy, connectorGroup, group, servicePrincipal],
  dataSources: [applicationLookup, groupLookup, servicePrincipalLookup]
})
