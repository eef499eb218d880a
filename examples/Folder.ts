/** The "service" of the firewall and storage examples: a folder with one JSON file for each object. */
import * as Fs from "node:fs/promises"
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, type Client, failure, Host, ProviderConfig, Source } from "plansafe"

export interface Folder {
  create(kind: string, name: string, object: object): Promise<void>
  /** Null if the folder is there and the object is not. */
  read(kind: string, name: string): Promise<object | null>
  update(kind: string, name: string, object: object): Promise<void>
  delete(kind: string, name: string): Promise<void>
}

/** Leaves no separator, and no capital for a file system to confuse with its small letter. */
const escaped = (name: string): string =>
  name.replace(/[^a-z0-9_.-]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"))

const open = (directory: string): Folder => {
  const file = (kind: string, name: string) => join(directory, `${kind}.${escaped(name)}.json`)
  const text = (object: object) => `${JSON.stringify(object, null, 2)}\n`
  // A folder that is not mounted, or is misspelt, says nothing about the objects in it.
  const orGone = async (error: NodeJS.ErrnoException): Promise<null> => {
    if (error.code !== "ENOENT") throw error
    await Fs.access(directory).catch(() => {
      throw failure("The directory is missing", `There is no folder ${directory}. Restore it, or correct directory.`)
    })
    return null
  }
  const read: Folder["read"] = (kind, name) => Fs.readFile(file(kind, name), "utf8").then(JSON.parse, orGone)
  return {
    read,
    create: async (kind, name, object) => {
      await Fs.mkdir(directory, { recursive: true })
      await Fs.writeFile(file(kind, name), text(object), { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "EEXIST") throw error
        const id = JSON.stringify(name)
        throw failure(`The ${kind} ${id} already exists`, `To manage it here, import it with the id ${id}.`)
      })
    },
    update: async (kind, name, object) => {
      if ((await read(kind, name)) === null)
        throw failure(`The ${kind} ${JSON.stringify(name)} no longer exists`, "Plan again to create it anew.")
      const draft = `${file(kind, name)}.new`
      await Fs.writeFile(draft, text(object))
      await Fs.rename(draft, file(kind, name))
    },
    delete: async (kind, name) => void (await Fs.unlink(file(kind, name)).catch(orGone))
  }
}

/** The settings of the provider with this name, and its client. */
export const connect = (provider: string): { config: ProviderConfig.Any; client: Client<Folder> } => {
  const config = ProviderConfig.make(
    {
      directory: Attribute.required(Schema.NonEmptyString, {
        env: `${provider.toUpperCase()}_DIRECTORY`,
        // Not the usual normal form, which ignores letter case.
        target: (path) => join(path, "."),
        description: "The folder that holds the objects."
      })
    },
    {
      description: `An example ${provider} service, whose objects are JSON files in a folder.`,
      sources: [Source.dotenv(), Source.files(provider)]
    }
  )
  const client = config.client(["directory"], ({ directory }) =>
    Effect.gen(function* () {
      return open(resolve(yield* Host.WorkingDirectory, directory))
    })
  )
  return { config, client }
}
