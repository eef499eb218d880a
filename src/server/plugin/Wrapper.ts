/** Starts what answers the CLI in a wrapper: our own service, the link to the child, and the router between them. */
import { readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Definition from "../../kinds/runtime/Definition.ts"
import { launch } from "../../provider/Launch.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as Calls from "../protocol/Calls.ts"
import * as Method from "../protocol/Method.ts"
import type { Protocol } from "../protocol/Protocol.ts"
import { codes, Status } from "../protocol/Status.ts"
import * as ChildSettings from "../wrap/ChildSettings.ts"
import * as Configuration from "../wrap/Configuration.ts"
import * as Link from "../wrap/Link.ts"
import * as Router from "../wrap/Router.ts"
import type * as ChildProcess from "./ChildProcess.ts"
import * as ChildStarter from "./ChildStarter.ts"
import type * as Grpc from "./Grpc.ts"
import * as GrpcService from "./GrpcService.ts"
import type { Output } from "./Output.ts"

export interface Wrapped {
  readonly starter: ChildStarter.Starter
  /** The file of the child's schema, if that was saved. */
  readonly schema: string | undefined
  /** Ours. */
  readonly version: string | undefined
  readonly beforeConfigure: (() => void) | undefined
}

export interface Wrapper extends Grpc.Behind {
  /** Tells the running calls to wind up, the child's too. */
  stop(): Promise<void>
  close(): Promise<void>
}

const routeIn = ({ methods }: GrpcService.Service, path: string): Router.Route => {
  const method = methods.get(path) as Grpc.Method
  return async (request, signal, send) =>
    method.kind === "unary" ? send(await method.answer(request, { signal })) : method.answer(request, { signal }, send)
}

/** Our own types, of which a resource that replaces one of the child's keeps to the child's attributes. */
const own = async (provider: Provider, link: Link.Link): Promise<Provider> => {
  if (provider.types.resources.size === 0) return provider
  const schema = await Effect.runPromise(link.schema)
  const resources = new Map(
    Array.from(provider.types.resources, ([type, one]) => [
      type,
      schema.has("resources", type) ? Definition.bare(one) : one
    ])
  )
  return { ...provider, types: { ...provider.types, resources } }
}

const around = (
  provider: Provider,
  { starter, schema, version, beforeConfigure }: Wrapped,
  protocol: Protocol,
  output: Output
): Wrapper => {
  let child: ChildProcess.Launched
  const link = Link.make(
    protocol,
    (variables) => {
      child = starter.start(variables)
      return child
    },
    // A second child, which is never configured, plans while settings are unknown, and no variable may stand in for those.
    () => starter.startSilent(ChildSettings.withValue(ChildSettings.variables(provider.declaration.root), undefined)),
    schema === undefined ? undefined : readFileSync(schema)
  )

  const declared = own(provider, link).catch(() => provider)
  const service = GrpcService.open(protocol, async () => launch(await declared, version), output)
  const parts = { provider, protocol, link, session: service.session }
  const router = Router.make(
    { ...parts, logging: ChildStarter.isLogging(), configuration: Configuration.make(parts) },
    (path) => routeIn(service, path),
    (text) => output.scrub(text)
  )
  return {
    method: (path) => {
      if (beforeConfigure && path === Method.named(Calls.ConfigureProvider, protocol).path) beforeConfigure()
      const route = router.route(path)
      return route && { kind: "stream", answer: (request, { signal }, send) => route(request, signal, send) }
    },
    pass: (headers) => router.beforeUnknownCall().then(() => child.request(headers)),
    stop: async () =>
      void (await Promise.all([
        service.stop(),
        child.call(Method.method(Calls.StopProvider, protocol).path, new Uint8Array()).catch(() => {})
      ])),
    close: async () => void (await Promise.all([service.close(), link.close()]))
  }
}

/** If the provider cannot be loaded, each call says why, as it would for any provider. */
export const open = (
  load: () => Promise<Provider>,
  wrapped: Wrapped,
  protocol: Protocol,
  output: Output
): Promise<Wrapper> =>
  load()
    .then((provider) => around(provider, wrapped, protocol, output))
    .catch((error) => {
      const service = GrpcService.open(protocol, () => Promise.reject(error), output)
      const pass = () => Promise.reject(new Status(codes.unimplemented, "The provider failed to load."))
      return { ...service, method: (path) => service.methods.get(path), pass }
    })
