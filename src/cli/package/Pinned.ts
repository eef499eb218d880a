/** Keeps the downloads that packaging needs in the author's cache, and checks each against its known SHA-256 at every use. */
import { existsSync } from "node:fs"
import { mkdir, rename } from "node:fs/promises"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { sha256 } from "../Sha256.ts"
import * as Temporary from "../Temporary.ts"

export interface Pinned {
  /** As in "Getting Bun 1.5.0 for linux_amd64". */
  readonly title: string
  /** Its path in the cache. */
  readonly file: string
  readonly sha256: string
  /** Where to get it by hand. */
  readonly origin: string
  /** Gets it into an empty folder, and gives its path there. */
  download(folder: string): Promise<string>
}

/** Gives its path. Throws an error that is worded for the author. */
export const get = async ({ title, file, sha256: expected, origin, download }: Pinned): Promise<string> => {
  const path = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "plansafe", file)
  if (existsSync(path)) {
    if ((await sha256(path)) === expected) return path
    throw new Error(`${path} is not the ${title} that its makers published. Delete it, and run the command again.`)
  }
  console.error(`Getting ${title}`)
  try {
    await mkdir(dirname(path), { recursive: true })
    await Temporary.inFolder(async (folder) => {
      const draft = await download(folder)
      if ((await sha256(draft)) !== expected) throw new Error("What came is not the file that its makers published.")
      await rename(draft, path)
    }, dirname(path))
    return path
  } catch (error) {
    const { stderr, cause, message } = error as Error & { readonly stderr?: string; readonly cause?: Error }
    throw new Error(
      `Cannot get ${title}. Check the network, or put ${origin} at ${path}.\n${stderr?.trim() || cause?.message || message}`
    )
  }
}
