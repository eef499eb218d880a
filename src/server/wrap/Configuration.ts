/**
 * The two configuration calls of a wrapper. We resolve the settings. The child is configured only when a call that has
 * passed the gates and the target guard needs it, since it may sign in then, and never while a setting is unknown.
 */

import * as Effect from "effect/Effect"
import * as Addresses from "../../config/Addresses.ts"
import { Environment } from "../../config/Host.ts"
import { waiversOf } from "../../config/Review.ts"
import type { Described } from "../../kinds/runtime/Reply.ts"
import type { Runtime } from "../../kinds/runtime/Runtime.ts"
import type * as Waivers from "../../model/rules/Waivers.ts"
import * as Value from "../../model/value/Value.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as ProviderSettings from "../../provider/ProviderSettings.ts"
import type { Session } from "../../provider/Session.ts"
import type { Identify } from "../../provider/Wrapping.ts"
import * as Calls from "../protocol/Calls.ts"
import { fromValue, toDiagnostics, toValue } from "../protocol/Convert.ts"
import type * as Messages from "../protocol/Messages.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import type { ChildSchema } from "./ChildSchema.ts"
import * as ChildSettings from "./ChildSettings.ts"
import * as Link from "./Link.ts"
import * as Places from "./Places.ts"
import * as Validators from "./Validators.ts"

export interface Configured {
  readonly runtime: Runtime
  /** The settings that say where the child's objects live. */
  readonly targets: ReadonlyArray<string>
  /** The settings that the child needs and that are unknown. */
  readonly waitsFor: ReadonlyArray<string>
  /** Configures the child, once. Gives its warnings to the first caller, and fails with its errors for each. */
  readonly ready: Link.Asking<Link.Said>
  /** Whether `ready` has been run, even if it failed. */
  isReady(): boolean
  /** Asks the configured child, once, for the service's own id. Undefined if the declaration has no way to. */
  readonly identify: Link.Asking<string | null> | undefined
}

export interface Configuration {
  prepare(request: Uint8Array): Link.Asking<Uint8Array>
  configure(request: Uint8Array): Link.Asking<Uint8Array>
  /** Undefined before Configure. */
  current(): Configured | undefined
  /** From variables and files alone, because the CLI validates in a process that it never configures. */
  readonly waivers: Effect.Effect<Waivers.Listed>
}

export interface Parts {
  readonly provider: Provider
  readonly protocol: Protocol
  readonly link: Link.Link
  session(): Promise<Session>
}

const readId = Effect.fnUntraced(function* (
  { link, protocol }: Parts,
  schema: ChildSchema,
  { dataSource, attribute }: Identify
) {
  const Read = Link.codec(Calls.ReadDataSource, protocol)
  const { block, type } = schema.of("dataSources", dataSource) as Described
  const request = Read.request.encode({ typeName: dataSource, config: toValue(type, Places.blank(block)) })
  const { value, diagnostics = [] } = Read.reply.decode(yield* link.call(Read.path, request))
  if (diagnostics.some(Link.isError))
    return yield* new Link.Refusal({ said: diagnostics.map((one) => ({ ...one, path: undefined })) })
  const id = Value.get(yield* fromValue(type, value, "result"), attribute)
  return typeof id === "string" && id !== "" ? id : null
})

export const make = (parts: Parts): Configuration => {
  const { provider, protocol, link } = parts
  const { declaration } = provider
  const [Prepare, Configure] = [
    Link.codec(Calls.ValidateProviderConfig, protocol),
    Link.codec(Calls.ConfigureProvider, protocol)
  ]
  let configured: Configured | undefined
  const offline = Effect.runSync(
    Effect.cached(
      Effect.suspend(() =>
        Effect.map(ProviderSettings.resolve(provider, ChildSettings.fromBlock(declaration, null)), waiversOf)
      )
    )
  )

  const read = Effect.fnUntraced(function* (sent: Messages.DynamicValue | undefined) {
    const [session, schema] = yield* Effect.all([Effect.promise(parts.session), link.schema], { concurrency: 2 })
    const { block, type } = schema.provider()
    const written = yield* fromValue(type, sent, "configuration")
    session.conceal(ChildSettings.secrets(block, written))
    return { session, schema, block, type, written, config: ChildSettings.fromBlock(declaration, written) }
  })

  return {
    // The child's own check of its block comes with its Configure: before that, a setting that it requires may be missing.
    prepare: Effect.fnUntraced(function* (bytes) {
      const sent = Prepare.request.decode(bytes).config
      const { session, type, config } = yield* read(sent)
      const { diagnostics } = yield* session.prepare({ config })
      return Prepare.reply.encode({ value: sent, diagnostics: toDiagnostics(diagnostics, type) })
    }),
    configure: Effect.fnUntraced(function* (bytes) {
      const request = Configure.request.decode(bytes)
      const { session, schema, block, type, written, config } = yield* read(request.config)
      const { diagnostics } = yield* session.configure({ config, cliVersion: request.cliVersion })
      const runtime = session.runtime()
      if (typeof runtime === "string") return Configure.reply.encode({ diagnostics: toDiagnostics(diagnostics, type) })

      const targets = Addresses.allTargets(declaration)
      const child = {
        block,
        written,
        targets,
        ...provider.wrapping,
        environment: yield* Environment
      }
      const handed = ChildSettings.hand(runtime.resolved, child)
      let isReady = false
      const hand = Effect.gen(function* () {
        isReady = true
        if (Object.keys(handed.variables).length > 0) yield* link.restart(handed.variables)
        const changes = { config: toValue(type, handed.block) }
        const said: Array<Messages.Diagnostic> = []
        for (const [call, sent] of [
          [Prepare, Prepare.request.encode(changes)],
          [Configure, Configure.inRequest(bytes, changes)]
        ] as const) {
          const { diagnostics = [] } = call.reply.decode(yield* link.call(call.path, sent))
          // The reply goes with a call about an object, in which the path of a setting would point at nothing.
          for (const { summary = "", detail = "", severity } of diagnostics)
            said.push({ severity, summary: session.scrub(summary), detail: session.scrub(detail) })
          if (said.some(Link.isError)) return yield* new Link.Refusal({ said })
        }
        return said
      })
      const handedOver = yield* Effect.cached(hand)
      const ready = Effect.map(handedOver, (said) => said.splice(0))
      const source = provider.wrapping?.identify
      const identify = source && (yield* Effect.cached(Effect.andThen(handedOver, readId(parts, schema, source))))
      configured = { runtime, targets, waitsFor: handed.waitsFor, isReady: () => isReady, ready, identify }
      return Configure.reply.encode({
        diagnostics: toDiagnostics(
          [...diagnostics, ...Validators.strayWaivers(provider, schema, runtime.waivers)],
          type
        )
      })
    }),
    current: () => configured,
    waivers: Effect.suspend(() => (configured ? Effect.succeed(configured.runtime.waivers) : offline))
  }
}
