/**
 * Keeps a secret's placeholder, `<redacted>`, from passing for the secret. Each call has a `Watch`, which hears from
 * `Guard` when a secret is turned into text: a slip. Under `strict` that throws. Otherwise it is a warning, and the watch
 * remembers it, so that `Network.fetch` can tell the placeholder from an operator's text that reads the same.
 */
import { AsyncLocalStorage } from "node:async_hooks"
import * as Context from "effect/Context"
import * as Fiber from "effect/Fiber"
import * as Value from "../value/Value.ts"
import * as Diagnostic from "./Diagnostic.ts"
import * as Prose from "./Prose.ts"
import * as Scrubber from "./Scrubber.ts"
import * as WatchedSecrets from "./WatchedSecrets.ts"

/** What a slip throws under `strict`. */
export class SlipError extends TypeError {}

/** The placeholders that were handed out, by the words that name their secrets. */
type Slips = Map<string, string>

/** What the calls of one launch share. */
export interface Launch {
  readonly strict: boolean
  /** What the operator set, once that is resolved. */
  settings: () => ReadonlyArray<Value.Value>
  /** The tokens that clients have signed in with, which are as secret as a sensitive setting. */
  readonly fetched: Scrubber.Store
  /** Of any call, since one call may send what another has queued. */
  readonly slips: Slips
  /** Of settings, whose text a client may keep and put in any request. */
  readonly lasting: Slips
  /** The warnings about settings, which go with the next reply: a client outlives the call that built it. */
  readonly warnings: Map<string, Diagnostic.Diagnostic>
}

export interface Watch {
  readonly launch: Launch
  /** The values in the call's request. */
  readonly objects: ReadonlyArray<Value.Value>
  readonly slips: Slips
  readonly logged: Slips
  warn(warning: Diagnostic.Diagnostic): void
}

export const launch = (strict: boolean): Launch => ({
  strict,
  settings: () => [],
  fetched: Scrubber.store(),
  slips: new Map(),
  lasting: new Map(),
  warnings: new Map()
})

export const watch = (launch: Launch, objects: Watch["objects"], warn: Watch["warn"]): Watch => ({
  launch,
  objects,
  warn,
  slips: new Map(),
  logged: new Map()
})

export const Current: Context.Reference<Watch | undefined> = Context.Reference<Watch | undefined>("plansafe/Watch", {
  defaultValue: () => undefined
})

const storage = new AsyncLocalStorage<Watch | undefined>()

/** The call whose code is running. An Effect has it in its context, and an async function in Node's. */
export const current = (): Watch | undefined => Fiber.getCurrent()?.getRef(Current) ?? storage.getStore()

const cure = "The provider's authors should unwrap it with Redacted.value."

const listener = (watch: Watch, noun: "attribute" | "setting"): WatchedSecrets.Listener => ({
  logged: (path, placeholder) => (current() ?? watch).logged.set(`${noun} ${path}`, placeholder),
  converted: (path, placeholder) => {
    const { launch } = watch
    const name = `${noun} ${path}`
    const detail = `The sensitive ${name} was turned into text, which gives ${placeholder} and not its value. ${cure}`
    if (launch.strict) throw new SlipError(detail)
    launch.slips.set(name, placeholder)
    const warning = Diagnostic.warning("The provider turned a secret into text", detail)
    if (noun === "setting") {
      launch.lasting.set(name, placeholder)
      launch.warnings.set(name, warning)
    } else {
      watch.slips.set(name, placeholder)
      watch.warn(warning)
    }
  }
})

/** Calls an author's function from within a call's Effect, with the secrets in each of `given` guarded. */
export const guarding = <A>(noun: "attribute" | "setting", given: ReadonlyArray<unknown>, run: () => A): A => {
  const watch = current()
  if (watch) for (const values of given) WatchedSecrets.all(values, listener(watch, noun))
  return storage.run(watch, run)
}

const textsIn = (value: Value.Value): ReadonlyArray<string> => {
  const inner = Value.bare(value)
  if (typeof inner === "string") return [inner]
  return [...Value.members(inner)].flatMap(([key, member]) => [String(key), ...textsIn(member)])
}

/**
 * Why a request must not be sent, if it holds a placeholder in any encoding. `request` gives its text. Where a slip and
 * an operator's text cannot be told apart, it takes the side that sends nothing.
 */
export const objection = (watch: Watch, request: () => string): string | undefined => {
  const { launch } = watch
  const suspects = new Map([...watch.logged, ...launch.slips])
  if (suspects.size === 0) return undefined
  const placeholders = [...new Set(suspects.values())]
  const scrub = Scrubber.scrubber(placeholders)
  const holds = (text: string): boolean => scrub(text) !== text
  const text = request()
  if (!holds(text)) return undefined
  const alike = [...watch.objects, ...launch.settings()].flatMap(textsIn).filter(holds)
  const near = new Map([...watch.slips, ...launch.lasting])
  if (alike.length > 0 && near.size === 0) return undefined
  // An operator's text that has more to it than the placeholder is known by the rest.
  const telling = alike.flatMap((one) => one.split(/[\r\n]+/)).filter((line) => !placeholders.includes(line.trim()))
  if (!holds(Scrubber.scrubber(telling.filter(holds))(text))) return undefined
  const names = Prose.list([...(near.size > 0 ? near : suspects).keys()].slice(0, 5), "or")
  return `The request was not sent, because it has ${Prose.list(placeholders, "or")} in place of the sensitive ${names}. ${cure}`
}
