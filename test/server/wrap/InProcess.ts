/** A wrapper in this process, around a child that is a table of answers. The test plays the CLI. */
import * as Effect from "effect/Effect"
import { Host, type Provider } from "plansafe"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../../src/model/value/Type.ts"
import type { Value } from "../../../src/model/value/Value.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as GrpcService from "../../../src/server/plugin/GrpcService.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"
import * as Configuration from "../../../src/server/wrap/Configuration.ts"
import * as Link from "../../../src/server/wrap/Link.ts"
import * as Router from "../../../src/server/wrap/Router.ts"

type Name = keyof typeof Calls
export type Answers = Partial<Record<Name, object>>
type Texts = Record<string, Value>

const protocol = protocols.find(({ version }) => version === 6) as Protocol
const methodOf = (name: Name) => Method.method<Method.Any>({ ...Calls }[name], protocol)
const typeOf = (texts: Texts) => Type.object(Object.keys(texts).map((name) => [name, Type.string]))

export const encode = (texts: Texts) => ({ msgpack: MsgPack.encode(typeOf(texts), new Map(Object.entries(texts))) })
export const thing = (key: Value) => encode({ key })
export const nothing = { msgpack: Uint8Array.of(0xc0) }

export const summaries = ({
  diagnostics = []
}: {
  diagnostics?: ReadonlyArray<{ summary?: string | undefined }> | undefined
}) => diagnostics.map(({ summary }) => summary)

/** The child has the settings of `block`, and a type `p_thing` of each kind. */
export const start = async (
  provider: Provider.Provider,
  block: Texts,
  env: Record<string, string> = {},
  answers: Answers = {},
  directory = process.cwd()
) => {
  const heard: Array<string> = []
  /** What the child was last configured with. */
  const given: { block?: Texts; env?: Link.Variables } = {}
  const schema = { block: { attributes: [{ name: "key", type: '"string"', optional: true, sensitive: true }] } }
  const types = [{ name: "p_thing", schema }]
  const attributes = Object.keys(block).map((name) => ({ name, type: '"string"', optional: true }))
  const all = {
    GetProviderSchema: {
      provider: { block: { attributes } },
      resources: types,
      dataSources: types,
      ephemeralResources: types,
      actions: [{ name: "p_thing", schema: { schema } }]
    },
    ...answers
  }
  const child = (variables: Link.Variables = {}) => {
    const call = async (path: string, request: Uint8Array) => {
      const name = path.split("/").at(-1) as Name
      heard.push(name)
      if (name === "ConfigureProvider") {
        const { config } = Method.method(Calls.ConfigureProvider, protocol).request.decode(request)
        given.block = Object.fromEntries(
          MsgPack.decode(typeOf(block), config?.msgpack as Uint8Array) as Map<string, Value>
        )
        given.env = { ...env, ...variables }
      }
      if (all[name] instanceof Error) throw all[name]
      return methodOf(name).reply.encode(all[name] ?? {})
    }
    return {
      call,
      stream: async (path: string, request: Uint8Array) => void (await call(path, request)),
      close: async () => {}
    }
  }
  const inShell = Effect.provideService(Host.Environment, env)
  const session = await Effect.runPromise(
    inShell(Effect.provideService(launch(provider), Host.WorkingDirectory, directory))
  )
  const { methods } = GrpcService.open(protocol, async () => Effect.succeed(session), { log: () => {} } as never)
  const parts = { provider, protocol, link: Link.make(protocol, child, child), session: async () => session }
  const configuration = Configuration.make(parts)
  const router = Router.make(
    {
      ...parts,
      logging: true,
      configuration: { ...configuration, configure: (bytes) => inShell(configuration.configure(bytes)) }
    },
    (path) => async (request, signal, send) => {
      const method = methods.get(path)
      if (method?.kind === "unary") await send(await method.answer(request, { signal }))
    },
    session.scrub
  )
  const ask = async <N extends Name>(name: N, request: object) => {
    const method = methodOf(name)
    let reply = {}
    await router.route(method.path)?.(method.request.encode(request), new AbortController().signal, async (bytes) => {
      reply = method.reply.decode(bytes)
    })
    return reply as Method.ReplyOf<(typeof Calls)[N]>
  }
  const said = summaries(await ask("ConfigureProvider", { config: encode(block) }))
  if (said.length > 0) throw new Error(said.join("\n"))
  return { ask, heard, given, session }
}
