/** gRPC's messages on an HTTP/2 stream, for the server and for a wrapper's client. */
import type { Http2Stream } from "node:http2"
import * as Limits from "../../model/value/Limits.ts"
import { codes, Status } from "../protocol/Status.ts"

export const contentType = "application/grpc"

/** HTTP/2's default window of 64 KiB would make a large schema wait for a round trip after each piece. */
export const windowBytes: number = 16 << 20

/** Node refuses new calls once a connection holds more than this, by default 10. */
export const sessionMegabytes: number = 1 << 20

/** A message follows a flag for compression, which no plugin uses, and its length. */
const prefix = 5

export const frame = (message: Uint8Array): Buffer => {
  const framed = Buffer.allocUnsafe(prefix + message.length)
  framed.writeUInt8(0)
  framed.writeUInt32BE(message.length, 1)
  framed.set(message, prefix)
  return framed
}

/** Gives `take` each message of a stream. If it returns a promise, the stream is paused until that resolves. */
export const read = (
  stream: Http2Stream,
  take: (message: Uint8Array) => Promise<void> | undefined,
  fail: (status: Status) => void
): void => {
  let chunks: Array<Buffer> = []
  let [held, wanted] = [0, prefix]
  stream.on("data", (chunk: Buffer) => {
    chunks.push(chunk)
    held += chunk.length
    if (held < wanted) return
    let bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks)
    let taken: Promise<void> | undefined
    for (wanted = prefix; bytes.length >= prefix; wanted = prefix) {
      wanted = prefix + bytes.readUInt32BE(1)
      if (bytes[0] !== 0 || wanted > prefix + Limits.messageBytes) {
        stream.removeAllListeners("data")
        return fail(
          new Status(
            codes.resourceExhausted,
            `A message is compressed, or larger than ${Limits.messageBytes >> 20} MiB.`
          )
        )
      }
      if (bytes.length < wanted) break
      taken = take(bytes.subarray(prefix, wanted))
      bytes = bytes.subarray(wanted)
    }
    chunks = bytes.length > 0 ? [bytes] : []
    held = bytes.length
    if (taken === undefined) return
    stream.pause()
    void taken.then(() => stream.resume())
  })
}
