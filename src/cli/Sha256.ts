import { createHash } from "node:crypto"
import { createReadStream } from "node:fs"

/** The checksum in hex of files, one after another. They are streamed, because an executable may have hundreds of megabytes. */
export const sha256 = async (...paths: ReadonlyArray<string>): Promise<string> => {
  const hash = createHash("sha256")
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk)
  return hash.digest("hex")
}
