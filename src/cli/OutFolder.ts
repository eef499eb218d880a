/** Writes into the folder that `--out` names. Each throws an error that is worded for the author. */
import { mkdir, rename, rm, writeFile } from "node:fs/promises"
import { dirname, join } from "node:path"

const refusal =
  (path: string) =>
  (error: Error): never => {
    throw new Error(`Cannot write ${path}. Give --out a folder that you can write to. ${error.message}`)
  }

export const make = async (folder: string): Promise<void> =>
  void (await mkdir(folder, { recursive: true }).catch(refusal(folder)))

/** Written aside and renamed, so that nothing reads or launches half of it. The CLI ignores a name with a leading dot. */
export const put = (path: string, content: Uint8Array | string, mode = 0o644): Promise<void> => {
  const draft = join(dirname(path), `.draft-${process.pid}`)
  return writeFile(draft, content, { mode })
    .then(() => rename(draft, path))
    .finally(() => rm(draft, { force: true }))
    .catch(refusal(path))
}
