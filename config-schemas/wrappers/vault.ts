/** hashicorp/vault behind plansafe. Its target is the address and the namespace. */
import { Provider } from "plansafe"
import config from "../vault.ts"

export const wrapping = {
  config,
  connection: { allExcept: ["token_name", "max_lease_ttl_seconds", "max_retries", "max_retries_ccc"] }
}

export default Provider.wrap("vault", wrapping)
