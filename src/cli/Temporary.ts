import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"

/** Gives `use` an empty folder, which is removed afterwards. Windows may hold a program's file for a moment after it ends. */
export const inFolder = async <A>(use: (folder: string) => Promise<A>, parent: string = tmpdir()): Promise<A> => {
  const folder = await mkdtemp(join(parent, "plansafe-"))
  try {
    return await use(folder)
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  }
}
