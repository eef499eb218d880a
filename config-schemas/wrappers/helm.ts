/** hashicorp/helm behind plansafe. Its target is the API server. */
import { Provider } from "plansafe"
import config from "../helm.ts"

export const wrapping = { config }

export default Provider.wrap("helm", wrapping)
