/** What a harness needs from the thing that plays Terraform's part. */

import type * as Effect from "effect/Effect"
import type { Found } from "../kinds/list/ListCalls.ts"
import type { Value } from "../model/value/Value.ts"
import type { Provider } from "../provider/Provider.ts"
import type { Session } from "../provider/Session.ts"
import type { Body, Config } from "./Config.ts"
import { namespace } from "./Workspace.ts"

/** An error or a warning, as the operator would get it. */
export interface Diagnostic {
  readonly severity: "error" | "warning"
  readonly summary: string
  readonly detail: string
  /** The resource or data source that it is about. */
  readonly address: string | undefined
}

/** What a plan does to one object. */
export type Action = "create" | "update" | "replace" | "delete" | "read" | "import" | "move"

/** A configuration, and the provider to give it to. */
export interface Setup {
  readonly provider: Provider
  readonly config: Config
  /** Starts the provider anew, with the variables and folder of this run. */
  readonly launch: Effect.Effect<Session>
  /** The same variables, for an executable. */
  readonly env?: Config["env"]
}

export interface Run extends Setup {
  readonly destroy: boolean
  readonly refresh: boolean
  /** The addresses given to `-replace`. */
  readonly replace: ReadonlyArray<string>
}

export interface Proposed {
  readonly diagnostics: ReadonlyArray<Diagnostic>
  readonly changes: Readonly<Record<string, Action>>
  readonly planned: ReadonlyMap<string, Value>
  /** The objects that the plan starts from, after its refresh. */
  readonly prior: ReadonlyMap<string, Value>
  /** These take the place of the plan's, since a saved plan holds no variables. */
  apply(launch: Run["launch"], env?: Run["env"]): Promise<ReadonlyArray<Diagnostic>>
}

/** An object as a state file holds it. */
export interface Saved {
  /** Its attributes, parsed but not yet given their types. */
  readonly attributes: Value
  readonly version: number
  readonly private: Uint8Array
  readonly tainted: boolean
  readonly identity?: { readonly value: Value; readonly version: number } | undefined
}

/** One block of a kind that has no state. `address` says which kind and type, and `config` has only the provider block. */
export interface Single extends Setup {
  readonly address: string
  readonly body: Body
}

export interface Query extends Single {
  readonly limit: number
  readonly whole: boolean
}

export type Said<A> = Promise<A & { readonly diagnostics: ReadonlyArray<Diagnostic> }>

/** What neither reads nor changes the state. */
export interface Stateless {
  call(setup: Setup, name: string, given: ReadonlyArray<unknown>): Said<{ readonly result: Value }>
  list(query: Query): Said<{ readonly found: ReadonlyArray<Found> }>
  invoke(single: Single): Said<{ readonly progress: ReadonlyArray<string> }>
}

export interface Engine extends Stateless, AsyncDisposable {
  readonly directory: string
  plan(run: Run): Promise<Proposed>
  state(): ReadonlyMap<string, Saved>
}

/** Where the CLI takes the provider under test to come from. */
export const sourceOf = ({ name }: Provider): string => `${namespace}/${name}`

export const failed = (diagnostics: ReadonlyArray<Pick<Diagnostic, "severity">>): boolean =>
  diagnostics.some(({ severity }) => severity === "error")

/** Without repeats, in the order of first appearance. */
export const distinct = (diagnostics: ReadonlyArray<Diagnostic>): ReadonlyArray<Diagnostic> => [
  ...new Map(diagnostics.map((one) => [JSON.stringify(one), one])).values()
]
