/** Asks a released provider what it is. This loads most of the library, so a command imports it only for a wrapper. */
import { statSync } from "node:fs"
import { resolve } from "node:path"
import * as ChildProcess from "../server/plugin/ChildProcess.ts"
import * as Calls from "../server/protocol/Calls.ts"
import * as Method from "../server/protocol/Method.ts"
import { type Protocol, protocols } from "../server/protocol/Protocol.ts"
import { orNothing } from "../server/wrap/Child.ts"
import * as ChildSchema from "../server/wrap/ChildSchema.ts"
import { sha256 } from "./Sha256.ts"

export interface Inspected {
  readonly path: string
  readonly protocol: Protocol
  readonly sha256: string
  readonly schema: ChildSchema.ChildSchema
  /** The version of each identity schema. */
  readonly identities: ReadonlyMap<string, number>
}

/** Launches the child for its schema, and never configures it. Throws an error that is worded for the author. */
export const inspect = async (given: string): Promise<Inspected> => {
  const path = resolve(given)
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new Error(
      `There is no file ${given}. --wrapped takes the executable of a released provider, such as terraform-provider-random_v3.9.0.`
    )
  const child = ChildProcess.launch({ executable: path, protocols, env: { PATH: process.env.PATH }, log: () => {} })
  try {
    const protocol = await child.protocol()
    const [Schema, Identities] = [
      Method.method(Calls.GetProviderSchema, protocol),
      Method.method(Calls.GetResourceIdentitySchemas, protocol)
    ]
    const schema = ChildSchema.make(protocol, await child.call(Schema.path, new Uint8Array()))
    const { schemas = [] } = Identities.reply.decode(await orNothing(child.call(Identities.path, new Uint8Array())))
    const identities = new Map(schemas.map(({ name = "", schema }) => [name, schema?.version ?? 0]))
    return { path, protocol, schema, identities, sha256: await sha256(path) }
  } catch (error) {
    throw new Error(`${given} does not run as a provider on this machine. ${(error as Error).message}`)
  } finally {
    await child.close()
  }
}
