import { Provider } from "plansafe"
import { annotate } from "./annotate.ts"
import { api, config } from "./config.ts"
import { configMap } from "./configMap.ts"
import { configMapList } from "./configMapList.ts"
import { configMapV1 } from "./configMapV1.ts"
import { manifestDecode } from "./manifestDecode.ts"
import { tokenRequest } from "./tokenRequest.ts"

export default Provider.make("kubernetes", {
  config,
  resources: [configMap, configMapV1(api)],
  ephemeralResources: [tokenRequest],
  listResources: [configMapList],
  actions: [annotate],
  functions: [manifestDecode]
})
