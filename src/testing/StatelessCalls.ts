/** The part of a harness that neither reads nor changes its state: functions, lists, actions and single leases. */

import * as Plain from "../model/schema/Plain.ts"
import * as Kinds from "../provider/Kinds.ts"
import * as Config from "./Config.ts"
import { type Diagnostic, distinct, failed, type Setup, type Single, type Stateless } from "./Engine.ts"
import * as Ephemeral from "./Ephemeral.ts"
import * as Mistakes from "./Mistakes.ts"
import * as Parameters from "./Parameters.ts"
import { Pass } from "./Pass.ts"
import * as Shown from "./Shown.ts"

/** The provider block and the variables of one call. */
export type CallOptions = Pick<Config.Config, "provider" | "env">

/** The arguments of a `list` block beside its `config`. */
export interface ListOptions extends CallOptions {
  /** 100 by default, as in Terraform. */
  readonly limit?: number
  /** False asks only for identities and display names. */
  readonly whole?: boolean
}

/** What the provider said. */
export interface Outcome {
  /** Whether there is no error. */
  readonly ok: boolean
  readonly diagnostics: ReadonlyArray<Diagnostic>
}

/** What a function gave. */
export interface Called extends Outcome {
  /** Null after an error. */
  readonly result: unknown
}

/** What a list gave. */
export interface Listed extends Outcome {
  /** In the provider's order. Empty after an error. */
  readonly found: ReadonlyArray<{
    readonly identity: Config.Body
    readonly displayName: string
    /** Null if `whole` is false. */
    readonly attributes: Config.Body | null
  }>
}

/** What an action did. */
export interface Invoked extends Outcome {
  /** The lines that the operator saw. */
  readonly progress: ReadonlyArray<string>
}

/** An ephemeral resource that is open, unless there is an error. It is renewed only when the test says so. */
export interface Lease extends Outcome, AsyncDisposable {
  /** Null after an error. */
  readonly result: Config.Body | null
  /** When the provider wants the next renewal. */
  readonly renewAt: Date | undefined
  /** Renews now, however far off that is. */
  renew(): Promise<Outcome>
  close(): Promise<Outcome>
}

/** `type` is a full name, such as `acme_site`, and `config` holds the arguments. */
export interface Calls {
  /** Calls a function, on a provider that is not configured. */
  call(name: string, ...args: ReadonlyArray<unknown>): Promise<Called>
  /** Runs a list, as `terraform query` does. */
  list(type: string, config?: Config.Body, options?: ListOptions): Promise<Listed>
  /** Plans and runs an action, as `terraform apply -invoke` does. */
  invoke(type: string, config?: Config.Body, options?: CallOptions): Promise<Invoked>
  /** Opens an ephemeral resource. This is always in process, since no CLI shows the result. */
  openEphemeral(type: string, config?: Config.Body, options?: CallOptions): Promise<Lease>
}

/** The block's address is the harness's own, so it is left out. */
const outcome = (said: ReadonlyArray<Diagnostic>): Outcome => ({
  ok: !failed(said),
  diagnostics: distinct(said.map((one) => ({ ...one, address: undefined })))
})

const lease = async (single: Single, opened: Array<Lease>): Promise<Lease> => {
  const { provider, address, body } = single
  const pass = new Pass(single, false)
  const said = (): Outcome => outcome(pass.diagnostics.splice(0))
  let held: Ephemeral.Held | undefined
  if (await pass.configure()) {
    await pass.each(address, async () => {
      held = await Ephemeral.open(pass, address, pass.config(address, body))
    })
  }
  const close = async (): Promise<Outcome> => {
    held = undefined
    return pass.close().then(said)
  }
  const made: Lease = {
    ...said(),
    result: held ? Shown.body(Config.rootOf(provider, address), held.result) : null,
    get renewAt() {
      return held?.due()
    },
    renew: async () => {
      if (held?.due() === undefined)
        throw new Error(`${Config.typeOf(address)} wants no renewal, so no CLI would ask for one. Check renewAt first.`)
      return held.renew().then(said)
    },
    close,
    [Symbol.asyncDispose]: async () => void (await close())
  }
  opened.push(made)
  return made
}

/** Each lease is added to `opened`, for the harness to close. */
export const make = (engine: Stateless, setUp: (config: Config.Config) => Setup, opened: Array<Lease>): Calls => {
  const single = (
    key: Kinds.Key,
    type: string,
    body: Config.Body,
    { provider = {}, env = {} }: CallOptions
  ): Single => {
    const setup = setUp({ provider, env })
    const { noun, prefix } = Kinds.table[key]
    const definition = setup.provider.types[key].get(type)
    if (!definition)
      throw new Error(`This provider has no ${noun} ${type}. ${Config.advice(setup.provider, key, type)}`)
    Mistakes.refuseMarkers([body, provider], `a call of the ${noun} ${type}`)
    Config.toValue(definition.root.shape, body, `the ${noun} ${type}`)
    return { ...setup, address: `${prefix}${type}.test`, body }
  }
  return {
    call: async (name, ...args) => {
      const setup = setUp({})
      const { returns } = Parameters.signature(setup.provider, name)
      Mistakes.refuseMarkers(args, `a call of the function ${name}`)
      const { diagnostics, result } = await engine.call(setup, name, args)
      return { ...outcome(diagnostics), result: Shown.plain(returns, result) }
    },
    list: async (type, config = {}, { limit = 100, whole = true, ...options } = {}) => {
      if (!Number.isSafeInteger(limit) || limit < 1) throw new Error(`limit is ${limit}. Give a whole number from 1.`)
      const query = { ...single("listResources", type, config, options), limit, whole }
      const root = Config.rootOf(query.provider, `${type}.test`)
      const { diagnostics, found } = await engine.list(query)
      return {
        ...outcome(diagnostics),
        found: (failed(diagnostics) ? [] : found).map(({ identity, displayName, state }) => ({
          identity: Plain.untyped(identity) as Config.Body,
          displayName,
          attributes: whole ? Shown.body(root, state) : null
        }))
      }
    },
    invoke: async (type, config = {}, options = {}) => {
      const { diagnostics, progress } = await engine.invoke(single("actions", type, config, options))
      return { ...outcome(diagnostics), progress }
    },
    openEphemeral: async (type, config = {}, options = {}) =>
      lease(single("ephemeralResources", type, config, options), opened)
  }
}
