/** hashicorp/vault behind plansafe. Its target is the address and the namespace. */
import { Provider } from "plansafe"
import config from "../vault.ts"

export const wrapping = { config }

export default Provider.wrap("vault", wrapping)
