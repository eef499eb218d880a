/** The released kubernetes provider 3.1.0 behind plansafe, with one of its types ported. */
import { Provider } from "plansafe"
import { configMapV1 } from "../kubernetes/configMapV1.ts"
import { api } from "./client.ts"
import { config } from "./config.ts"

export default Provider.wrap("kubernetes", { config, resources: [configMapV1(api)] })
