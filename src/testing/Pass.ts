/** One launch of a provider in process, as a CLI would use it for a plan or for an apply. */

import * as Effect from "effect/Effect"
import type { Reply } from "../kinds/runtime/Reply.ts"
import type { Violation } from "../model/contract/Violation.ts"
import type * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import * as MsgPack from "../model/value/msgpack/MsgPack.ts"
import * as Path from "../model/value/Path.ts"
import type { Type } from "../model/value/Type.ts"
import * as Value from "../model/value/Value.ts"
import type * as Kinds from "../provider/Kinds.ts"
import type { Session } from "../provider/Session.ts"
import * as Config from "./Config.ts"
import { referencesOf } from "./ConfigGraph.ts"
import { type Diagnostic, failed, type Setup } from "./Engine.ts"

/** Ends the work on one object. Its diagnostics are already reported. */
class Stopped extends Error {}

/** Every value crosses the wire, so that a test sees what a CLI would. */
export const sent = (type: Type, value: Value.Value): Value.Value => MsgPack.decode(type, MsgPack.encode(type, value))

export const stored = (type: Type, value: Value.Value): Value.Value => ValueJson.parse(ValueJson.encode(type, value))

export class Pass {
  readonly diagnostics: Array<Diagnostic> = []
  /** What references read: the planned or applied value of each object so far. */
  readonly values: Map<string, Value.Value> = new Map()
  readonly #run: Setup
  readonly #session: Session
  readonly #applying: boolean
  readonly #broken = new Set<string>()
  readonly #releases: Array<() => Promise<void>> = []
  #address: string | undefined

  constructor(run: Setup, applying: boolean) {
    this.#run = run
    this.#session = Effect.runSync(run.launch)
    this.#applying = applying
  }

  /** The calls of the type at an address, which is of the kind `key`. */
  calls<K extends Kinds.Key>(key: K, address: string): NonNullable<ReturnType<Kinds.Calls[K]["get"]>> {
    Config.rootOf(this.#run.provider, address)
    return this.#session[key].get(Config.typeOf(address)) as never
  }

  /** What the CLI would send for a part of the configuration. `where` names it in an error. */
  value(shape: Field.Shape, plain: unknown, where: string): Value.Value {
    const fill = (marker: Config.Later | Config.Ref): unknown => {
      if (marker instanceof Config.Later) return this.#applying ? Config.substitute(marker.value, fill) : Value.unknown
      return Plain.untyped(Walk.at(this.values.get(marker.address) ?? null, marker.path))
    }
    return sent(shape.type, Config.toValue(shape, Config.substitute(plain, fill), where))
  }

  /** The configuration of an object. */
  config(address: string, body: Config.Body = this.#run.config.resources?.[address] ?? {}): Value.Value {
    return this.value(Config.rootOf(this.#run.provider, address).shape, body, address)
  }

  /** The `provider_meta` block. */
  get meta(): Value.Value {
    const { provider, config } = this.#run
    return provider.meta && config.providerMeta
      ? this.value(provider.meta.root.shape, config.providerMeta, "providerMeta")
      : null
  }

  /** Reports a reply's diagnostics, and goes on even after an error. They are about the object in hand, or `address`. */
  async hear<A>(reply: Reply<A>, address: string | undefined = this.#address): Promise<Effect.Success<Reply<A>>> {
    const answer = await Effect.runPromise(reply)
    for (const { severity, summary, detail } of answer.diagnostics) {
      const repeat = this.diagnostics.some(
        (one) => one.address === address && one.summary === summary && one.detail === detail
      )
      if (!repeat) this.diagnostics.push({ severity, summary, detail, address })
    }
    return answer
  }

  /** Like `hear`, but an error ends the work on this object. */
  async ask<A>(reply: Reply<A>): Promise<A> {
    const answer = await this.hear(reply)
    if (failed(answer.diagnostics)) this.stop()
    return answer
  }

  stop(): never {
    throw new Stopped()
  }

  /** An error of the CLI's own. */
  refuse(summary: string, detail: string): never {
    this.diagnostics.push({ severity: "error", summary, detail, address: this.#address })
    return this.stop()
  }

  check(summary: string, violations: ReadonlyArray<Violation>): void {
    if (violations.length > 0)
      this.refuse(summary, violations.map(({ path, reason }) => `${Path.format(path)} ${reason}.`).join(" "))
  }

  /** Works on one object, unless one that it refers to has failed. */
  async each(address: string | undefined, work: () => Promise<unknown>): Promise<void> {
    this.#address = address
    try {
      if (address && referencesOf(this.#run.config.resources?.[address]).some((other) => this.#broken.has(other)))
        this.stop()
      await work()
    } catch (error) {
      if (!(error instanceof Stopped)) throw error
      if (address) this.#broken.add(address)
    }
  }

  /** Gives whether there has been no error. */
  async configure(block: Config.Body = this.#run.config.provider ?? {}): Promise<boolean> {
    await this.each(undefined, async () => {
      const config = this.value(this.#run.provider.declaration.root.shape, block, "the provider block")
      await this.ask(this.#session.prepare({ config }))
      await this.ask(this.#session.configure({ config }))
    })
    return !failed(this.diagnostics)
  }

  /** `release` runs when the pass closes, before those that were given earlier. */
  onClose(release: () => Promise<void>): void {
    this.#releases.unshift(release)
  }

  /** Closes the ephemeral resources, and then the clients. */
  async close(): Promise<void> {
    for (const release of this.#releases.splice(0)) await release()
    await Effect.runPromise(this.#session.close)
  }

  /** Closes the pass after `work`, and gives its diagnostics. */
  async during(work: () => Promise<unknown>): Promise<ReadonlyArray<Diagnostic>> {
    await work().finally(() => this.close())
    return this.diagnostics
  }
}
