/** Compiled code, kept between launches. This runs before the handshake, so it imports little. */
import { hash } from "node:crypto"
import * as Fs from "node:fs"
import { dirname, isAbsolute, join } from "node:path"

export interface Entry {
  /** What the code was made from, by which a reader can tell that it is out of date. */
  readonly covers: ReadonlyArray<string>
  readonly code: Buffer
}

/** Neither throws: a launch without a cache is only slower. */
export interface Cache {
  read(): Entry | undefined
  write(entry: Entry): void
}

/** How many files the folder keeps, for all providers together. */
export const capacity = 16

const digestLength = 64
const digest = (content: string | Buffer): string => hash("sha256", content)

const attempt = <A>(action: () => A): A | undefined => {
  try {
    return action()
  } catch {
    return undefined
  }
}

const isOwn = ({ uid }: Fs.Stats): boolean => uid === process.getuid?.()

/** What is in the cache gets run, so nobody else may have been able to put it there. */
const isPrivate = (stats: Fs.Stats): boolean => isOwn(stats) && (stats.mode & 0o077) === 0

const read = (path: string): Entry | undefined => {
  if (!isPrivate(Fs.lstatSync(dirname(path)))) return undefined
  const file = Fs.openSync(path, "r")
  try {
    if (!isPrivate(Fs.fstatSync(file))) return undefined
    const bytes = Fs.readFileSync(file)
    const body = bytes.subarray(digestLength)
    // V8 does not check the code for damage, and may crash on it.
    if (bytes.toString("latin1", 0, digestLength) !== digest(body)) return undefined
    const end = body.indexOf("\n")
    return { covers: JSON.parse(body.toString("utf8", 0, end)), code: body.subarray(end + 1) }
  } finally {
    Fs.closeSync(file)
  }
}

const prune = (folder: string): void => {
  const files = Fs.readdirSync(folder).map((name) => join(folder, name))
  const dated = files.map((path) => ({ path, written: Fs.statSync(path).mtimeMs }))
  for (const { path } of dated.sort((a, b) => b.written - a.written).slice(capacity)) Fs.rmSync(path)
}

const homeOf = (env: NodeJS.ProcessEnv): string => env.XDG_CACHE_HOME || env.HOME || ""

const placeOf = (env: NodeJS.ProcessEnv, name: string): string =>
  join(homeOf(env), env.XDG_CACHE_HOME ? "" : ".cache", "plansafe", name)

/** Makes a folder in the user's cache that nobody else can write to. Undefined if there can be none. */
export const privateFolder = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  attempt(() => {
    // Under sudo, HOME may be another user's.
    if (!isAbsolute(homeOf(env)) || !isOwn(Fs.statSync(homeOf(env)))) return undefined
    const folder = placeOf(env, name)
    Fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
    Fs.accessSync(folder, Fs.constants.W_OK)
    return isPrivate(Fs.lstatSync(folder)) ? folder : undefined
  })

const write = (env: NodeJS.ProcessEnv, path: string, { covers, code }: Entry): void => {
  const folder = privateFolder(env, "code")
  if (folder === undefined) return
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(covers)}\n`), code])
  const draft = `${path}.${process.pid}`
  try {
    Fs.writeFileSync(draft, Buffer.concat([Buffer.from(digest(body)), body]), { mode: 0o600 })
    Fs.renameSync(draft, path)
  } finally {
    Fs.rmSync(draft, { force: true })
  }
  prune(folder)
}

/** The cache of the code that `id` names, under this Node and its flags. Undefined if there is to be none. */
export const open = (id: string, env: NodeJS.ProcessEnv): Cache | undefined => {
  if (env.NODE_DISABLE_COMPILE_CACHE || !isAbsolute(homeOf(env))) return undefined
  const key = digest(JSON.stringify([id, process.versions, process.arch, process.execArgv, env.NODE_OPTIONS]))
  const path = join(placeOf(env, "code"), key)
  return {
    read: () => attempt(() => read(path)),
    write: (entry) => attempt(() => write(env, path, entry))
  }
}
