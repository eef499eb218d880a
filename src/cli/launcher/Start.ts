/** All of a built provider that Node compiles at every launch. The rest is text, whose compiled code is cached. */
import { subscribe } from "node:diagnostics_channel"
import { Script } from "node:vm"
import { callChannel } from "../../server/plugin/Channel.ts"
import * as Cache from "./Cache.ts"

/** `text` evaluates to the provider's main function, and `id` is its digest. */
export const start = (id: string, text: string): void => {
  const cache = Cache.open(id, process.env)
  const entry = cache?.read()
  const script = new Script(text, { filename: "provider.js", cachedData: entry?.code })

  if (cache !== undefined) {
    // V8 compiles a function when it first runs, so a launch that serves a new kind of call has more code to keep.
    const kept = script.cachedDataRejected ? undefined : entry
    const calls = new Set(kept?.covers)
    const covered = calls.size
    subscribe(callChannel, (call) => calls.add(call as string))
    process.on("exit", () => {
      if (calls.size === covered) return
      const code = script.createCachedData()
      // In a long run V8 drops the code that it no longer uses, which is the code of the launch.
      if (code.length >= (kept?.code.length ?? 0)) cache.write({ covers: [...calls], code })
    })
  }
  script.runInThisContext()((specifier: string, options?: ImportCallOptions) => import(specifier, options))
}
