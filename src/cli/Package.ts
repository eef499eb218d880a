/** `plansafe package`: a release that carries its own runtime, Bun. */
import type { Misused } from "../server/command/CommandLine.ts"
import { uncarried } from "../server/protocol/NestedAttributes.ts"
import { protocols } from "../server/protocol/Protocol.ts"
import * as Bundle from "./Bundle.ts"
import * as Entry from "./Entry.ts"
import * as Bun from "./package/Bun.ts"
import * as Check from "./package/Check.ts"
import * as Children from "./package/Children.ts"
import * as Dependencies from "./package/Dependencies.ts"
import * as Executable from "./package/Executable.ts"
import * as Header from "./package/Header.ts"
import * as Layout from "./package/Layout.ts"
import * as Licences from "./package/Licences.ts"
import * as ReleaseFiles from "./package/ReleaseFiles.ts"
import * as VersionAndAddress from "./package/VersionAndAddress.ts"

export interface Options {
  readonly out: string
  readonly release?: string
  readonly source?: string
  readonly platform?: ReadonlyArray<string>
  readonly aot?: boolean
  readonly allowUnbundled?: ReadonlyArray<string>
  readonly wrapped?: ReadonlyArray<string>
}

/** The protocols that can carry the provider's schema, so that a registry offers it to no CLI that it would refuse. */
export const protocolsOf = async ({ provider, internals }: Entry.Loaded): Promise<ReadonlyArray<number>> => {
  const session = await internals.runPromise(internals.launch(provider))
  return protocols
    .filter((protocol) => uncarried(session, protocol).length === 0)
    .map(({ version }) => version)
    .sort((a, b) => a - b)
}

const platformsOf = ({ platform = [] }: Options, misused: Misused): ReadonlyArray<string> => {
  const named = platform.flatMap((one) => (one === "all" ? Header.platforms : one))
  const stray = named.find((one) => !Header.platforms.includes(one))
  if (stray) misused(`--platform names ${stray}. Use all, or one of ${Header.platforms.join(", ")}.`)
  return [...new Set(named.length > 0 ? named : [Header.host])]
}

/** Refuses code that cannot work inside an executable. */
const checkDependencies = async (entry: string, source: string, { allowUnbundled = [] }: Options) => {
  const obstacles = Dependencies.obstacles(await Bundle.contents(entry, source), allowUnbundled)
  const text = `An executable holds only its bundle, and these load code from elsewhere:\n${obstacles.map((line) => `- ${line}\n`).join("")}Import it by a constant name, or use another package. If that code never runs, add --allow-unbundled with the package's name.`
  if (obstacles.length > 0) throw new Error(`Cannot package ${entry}. ${text}`)
}

export const run = async (entry: string, options: Options, misused: Misused): Promise<void> => {
  const version = VersionAndAddress.version(entry, options.release, misused)
  const platforms = platformsOf(options, misused)
  // Before the provider is loaded, which a native addon would fail with the bundler's own words.
  await checkDependencies(entry, Bundle.main(version, undefined), options)
  const loaded = await Entry.load(entry)
  const { name } = loaded.provider
  const address = VersionAndAddress.address(name, options.source, misused)
  const children = await Children.of(loaded, options.wrapped ?? [], platforms, misused)
  const release = { name, version, address, protocols: children ? [children.protocol] : await protocolsOf(loaded) }
  const main = (platform: string): string => Bundle.main(version, children?.byPlatform.get(platform)?.carried)

  console.error(`Bundling ${name} ${version}`)
  const packages = await Dependencies.shipped(entry, main(Header.host))
  // A folder that cannot be made fails before the slow part. No file is replaced until every platform has succeeded.
  await ReleaseFiles.prepare(options.out, release)
  const zips = new Map<string, Uint8Array>()
  for (const platform of platforms) {
    const aot = options.aot !== false && platform === Header.host
    console.error(`${platform}: compiling ${aot ? "ahead of time" : "to bytecode"} with Bun ${Bun.version}`)
    const child = children?.byPlatform.get(platform)
    const modules = await Bundle.modules(entry, main(platform))
    const compiled = await Executable.compile(modules, platform, aot)
    const { executable, beside, notices } = await Layout.of(platform, compiled)
    const programs = { ...beside, ...child?.files }
    if (platform === Header.host) await Check.sameSchema(entry, main(platform), executable, programs)
    const wrapped = child?.licence ? [{ title: child.carried.executable, text: child.licence }] : []
    console.error(`${platform}: compressing`)
    const files = {
      ...programs,
      // The LGPL gives whoever gets the executable the right to link the program to a changed JavaScriptCore.
      "provider-modules.zip": ReleaseFiles.archive(Object.fromEntries(modules)),
      ...Licences.files(entry, packages, [...wrapped, ...notices])
    }
    zips.set(platform, ReleaseFiles.zip(release, platform, executable, files))
    if (child && !child.licence)
      console.error(
        `warning: The zip for ${platform} lacks the wrapped provider's licence. Put its LICENSE beside the file that --wrapped names.`
      )
  }

  ReleaseFiles.report(release, await ReleaseFiles.write(options.out, release, zips))
}
