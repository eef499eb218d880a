/** The released kubernetes provider 3.1.0 behind plansafe, with one of its types ported. */
import { Provider } from "plansafe"
import { wrapping } from "plansafe/config-schemas/wrappers/kubernetes"
import { configMapV1 } from "../kubernetes/configMapV1.ts"
import { api } from "./client.ts"

export default Provider.wrap("kubernetes", { ...wrapping, resources: [configMapV1(api)] })
