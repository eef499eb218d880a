/** The programs in one platform's zip. */
import * as Bun from "./Bun.ts"
import * as Glibc from "./Glibc.ts"
import type * as Licences from "./Licences.ts"
import type * as ReleaseFiles from "./ReleaseFiles.ts"
import * as Trampoline from "./Trampoline.ts"

export interface Layout {
  /** The file that the CLI runs. */
  readonly executable: Uint8Array
  /** What it needs in the same folder. The CLI would take any name that starts with `terraform-provider-` for the provider. */
  readonly beside: ReleaseFiles.Files
  /** Of the software in them, besides the bundle. */
  readonly notices: ReadonlyArray<Licences.Notice>
}

/** A registry takes one zip for each Linux processor, so that zip must start both with and without glibc. */
export const of = async (platform: string, compiled: Uint8Array): Promise<Layout> => {
  if (!Glibc.isFor(platform)) return { executable: compiled, beside: {}, notices: Bun.notices() }
  const { loader, files, notice } = await Glibc.get(platform)
  return {
    executable: Trampoline.make(platform, "provider", loader),
    beside: { provider: compiled, ...files },
    notices: [...Bun.notices(), notice]
  }
}
