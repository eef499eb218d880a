/** Turns the bytes of a whole reply into the `Response` that `fetch` would give. */
import { promisify } from "node:util"
import * as Zlib from "node:zlib"

export interface Head {
  readonly status: number
  readonly statusText: string
  readonly headers: Readonly<Record<string, string | ReadonlyArray<string> | undefined>>
}

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>

/** Some servers leave zlib's header out of what they call deflate. The header's first byte ends in 8. */
const inflate: Decoder = (bytes, options) =>
  promisify(((bytes[0] ?? 0) & 0x0f) === 8 ? Zlib.inflate : Zlib.inflateRaw)(bytes, options)

const decoders = new Map<string, Decoder>([
  ["gzip", promisify(Zlib.gunzip)],
  ["x-gzip", promisify(Zlib.gunzip)],
  ["deflate", inflate],
  ["br", promisify(Zlib.brotliDecompress)]
])

const maxCodings = 5

/** Undoes `Content-Encoding`, unless it lists a coding that we do not know. Rejects past `maxBytes`. */
export const decode = async ({ headers }: Head, bytes: Buffer, maxBytes: number): Promise<Buffer> => {
  const codings = String(headers["content-encoding"]).toLowerCase().split(",").reverse()
  const steps = codings.flatMap((coding) => decoders.get(coding.trim()) ?? [])
  if (bytes.length === 0 || steps.length < codings.length) return bytes
  if (steps.length > maxCodings) throw new Error("Too many codings")
  let decoded = bytes
  for (const step of steps) decoded = await step(decoded, { maxOutputLength: maxBytes })
  return decoded
}

/** The constructor takes no URL, and refuses some status texts that servers send. */
const labelled = (response: Response, url: string, statusText: string): Response =>
  Object.defineProperties(response, {
    url: { value: url },
    statusText: { value: statusText },
    type: { value: "basic" },
    clone: { value: () => labelled(Response.prototype.clone.call(response), url, statusText) }
  })

export const toResponse = (request: { url: URL; method: string }, head: Head, body: Buffer): Response => {
  const { status, statusText } = head
  const headers = Object.entries(head.headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value])
  )
  const empty = request.method === "HEAD" || [204, 205, 304].includes(status)
  const response = new Response(empty ? null : (body as Buffer<ArrayBuffer>), { status, headers })
  return labelled(response, request.url.href.replace(/#.*/, ""), statusText)
}
