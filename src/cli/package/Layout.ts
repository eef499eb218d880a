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
  const alone = { executable: compiled, beside: {}, notices: Bun.notices() }
  if (!Glibc.isFor(platform)) return alone
  const glibc = await Glibc.get(platform)
  if (glibc === undefined) {
    console.error(
      `warning: The zip for ${platform} carries no glibc, so it will not start on Alpine, as in the CLIs' official images. Install micromamba, or package on that platform.`
    )
    return alone
  }
  return {
    executable: Trampoline.make(platform, "provider", glibc.loader),
    beside: { provider: compiled, ...glibc.files },
    notices: [...alone.notices, glibc.notice]
  }
}
