/** What the state files in the folders beside this one were written for. */
import { configuration } from "../v0.1/configuration.ts"

export const zoo = {
  provider: { ...configuration.provider, endpoint: "https://EU.zoo.invalid/api/" },
  resources: configuration.resources
}

export const farm = {
  provider: { host: "https://Farm.invalid/?project=a", tenant_id: "north", token: "made-up", season: "spring" },
  resources: {
    "farm_barn.full": { name: "red", seed: "never-read", note: "hay" },
    "farm_barn.sparse": { name: "grey" }
  }
}

export const random = {
  env: { RANDOM_REALM: "North/", RANDOM_USE_BETA: "true" },
  text: 'resource "random_pet" "gated" { separator = "+" }\nresource "random_integer" "plain" {\n min = 1\n max = 9\n}\n'
}
