/** Mistakes in a test, as opposed to faults of the provider. They are thrown, in the same words with a CLI and without. */
import { existsSync, statSync } from "node:fs"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import * as ConfigGraph from "./ConfigGraph.ts"
import type { Run } from "./Engine.ts"

/** Throws for a `later` or a `ref` in a place where the CLI takes only constants. */
export const refuseMarkers = (plain: unknown, where: string): void =>
  void Config.substitute(plain, () => {
    throw new Error(`There can be no later or ref in ${where}. Give the value itself.`)
  })

/** The harness does not launch a wrapped provider, so a test of one would pass without having tried it. */
export const refuseWrapper = ({ name, wrapping }: Provider): void => {
  if (wrapping === undefined) return
  throw new Error(
    `${name} is made with Provider.wrap, and the harness does not launch the released provider. To test types of your own, ` +
      "give the same config and types to Provider.make. To test the wrapper, run a CLI with plansafe dev --wrapped."
  )
}

export const refuseExecutable = (executable: string | undefined, cli: string | undefined): void => {
  if (executable === undefined) return
  if (!cli) throw new Error("Only a CLI can run an executable. Set the option cli to terraform or tofu.")
  if (!existsSync(executable) || !statSync(executable).isFile())
    throw new Error(`executable is ${executable}, which is not a file. Give the path of the provider's program.`)
}

const isResource = (address: string): boolean => Config.kindOf(address) === "resources"

const checkMoves = ({ provider, config: { moved = {}, resources = {} } }: Run): void => {
  for (const [from, to] of Object.entries(moved)) {
    if (![from, to].every((address) => isResource(address) && /^[\w-]+\.[\w-]+$/.test(address)))
      throw new Error(`moved has ${from} to ${to}, and only resources move. Write both as TYPE.NAME.`)
    Config.rootOf(provider, to)
    if (Object.hasOwn(resources, from)) throw new Error(`${from} is moved to ${to}, so remove it from resources.`)
    const seen = new Set<string>()
    for (let at: string | undefined = from; at !== undefined; at = moved[at]) {
      if (seen.has(at)) throw new Error(`moved leads from ${at} back to itself. Remove one of its moves.`)
      seen.add(at)
    }
  }
}

const checkIdentities = ({ provider, config }: Run): void => {
  for (const [address, id] of Object.entries(config.import ?? {})) {
    if (typeof id === "string") continue
    const where = `the identity of ${address}`
    Config.rootOf(provider, address)
    const shape = Config.identityShape(provider, address)
    refuseMarkers(id, where)
    Config.toValue(shape, id, where)
  }
}

export const refuse = (run: Run, cli: string | undefined): void => {
  const { provider, config, destroy, replace } = run
  const { resources = {}, providerMeta, executable } = config
  for (const address of replace) {
    if (destroy || !isResource(address) || !Object.hasOwn(resources, address))
      throw new Error(`replace names ${address}, which is not a resource that this plan keeps. Remove it from replace.`)
  }
  for (const address of Object.keys(resources)) {
    if (!isResource(address) && !Config.isData(address) && !Config.isEphemeral(address))
      throw new Error(`${address} cannot be in resources: ${Config.howToUse(address)}.`)
  }
  const managed = ConfigGraph.openedFirst(config).find((address) => !Config.isEphemeral(address))
  if (managed)
    throw new Error(
      `The provider block leads to ${managed}, which needs it. Refer to an ephemeral resource, or use later.`
    )
  checkMoves(run)
  checkIdentities(run)
  if (providerMeta) {
    if (!provider.meta)
      throw new Error("providerMeta is set, but Provider.make has no meta. Declare its arguments there.")
    refuseMarkers(providerMeta, "providerMeta")
    Config.toValue(provider.meta.root.shape, providerMeta, "providerMeta")
  }
  refuseExecutable(executable, cli)
}
