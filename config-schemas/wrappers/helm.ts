/** hashicorp/helm behind plansafe. Its target is the API server. */
import { Provider } from "plansafe"
import config from "../helm.ts"

export const wrapping = { config, connection: { allExcept: ["registries", "debug", "burst_limit", "qps"] } }

export default Provider.wrap("helm", wrapping)
