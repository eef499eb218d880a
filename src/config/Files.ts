/** Reads the files that hold settings, up to a size limit, says why one cannot be read, and knows whose file it is. */
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync
} from "node:fs"
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { setTimeout } from "node:timers/promises"
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js"
import * as Effect from "effect/Effect"
import * as Host from "./Host.ts"

export const maxBytes: number = 1024 * 1024
/** In milliseconds: between looks at a pipe, for a writer to turn up, and for one to finish. */
const wait = { pause: 10, writer: 1000, end: 60_000 }

/** `problem` follows the file's name. A `sealed` file is meant to be there, but its text is not on this machine. */
export type Content =
  { readonly text: string } | { readonly problem: string; readonly absent: boolean; readonly sealed?: boolean }

/** A file that a source looked for, and what came of it. */
export interface Sought {
  readonly path: string
  readonly state: "read" | "not found" | "ignored" | "unreadable"
}

export interface Files {
  /** The repository's root, or outside a repository, the working directory. */
  readonly root: string
  /** The folders of the user's configuration and of the machine's. */
  readonly shared: { readonly user: string; readonly machine: string }
  /** Whether the operator has asked for the checkout's files to be left out. */
  readonly ignoreLocal: boolean
  /** The absolute form of a path that an operator wrote, which may start with `~/`. */
  locate(path: string): string
  inRepository(path: string): boolean
  /** Whether whoever wrote the branch decides what is at this path: it is relative, or inside `root`. */
  inCheckout(path: string): boolean
  read(path: string): Content
  /** As `read`, but the process carries on while the writer of a pipe takes its time. */
  readPatiently(path: string, signal: AbortSignal): Promise<Content>
}

/** Bytes that could not be decoded read as U+FFFD, which matters only in a value that is used. */
export const undecodable = (text: string): string | undefined =>
  text.includes("\uFFFD") ? "has bytes that are not UTF-8 (save its file as UTF-8)" : undefined

const problems: Readonly<Record<string, string>> = {
  ENOENT: "does not exist",
  ENOTDIR: "does not exist",
  EISDIR: "is a folder",
  EACCES: "cannot be read by this user"
}

const refused = (problem: string): Content => ({ problem, absent: false })

/** Text with NULs would parse as a file with no settings, and its kill switch would be missed. */
const asText = (text: string): Content => {
  if (text.startsWith("\0GITCRYPT\0")) return { problem: "is encrypted by git-crypt", absent: false, sealed: true }
  return text.includes("\0") ? refused("has NUL characters (save it as UTF-8 text)") : { text }
}

/** Undefined if a pipe's writer has nothing to give yet. */
const readSome = (file: number, buffer: Buffer, size: number): number | undefined => {
  try {
    return readSync(file, buffer, size, buffer.length - size, null)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error
    return undefined
  }
}

/** Yields whenever a pipe makes it wait. A size on disk says nothing about a pipe, so the limit is on what is read. */
function* reading(path: string): Generator<void, Content> {
  let file: number | undefined
  try {
    // Without O_NONBLOCK, opening a pipe that has no writer never returns.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    const isPipe = fstatSync(file).isFIFO()
    let buffer = Buffer.allocUnsafe(2048)
    for (let size = 0, waited = 0; size <= maxBytes; ) {
      if (size === buffer.length) buffer = Buffer.concat([buffer], size * 4)
      const count = readSome(file, buffer, size)
      if (count === 0 && (size > 0 || !isPipe)) return asText(legacyHookDecode(buffer.subarray(0, size)))
      if (count === 0 && waited >= wait.writer) return refused("is a pipe that nothing writes to")
      if (waited >= wait.end) return refused("is a pipe whose writer did not finish within a minute")
      if (count) size += count
      else {
        waited += wait.pause
        yield
      }
    }
    return refused("is larger than the limit of 1 MiB")
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException
    if (code === "ENOENT" && lstatSync(path, { throwIfNoEntry: false }))
      return { problem: "is a link to a file that does not exist", absent: true, sealed: true }
    // A folder counts as absent because Python's virtual environments are often called .env.
    const absent = ["ENOENT", "ENOTDIR", "EISDIR"].includes(code)
    return { problem: problems[code] ?? `cannot be read (${code})`, absent }
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

const read = (path: string): Content => {
  for (const steps = reading(path); ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait.pause)) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

const readPatiently = async (path: string, signal: AbortSignal): Promise<Content> => {
  for (const steps = reading(path); ; await setTimeout(wait.pause)) {
    const step = signal.aborted ? steps.return(refused("was not read to its end")) : steps.next()
    if (step.done) return step.value
  }
}

/** One form for all that a file manager, an editor or a typing mistake makes of a name: `.env`, `.env.txt`, `.ENV`. */
export const plainName = (name: string): string =>
  name
    .toLowerCase()
    .trim()
    .replace(/\.txt$/, "")
    .replace(/(\.(json[c5]?|ya?ml))+$/, ".yaml")
    .replace(/^\.(?=.+\.)/, "")

/** The names in a folder, but for those of folders. None if it cannot be listed. */
export const entriesOf = (folder: string): ReadonlyArray<string> => {
  try {
    const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []
    return entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name)
  } catch {
    return []
  }
}

/** The nearest folder that has `.git`, which is a file in a worktree or a submodule. */
const repositoryOf = (folder: string): string | undefined => {
  if (existsSync(join(folder, ".git"))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

/** Where `way` leads from a folder whose own path has no links. */
const follow = (from: string, way: string): string =>
  way.split(sep).reduce(
    (folder, name) => {
      const next = join(folder, name)
      return lstatSync(next).isSymbolicLink() ? follow(folder, readlinkSync(next)) : next
    },
    isAbsolute(way) ? sep : from
  )

/** On Linux, Bun's `realpath` needs /proc, which a bare root lacks. Elsewhere it also corrects letter case. */
const real = (path: string): string => {
  if (!existsSync(path)) return path
  return process.platform === "linux" ? follow(sep, path) : realpathSync.native(path)
}

/** By its own name, or by where its links lead. */
const isInside = (folder: string, path: string): boolean =>
  [relative(folder, path), relative(real(folder), real(path))].some(
    (way) => way.split(sep)[0] !== ".." && !isAbsolute(way)
  )

export const make = (ignoreLocal: boolean): Effect.Effect<Files> =>
  Effect.gen(function* () {
    const directory = resolve(yield* Host.WorkingDirectory)
    const { HOME, XDG_CONFIG_HOME = "" } = yield* Host.Environment
    const home = HOME || (yield* Host.HomeDirectory)
    const expand = (path: string): string => path.replace(/^~(?=[\\/]|$)/, () => home)
    const locate = (path: string): string => resolve(directory, expand(path))
    const root = repositoryOf(directory)
    const user = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : locate("~/.config")
    return {
      root: root ?? directory,
      shared: { user, machine: yield* Host.MachineDirectory },
      ignoreLocal,
      locate,
      inRepository: (path) => root !== undefined && isInside(root, locate(path)),
      inCheckout: (path) => !isAbsolute(expand(path)) || isInside(root ?? directory, locate(path)),
      read: (path) => read(locate(path)),
      readPatiently: (path, signal) => readPatiently(locate(path), signal)
    }
  })
