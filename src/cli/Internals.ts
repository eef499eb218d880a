/**
 * What a command may do with a loaded provider. This module is bundled together with the provider, because classes and
 * services from the command's own copy of plansafe and Effect would not recognise the provider's.
 */
export { runPromise } from "effect/Effect"
export { launch } from "../provider/Launch.ts"
export { isProvider } from "../provider/Provider.ts"
export { run as explain } from "../server/command/Explain.ts"
export { run as gates } from "../server/command/Gates.ts"
export { problems as misfits } from "../server/wrap/Fit.ts"
export { of as kitTypes } from "../stages/check/KitTypes.ts"
export { make as pages } from "./docs/RegistryPages.ts"
