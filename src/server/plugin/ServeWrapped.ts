/** What the executable of a wrapper calls in place of `serve`. Apart from it, so that other providers carry none of this. */
import type { Provider } from "../../provider/Provider.ts"
import * as Loading from "./Loading.ts"
import * as Plugin from "./Plugin.ts"
import type { Wrapper } from "./Wrapper.ts"

/** What `plansafe build` learnt of the child. The CLI waits for our handshake, so it is not asked again first. */
export interface Carried {
  readonly executable: string
  readonly protocol: number
  readonly sha256: string
  /** A file with its answer to GetProviderSchema, which a large provider takes long to give. */
  readonly schema?: string
}

export interface Options {
  readonly version?: string | undefined
  readonly carried: Carried
  /** Where `plansafe dev` waits for a debugger. */
  readonly beforeConfigure?: () => void
}

export const serve = (provider: Loading.Given, { version, carried, beforeConfigure }: Options): void => {
  const load = (): Promise<Provider> => Loading.load(provider)
  const wraps = `wraps ${carried.executable}, sha256 ${carried.sha256}`
  if (Loading.answersByHand(load, version, wraps)) return
  Plugin.runWith(async ({ protocol, output, tls, control }) => {
    // The CLI leaves it out of its log below the level that the operator asked for.
    output.log("info", `This provider ${wraps}`)
    const starter = (await import("./ChildStarter.ts")).make(carried.executable, protocol)
    const wrapped = { starter, schema: carried.schema, version, beforeConfigure }
    // The library loads at the first call, since the CLI launches no other provider until this one has taken its connection.
    let wrapper: Promise<Wrapper> | undefined
    const onFirstCall: PromiseLike<Wrapper> = {
      // biome-ignore lint/suspicious/noThenProperty: the work starts when it is first awaited
      then: (done, failed) => {
        wrapper ??= import("./Wrapper.ts").then(({ open }) => open(load, wrapped, protocol, output))
        return wrapper.then(done, failed)
      }
    }
    const server = (await import("./Grpc.ts")).make(control, tls, onFirstCall)
    return {
      take: server.take,
      drain: async () => {
        await Promise.all([(await wrapper)?.stop(), server.drain()])
        await Promise.all([(await wrapper)?.close(), starter.close()])
      }
    }
  }, carried.protocol)
}
