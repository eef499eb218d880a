/**
 * Keeps a secret's placeholder, `<redacted>`, from passing for the secret. Turning a secret into text throws. Logging one
 * gives the placeholder, and the call's `Watch` remembers that, so that `Network.fetch` sends no such text.
 */
import { AsyncLocalStorage } from "node:async_hooks"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Fiber from "effect/Fiber"
import * as Value from "../value/Value.ts"
import type * as Diagnostic from "./Diagnostic.ts"
import * as Prose from "./Prose.ts"
import * as Scrubber from "./Scrubber.ts"
import * as WatchedSecrets from "./WatchedSecrets.ts"

/** Thrown where a secret is turned into text. */
export class ConversionError extends Data.TaggedError("ConversionError")<{ readonly message: string }> {}

/** A gate that is closed or undecided, as the code that sends requests sees it. */
export interface ClosedGate {
  readonly name: string
  readonly requests: ((request: Request) => boolean) | undefined
  refusal(): Diagnostic.Failure
}

/** What the calls of one launch share. */
export interface Launch {
  /** What the operator set, once that is resolved. */
  settings: () => ReadonlyArray<Value.Value>
  closedGates: ReadonlyArray<ClosedGate>
  /** The tokens that clients have signed in with, which are as secret as a sensitive setting. */
  readonly fetched: Scrubber.Store
}

export interface Watch {
  readonly launch: Launch
  /** The call's name in protocol 6. */
  readonly rpc: string
  /** The values in the call's request. */
  readonly objects: ReadonlyArray<Value.Value>
  /** The placeholders that were made for a log, by the words that name their secrets. */
  readonly logged: Map<string, string>
  warn(warning: Diagnostic.Diagnostic): void
}

export const launch = (): Launch => ({ settings: () => [], closedGates: [], fetched: Scrubber.store() })

export const watch = (launch: Launch, rpc: string, objects: Watch["objects"], warn: Watch["warn"]): Watch => ({
  launch,
  rpc,
  objects,
  warn,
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
    const message = `The sensitive ${noun} ${path} was turned into text, which gives ${placeholder} and not its value. ${cure}`
    throw new ConversionError({ message })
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
 * Why a request must not be sent, if it holds a logged placeholder in any encoding. `request` gives its text. Where the
 * operator wrote the same word, it is taken for theirs.
 */
export const objection = ({ launch, objects, logged }: Watch, request: () => string): string | undefined => {
  if (logged.size === 0) return undefined
  const placeholders = [...new Set(logged.values())]
  const scrub = Scrubber.scrubber(placeholders)
  const holds = (text: string): boolean => scrub(text) !== text
  if (!holds(request()) || [...objects, ...launch.settings()].flatMap(textsIn).some(holds)) return undefined
  const names = Prose.list([...logged.keys()].slice(0, 5), "or")
  return `The request was not sent, because it has ${Prose.list(placeholders, "or")} in place of the sensitive ${names}. ${cure}`
}
