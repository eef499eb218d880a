/** `plansafe guarded`: which objects in a state have recorded a target. It reads the file alone, and launches nothing. */
import { readFile } from "node:fs/promises"
import { buffer } from "node:stream/consumers"
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js"
import * as Effect from "effect/Effect"
import * as Target from "../guard/Target.ts"
import { printable } from "../model/diagnostic/Prose.ts"
import * as Marks from "../server/wrap/Marks.ts"
import * as CliOutput from "../testing/CliOutput.ts"

export interface Options {
  readonly json?: boolean
}

export interface Row {
  readonly address: string
  /** `unreadable` is a wrapper's record that is damaged, or is from a newer release. */
  readonly status: "guarded" | "unguarded" | "unreadable"
  readonly target: Readonly<Record<string, string>> | null
}

const rowOf = (address: string, instance: CliOutput.Instance): Row => {
  const marks = Effect.runSync(Effect.option(Marks.take(Buffer.from(instance.private))))
  if (marks._tag === "None") return { address, status: "unreadable", target: null }
  const recorded = Object.entries(marks.value[0].target ?? instance.attributes?.[Target.attribute] ?? {})
  const parts = recorded.filter(([, value]) => typeof value === "string" && value !== "")
  return parts.length > 0
    ? { address, status: "guarded", target: Object.fromEntries(parts) }
    : { address, status: "unguarded", target: null }
}

/** No message quotes the text, which holds secrets. */
export const rows = (text: string, origin: string): ReadonlyArray<Row> => {
  let instances: Record<string, CliOutput.Instance> | undefined
  try {
    const { version, resources } = JSON.parse(text)
    const managed = resources.filter(({ mode }: { readonly mode: string }) => mode === "managed")
    if (version === 4) instances = CliOutput.instances(JSON.stringify({ resources: managed }))
  } catch {
    // It is no state, which is said below.
  }
  if (instances) return Object.entries(instances).map(([address, instance]) => rowOf(address, instance))
  throw new Error(`${origin} is not a state, or is an encrypted one. Run: terraform state pull | plansafe guarded -`)
}

export const table = (all: ReadonlyArray<Row>): string => {
  const width = all.reduce((most, { address }) => Math.max(most, address.length), 0)
  const lines = all.map(({ address, status, target }) => {
    const parts = Object.entries(target ?? {}).map(([name, value]) => `${name} = ${value}`)
    return printable(`${address.padEnd(width)}  ${parts.join(", ") || `(${status})`}`)
  })
  const guarded = all.filter(({ status }) => status === "guarded").length
  const advice =
    guarded < all.length ? " A provider with a target records it at the next apply, also with -refresh-only." : ""
  return [...lines, `Guarded: ${guarded} of ${all.length}.${advice}`].join("\n")
}

export const run = async (state: string, { json }: Options): Promise<void> => {
  const bytes = await (state === "-" ? buffer(process.stdin) : readFile(state)).catch(({ code }) => {
    throw new Error(`Cannot read ${state} (${code}). For a backend, run: terraform state pull | plansafe guarded -`)
  })
  // PowerShell saves a redirected state as UTF-16.
  const all = rows(legacyHookDecode(bytes, "utf-8"), state === "-" ? "The input" : state)
  console.log(json ? JSON.stringify({ objects: all }, null, 2) : table(all))
}
