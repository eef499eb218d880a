/**
 * Where a provider's declaration meets the plugin's process: `serve` is what a provider's executable calls.
 */
import type { Provider } from "../../provider/Provider.ts"
import * as Loading from "./Loading.ts"
import * as Plugin from "./Plugin.ts"

/**
 * Turns this process into a plugin for the Terraform or OpenTofu that launched it, until that CLI is done with it.
 * Run by hand, it answers `explain`, `gates`, `--help` and `--version`, which shows the `version` given here.
 *
 * Prefer a loader, `serve(() => import("./provider.ts"))`, as `plansafe build` does. The provider's modules then load
 * after the handshake, so nothing that they print can break it, and what they throw reaches the operator as a diagnostic.
 */
export const serve = (
  provider: Provider | (() => Promise<{ readonly default: Provider }>),
  options?: { readonly version?: string | undefined }
): void => {
  const load = (): Promise<Provider> => Loading.load(provider)
  if (Loading.answersByHand(load, options?.version)) return
  Plugin.run(async () => {
    const declared = await load()
    if (declared.wrapping)
      throw new Error("A provider from Provider.wrap needs its child. Build it with --wrapped PATH.")
    return (await import("../../provider/Launch.ts")).launch(declared, options?.version)
  })
}
