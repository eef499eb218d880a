/** `--wrapped PATH`: checks the declaration against the child, and names the child's copy beside the wrapper. */
import type * as Bundle from "./Bundle.ts"
import type * as Entry from "./Entry.ts"
import type { Inspected } from "./Inspect.ts"
import type * as ReleaseFiles from "./package/ReleaseFiles.ts"

/** The child's name beside the wrapper. The CLI would take one that starts with `terraform-provider-` for the provider. */
export const fileName = (provider: string, windows: boolean): string => `wrapped-${provider}${windows ? ".exe" : ""}`

/** The child and its checksum, by their names beside the wrapper. */
export const files = ({ executable, sha256 }: Bundle.Child, bytes: Uint8Array): ReleaseFiles.Files => ({
  [executable]: bytes,
  [`${executable}.sha256`]: `${sha256}  ${executable}\n`
})

/** Launches the child for its schema. Throws if the wrapper does not fit it. */
export const fitted = async ({ provider, internals }: Entry.Loaded, path: string): Promise<Inspected> => {
  const child = await (await import("./Inspect.ts")).inspect(path)
  const problems = internals.misfits(provider, child.schema, child.identities)
  if (problems.length > 0)
    throw new Error(`The declaration does not fit ${path}:\n${problems.map((one) => `- ${one}`).join("\n")}`)
  return child
}

/** The child of a loaded provider, or undefined if it wraps none. Throws if the two do not fit, or one comes without the other. */
export const childOf = async (loaded: Entry.Loaded, given: string | undefined): Promise<Inspected | undefined> => {
  const { provider } = loaded
  if (provider.wrapping === undefined && given === undefined) return undefined
  if (provider.wrapping === undefined) throw new Error("--wrapped is for a provider that is made with Provider.wrap.")
  if (given === undefined)
    throw new Error(
      `${provider.name} is made with Provider.wrap. Give the released provider's executable with --wrapped PATH.`
    )
  return fitted(loaded, given)
}
