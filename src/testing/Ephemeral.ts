/** Opens, renews and closes an ephemeral resource in process, as a CLI does. */
import { setTimeout } from "node:timers/promises"
import * as Value from "../model/value/Value.ts"
import { type Pass, sent } from "./Pass.ts"

export interface Held {
  readonly result: Value.Value
  /** When the next renewal is due. */
  due(): Date | undefined
  renew(): Promise<void>
}

/** It stays open until the pass closes. */
export const open = async (pass: Pass, address: string, config: Value.Value): Promise<Held> => {
  const calls = pass.calls("ephemeralResources", address)
  await pass.ask(calls.validate({ config }))
  const opened = await pass.ask(calls.open({ config, deferralAllowed: false }))
  // Like OpenTofu, this reports a failed renewal at once, and closes with the bytes of the last reply.
  let last: Pick<typeof opened, "private" | "renewAt"> = opened
  pass.onClose(async () => void (await pass.hear(calls.close(last), address)))
  return {
    result: sent(calls.type, opened.result),
    due: () => last.renewAt,
    renew: async () => {
      last = await pass.hear(calls.renew(last), address)
    }
  }
}

/** Node runs a timer with a longer delay at once. */
const longestDelay = 2 ** 31 - 1

const renewWhenDue = async (held: Held, signal: AbortSignal): Promise<void> => {
  for (let at = held.due(); at !== undefined; at = held.due()) {
    const delay = Math.min(Math.max(at.getTime() - Date.now(), 0), longestDelay)
    if (!(await setTimeout(delay, true, { signal }).catch(() => false))) return
    await held.renew()
  }
}

/** Gives references its result for the rest of the pass, which is unknown while an argument is. It is opened once. */
export const use = async (pass: Pass, address: string): Promise<void> => {
  if (pass.values.has(address)) return
  const config = pass.config(address)
  if (!Value.isKnown(config)) {
    await pass.ask(pass.calls("ephemeralResources", address).validate({ config }))
    return void pass.values.set(address, Value.unknown)
  }
  const held = await open(pass, address, config)
  pass.values.set(address, held.result)
  // A pass may be over before any timer fires.
  if ((held.due()?.getTime() ?? Infinity) <= Date.now()) await held.renew()
  const ended = new AbortController()
  const renewing = renewWhenDue(held, ended.signal)
  pass.onClose(() => {
    ended.abort()
    return renewing
  })
}
