/** The provider's process under `plansafe dev`. Like `Internals.ts`, this is bundled together with the provider. */

import { rmSync, writeFileSync } from "node:fs"
import * as Inspector from "node:inspector"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Thrown from "../../model/diagnostic/Thrown.ts"
import { launch } from "../../provider/Launch.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as Plugin from "../../server/plugin/Plugin.ts"
import * as ServeWrapped from "../../server/plugin/ServeWrapped.ts"
import * as Traced from "./Traced.ts"

export interface Debugging {
  readonly port: number
  /** Holds a file for each process that waits, named by its id, with its URL. The CLI shows neither of our streams. */
  readonly folder: string
}

const waitForDebugger = ({ port, folder }: Debugging): void => {
  // Another configuration of this provider may have the port.
  for (const one of [port, 0]) if (Inspector.url() === undefined) Inspector.open(one, "127.0.0.1")
  // Node would otherwise stay until the debugger leaves.
  process.once("exit", Inspector.close)
  const notice = join(folder, String(process.pid))
  writeFileSync(notice, Inspector.url() ?? "")
  Inspector.waitForDebugger()
  rmSync(notice, { force: true })
}

/** Most launches only give the schema or validate. Those that go on to run handlers are configured first. */
export const serve = (
  load: () => Promise<{ readonly default: Provider }>,
  debugging?: Debugging,
  child?: ServeWrapped.Carried
): void => {
  Thrown.showPlaces(Traced.places)
  if (child) {
    ServeWrapped.serve(load, { carried: child, beforeConfigure: () => debugging && waitForDebugger(debugging) })
    return
  }
  Plugin.run(async () =>
    Effect.map(launch((await load()).default), (session) => ({
      ...session,
      configure: (request) =>
        Effect.suspend(() => {
          if (debugging) waitForDebugger(debugging)
          return session.configure(request)
        })
    }))
  )
}
