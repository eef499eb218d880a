/**
 * The two configuration calls of a wrapper. We resolve the settings. The child is configured only when a call that has
 * passed the gates and the target guard needs it, since it may sign in then, and never while a setting is unknown.
 */
import * as Effect from "effect/Effect"
import { waiversOf } from "../../config/Review.ts"
import type { Runtime } from "../../kinds/runtime/Runtime.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import type * as Waivers from "../../model/rules/Waivers.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as ProviderSettings from "../../provider/ProviderSettings.ts"
import type { Session } from "../../provider/Session.ts"
import * as Calls from "../protocol/Calls.ts"
import { toDiagnostics, toValue } from "../protocol/Convert.ts"
import type * as Messages from "../protocol/Messages.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import * as ChildSettings from "./ChildSettings.ts"
import * as Fit from "./Fit.ts"
import * as Link from "./Link.ts"
import * as Places from "./Places.ts"
import { isError } from "./Validators.ts"

type Said = ReadonlyArray<Messages.Diagnostic>

export interface Configured {
  readonly runtime: Runtime
  /** The settings that the child needs and that are unknown. */
  readonly waitsFor: ReadonlyArray<string>
  /** Configures the child, once. Gives its warnings to the first caller, and rejects with its errors for each. */
  ready(): Promise<Said>
  isReady(): boolean
}

export interface Configuration {
  prepare(request: Uint8Array): Promise<Uint8Array>
  configure(request: Uint8Array): Promise<Uint8Array>
  /** Undefined before Configure. */
  current(): Configured | undefined
  /** From variables and files alone, because the CLI validates in a process that it never configures. */
  waivers(): Promise<Waivers.Listed>
}

export interface Parts {
  readonly provider: Provider
  readonly protocol: Protocol
  readonly link: Link.Link
  session(): Promise<Session>
}

const badWaivers = async (
  { provider, link }: Parts,
  { names, origin }: Waivers.Listed
): Promise<ReadonlyArray<Diagnostic.Diagnostic>> => {
  if (names.length === 0) return []
  const [schema, ours] = [await link.schema(), ProviderSettings.catalog(provider)]
  return names.flatMap((name) => {
    const [type = "", ...path] = name.split(".")
    if (ours.has(name) || path.length === 0) return []
    const kinds = (["resources", "dataSources", "ephemeralResources", "listResources", "actions"] as const).filter(
      (kind) => schema.has(kind, type)
    )
    const [problem, ...others] = (kinds.length > 0 ? kinds : (["resources"] as const)).map((kind) =>
      Fit.unknownName(schema, { kind, type, path })
    )
    if (problem === undefined || others.includes(undefined)) return []
    return Diagnostic.error(
      "ignore_validation names no attribute or rule",
      `ignore_validation from ${origin} names ${Prose.quote(name)}. ${problem}`
    )
  })
}

export const make = (parts: Parts): Configuration => {
  const { provider, protocol, link } = parts
  const { declaration } = provider
  const [Prepare, Configure] = [
    Link.codec(Calls.ValidateProviderConfig, protocol),
    Link.codec(Calls.ConfigureProvider, protocol)
  ]
  let configured: Configured | undefined
  let offline: Promise<Waivers.Listed> | undefined

  const read = async (sent: Messages.DynamicValue | undefined) => {
    const [session, { block, type }] = await Promise.all([
      parts.session(),
      link.schema().then((schema) => schema.provider())
    ])
    const written = Link.decode(type, sent, "configuration")
    session.conceal(Places.secrets(block, written))
    return { session, block, type, written, config: ChildSettings.fromBlock(declaration, written) }
  }

  return {
    // The child's own check of its block comes with its Configure: before that, a setting that it requires may be missing.
    prepare: async (bytes) => {
      const sent = Prepare.request.decode(bytes).config
      const { session, type, config } = await read(sent)
      const { diagnostics } = await Effect.runPromise(session.prepare({ config }))
      return Prepare.reply.encode({ value: sent, diagnostics: toDiagnostics(diagnostics, type) })
    },
    configure: async (bytes) => {
      const request = Configure.request.decode(bytes)
      const { session, block, type, written, config } = await read(request.config)
      const { diagnostics } = await Effect.runPromise(session.configure({ config, cliVersion: request.cliVersion }))
      const runtime = session.runtime()
      if (typeof runtime === "string") return Configure.reply.encode({ diagnostics: toDiagnostics(diagnostics, type) })

      const handed = ChildSettings.toBlock(runtime.resolved, block, written)
      const hand = async (): Promise<Array<Messages.Diagnostic>> => {
        const changes = { config: toValue(type, handed.block) }
        const said: Array<Messages.Diagnostic> = []
        for (const [call, sent] of [
          [Prepare, Prepare.request.encode(changes)],
          [Configure, Configure.inRequest(bytes, changes)]
        ] as const) {
          // The reply goes with a call about an object, in which the path of a setting would point at nothing.
          for (const { summary = "", detail = "", severity } of call.reply.decode(
            await link.child.call(call.path, sent)
          ).diagnostics ?? [])
            said.push({ severity, summary: session.scrub(summary), detail: session.scrub(detail) })
          if (said.some(isError)) throw new Link.Refusal(said)
        }
        return said
      }
      let attempt: ReturnType<typeof hand> | undefined
      configured = {
        runtime,
        waitsFor: handed.waitsFor,
        isReady: () => attempt !== undefined,
        ready: async () => {
          attempt ??= hand()
          return (await attempt).splice(0)
        }
      }
      return Configure.reply.encode({
        diagnostics: toDiagnostics([...diagnostics, ...(await badWaivers(parts, runtime.waivers))], type)
      })
    },
    current: () => configured,
    waivers: () => {
      if (configured) return Promise.resolve(configured.runtime.waivers)
      offline ??= Effect.runPromise(
        Effect.map(ProviderSettings.resolve(provider, ChildSettings.fromBlock(declaration, null)), waiversOf)
      )
      return offline
    }
  }
}
