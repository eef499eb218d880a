/** `plansafe explain`: loads a provider from its sources, and runs the `explain` that its executable has. */

import { existsSync } from "node:fs"
import type { Misused } from "../server/command/CommandLine.ts"
import type { Options } from "../server/command/Explain.ts"
import * as StandIn from "../server/command/StandIn.ts"
import * as Entry from "./Entry.ts"

export const run = async (entry: string, options: Options, refuse: Misused): Promise<void> => {
  // After a mistake in --set, ENTRY may be the secret that was meant for it, and a failure to load would quote that.
  StandIn.entries(options, refuse)
  if (entry.includes("=") && !existsSync(entry)) refuse("ENTRY is the provider's module. Put --set before name=value.")
  const { provider, internals } = await Entry.load(entry)
  await internals.explain(provider, options, refuse)
}
