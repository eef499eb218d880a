/** Keeps the downloads that packaging needs in the author's cache, and checks each against its known SHA-256 at every use. */
import { existsSync } from "node:fs"
import { mkdir, rename } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"
import { sha256 } from "../Sha256.ts"
import * as Temporary from "../Temporary.ts"

export interface Pinned {
  /** As in "Getting Bun 1.5.0 for linux_amd64". */
  readonly title: string
  /** Its place in the cache. */
  readonly folder: string
  readonly files: ReadonlyArray<string>
  /** Of the files, one after another. */
  readonly sha256: string
  /** Where to get the files by hand. */
  readonly origin: string
  /** Gets them into an empty folder, and gives the folder in there that holds them. */
  download(empty: string): Promise<string>
}

/** Gives the folder that holds the files. Throws an error that is worded for the author. */
export const get = async (pinned: Pinned): Promise<string> => {
  const { title, files, origin } = pinned
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "plansafe", pinned.folder)
  const isRight = async (place: string): Promise<boolean> =>
    (await sha256(...files.map((file) => join(place, file)))) === pinned.sha256
  if (files.every((file) => existsSync(join(folder, file)))) {
    if (await isRight(folder)) return folder
    throw new Error(
      `${folder} does not hold the ${title} that its makers published. Delete it, and run the command again.`
    )
  }
  console.error(`Getting ${title}`)
  try {
    await mkdir(folder, { recursive: true })
    await Temporary.inFolder(async (empty) => {
      const drafts = await pinned.download(empty)
      if (!(await isRight(drafts))) throw new Error("What came is not what its makers published.")
      for (const file of files) await rename(join(drafts, file), join(folder, file))
    }, folder)
    return folder
  } catch (cause) {
    const { stderr, message } = cause as Error & { readonly stderr?: string }
    const advice = `Check the network, or copy ${files.join(", ")} from ${origin} to ${folder}.`
    throw new Error(`Cannot get ${title}. ${advice}\n${stderr?.trim() || message}`, { cause })
  }
}
