/** The wrapped provider as the rest of this folder sees it: gRPC calls on bytes. `server/plugin/ChildProcess.ts` makes one. */
import * as Data from "effect/Data"
import { codes, Status } from "../protocol/Status.ts"

export interface Child {
  /** Rejects with `Status` if the child answers with one, and with `Crash` if it is gone. */
  call(path: string, request: Uint8Array, cancelled?: AbortSignal): Promise<Uint8Array>
  /** The same for a call with any number of replies. The next is read once `send` has resolved. */
  stream(
    path: string,
    request: Uint8Array,
    cancelled: AbortSignal,
    send: (reply: Uint8Array) => Promise<void>
  ): Promise<void>
  /** Resolves when its process has ended. */
  close(): Promise<void>
}

/** The child could not be started, or has ended. The message is for the operator. */
export class Crash extends Data.TaggedError("Crash")<{ readonly message: string }> {}

/** For a call that an older child may never have heard of. */
export const orNothing = (reply: Promise<Uint8Array>): Promise<Uint8Array> =>
  reply.catch((error) =>
    error instanceof Status && error.code === codes.unimplemented ? new Uint8Array() : Promise.reject(error)
  )
