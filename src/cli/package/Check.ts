/** Launches what was packaged for this machine as the CLI would, and compares its schema with that of the sources on Node. */
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import * as ChildProcess from "../../server/plugin/ChildProcess.ts"
import * as Calls from "../../server/protocol/Calls.ts"
import * as Method from "../../server/protocol/Method.ts"
import * as Protobuf from "../../server/protocol/Protobuf.ts"
import { protocols } from "../../server/protocol/Protocol.ts"
import { orNothing } from "../../server/wrap/Child.ts"
import { nameOf } from "../../server/wrap/ChildSchema.ts"
import * as Bundle from "../Bundle.ts"
import * as Temporary from "../Temporary.ts"
import type * as ReleaseFiles from "./ReleaseFiles.ts"

interface Served {
  /** Each top-level field of the replies. A Go child gives its types in another order each time. */
  readonly parts: ReadonlyMap<string, Protobuf.RawField>
  readonly errors: ReadonlyArray<string>
}

const served = async (executable: string, args: ReadonlyArray<string>): Promise<Served> => {
  const launched = ChildProcess.launch({ executable, args, protocols, env: process.env, log: () => {} })
  try {
    const protocol = await launched.protocol()
    const [Schema, Identities] = [
      Method.method(Calls.GetProviderSchema, protocol),
      Method.named(Calls.GetResourceIdentitySchemas, protocol)
    ]
    const replies = [
      await launched.call(Schema.path, new Uint8Array()),
      await orNothing(launched.call(Identities.path, new Uint8Array()))
    ] as const
    const parts = replies
      .flatMap(Protobuf.split)
      .map((field) => [Buffer.from(field.whole).toString("latin1"), field] as const)
    return {
      parts: new Map(parts),
      errors: (Schema.reply.decode(replies[0]).diagnostics ?? []).map(({ summary, detail }) => `${summary}: ${detail}`)
    }
  } finally {
    await launched.close()
  }
}

/** `beside` are the other files of its zip. Throws an error that is worded for the author. */
export const sameSchema = (
  entry: string,
  source: string,
  executable: Uint8Array,
  beside: ReleaseFiles.Files
): Promise<void> =>
  Temporary.inFolder(async (folder) => {
    const [packaged, script] = [join(folder, "packaged.exe"), join(folder, "sources.mjs")]
    const files = {
      ...beside,
      "packaged.exe": executable,
      "sources.mjs": await Bundle.make(entry, source, { standalone: true })
    }
    for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content, { mode: 0o755 })
    const [wanted, found] = await Promise.all([served(process.execPath, [script]), served(packaged, [])]).catch(
      (error: Error) => {
        throw new Error(`The packaged provider does not start, so nothing was written. ${error.message}`)
      }
    )
    const only = (one: Served, other: Served) =>
      [...one.parts].flatMap(([bytes, field]) => (other.parts.has(bytes) ? [] : field))
    const differing = [...only(wanted, found), ...only(found, wanted)]
    if (differing.length === 0 && found.errors.length === 0) return
    const names = new Set(differing.map(({ body }) => /^\w+$/.exec(nameOf(body))?.[0] ?? "the provider block"))
    const why =
      found.errors.join("\n") ||
      `It differs in ${[...names].slice(0, 10).join(", ")}. A declaration must not depend on the runtime, the time or chance.`
    throw new Error(`The packaged provider does not serve the schema of its sources, so nothing was written.\n${why}`)
  })
