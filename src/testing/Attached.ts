/**
 * Serves a provider from the test's own process. Given `TF_REATTACH_PROVIDERS`, the CLI connects to it in place of
 * launching an executable, so nothing has to be built and the test can see the provider's memory.
 */

import type * as Effect from "effect/Effect"
import type { Session } from "../provider/Session.ts"
import * as Grpc from "../server/plugin/Grpc.ts"
import * as GrpcService from "../server/plugin/GrpcService.ts"
import * as Listener from "../server/plugin/Listener.ts"
import type { Output } from "../server/plugin/Output.ts"
import { type Protocol, protocols } from "../server/protocol/Protocol.ts"

/** Runs `use` with the value for TF_REATTACH_PROVIDERS. The socket has no TLS, and its folder is private. */
export const during = async <A>(
  source: string,
  launch: Effect.Effect<Session>,
  use: (reattach: string) => Promise<A>
): Promise<A> => {
  const protocol = protocols[0] as Protocol
  const output: Output = {
    announce: async () => {},
    log: (level, message) => console.error(`[${level}] ${output.scrub(message)}`),
    flush: async () => {},
    scrub: (text) => text
  }
  const service = GrpcService.open(protocol, async () => launch, output)
  const server = Grpc.make(service.methods, undefined)
  const listener = await Listener.open()
  listener.accept(server.take)
  try {
    const address = { Network: listener.network, String: listener.address }
    const plugin = { Protocol: "grpc", ProtocolVersion: protocol.version, Pid: process.pid, Test: true, Addr: address }
    return await use(JSON.stringify({ [source]: plugin }))
  } finally {
    listener.close()
    await Promise.all([service.stop(), server.drain()])
    await service.close()
  }
}
