import * as Fs from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, test } from "vitest"
import * as Cache from "../../src/cli/launcher/Cache.ts"
import { launch, type Name } from "../server/plugin/Launched.ts"
import { built, scratch } from "../support/Build.ts"
import { needs } from "../support/Programs.ts"
import { leave } from "../support/Skip.ts"
import { project } from "./Project.ts"

const source = (word: string): string => `import { Provider, ProviderConfig } from "plansafe"
const beside = await import(new URL("./beside.mjs", import.meta.url).href).catch(() => ({}))
const { filename } = import.meta
const methods = { import(word) { return word } }
const seen = [methods.import("${word}"), "import(x)", /é😀/u.source, beside.word, filename]
export default Provider.make("demo", {
  config: ProviderConfig.make({}, { description: seen.join(" ") }),
  resources: []
})`

const folder = project({ "first.ts": source("first"), "other.ts": source("other") })

/** Launches the provider, checks what it saw, and lets it end. */
const serve = async (
  env: NodeJS.ProcessEnv,
  { word = "first", node = process.execPath, also = "GetProviderSchema" as Name } = {}
) => {
  const executable = await built(join(folder, `${word}.ts`))
  Fs.writeFileSync(join(dirname(executable), "beside.mjs"), `export const word = await "beside"`)
  const { call, child, exited, stderr } = await launch(executable, env, { node, cwd: scratch() })
  const { provider } = await call("GetProviderSchema")
  expect(provider?.block?.description).toBe(`${word} import(x) é😀 beside ${Fs.realpathSync(executable)}`)
  await call(also)
  child.kill()
  expect({ code: await exited, stderr: stderr() }).toEqual({ code: 0, stderr: "" })
}

const place = (home: string): string => join(home, ".cache/plansafe/code")
const files = (home: string): Array<string> => Fs.readdirSync(place(home)).map((name) => join(place(home), name))
const versions = (home: string): Array<bigint> => files(home).map((file) => Fs.statSync(file, { bigint: true }).mtimeNs)

const warmed = async (): Promise<{ HOME: string; file: string }> => {
  const HOME = scratch()
  await serve({ HOME })
  expect(files(HOME)).toHaveLength(1)
  return { HOME, file: files(HOME)[0] ?? "" }
}

describe("a built provider's compile cache", () => {
  test("is private, is accepted by the next launch, and grows only for a new kind of call", async () => {
    const { HOME, file } = await warmed()
    expect([place(HOME), file].map((path) => Fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
    const [before, { size }] = [versions(HOME), Fs.statSync(file)]
    await serve({ HOME })
    expect(versions(HOME)).toEqual(before)
    await serve({ HOME }, { also: "ConfigureProvider" })
    expect(Fs.statSync(file).size).toBeGreaterThan(size)
  })

  test("is not shared with another build of the same length", async () => {
    const { HOME } = await warmed()
    await serve({ HOME }, { word: "other" })
    expect(files(HOME)).toHaveLength(2)
  })

  test.each<[string, (bytes: Buffer) => Buffer]>([
    ["empty", () => Buffer.alloc(0)],
    ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
    ["damaged inside", (bytes) => Buffer.from(bytes).fill(0xff, 5000, 50_000)]
  ])("is made again when it is %s", async (_, damage) => {
    const { HOME, file } = await warmed()
    const damaged = damage(Fs.readFileSync(file))
    Fs.writeFileSync(file, damaged)
    await serve({ HOME })
    expect(Fs.readFileSync(file).equals(damaged)).toBe(false)
  })

  test("is done without when it cannot be written, or is turned off", async () => {
    const [blocked, off] = [project({ ".cache": "a file" }), scratch()]
    await serve({ HOME: blocked })
    await serve({ HOME: join(off, "missing") })
    await serve({ HOME: off, NODE_DISABLE_COMPILE_CACHE: "1" })
    expect([blocked, off].map((home) => Fs.readdirSync(home))).toEqual([[".cache"], []])
  })

  needs(["node-24"], "under another Node", (node) => {
    test("is replaced when it holds the first Node's code, and is then accepted", async () => {
      const { HOME, file } = await warmed()
      const foreign = Fs.readFileSync(file)
      Fs.rmSync(file)
      await serve({ HOME }, { node })
      const [own = ""] = files(HOME)
      Fs.writeFileSync(own, foreign)
      await serve({ HOME }, { node })
      if (own !== file) expect(Fs.readFileSync(own).equals(foreign)).toBe(false)
      const before = versions(HOME)
      await serve({ HOME }, { node })
      expect(versions(HOME)).toEqual(before)
    })
  })
})

describe("the cache's folder", () => {
  const entry = { covers: ["a", "b"], code: Buffer.from("some\ncode") }
  const filled = () => {
    const HOME = scratch()
    const cache = Cache.open("id", { HOME })
    cache?.write(entry)
    expect(cache?.read()).toEqual(entry)
    return { HOME, cache, file: files(HOME)[0] ?? "" }
  }

  test("is in XDG_CACHE_HOME if that is set, and never in the working directory", () => {
    const [HOME, XDG_CACHE_HOME] = [scratch(), scratch()]
    Cache.open("id", { HOME, XDG_CACHE_HOME })?.write(entry)
    expect([HOME, XDG_CACHE_HOME].map((home) => Fs.readdirSync(home))).toEqual([[], ["plansafe"]])
    expect([Cache.open("id", {}), Cache.open("id", { HOME: "." })]).toEqual([undefined, undefined])
  })

  test("is neither read nor written if others can write to it", () => {
    const { HOME, cache, file } = filled()
    Fs.chmodSync(place(HOME), 0o770)
    expect(cache?.read()).toBeUndefined()
    Fs.rmSync(file)
    cache?.write(entry)
    expect(files(HOME)).toEqual([])
  })

  test("gives nothing from a file that others can write to", () => {
    const { cache, file } = filled()
    Fs.chmodSync(file, 0o606)
    expect(cache?.read()).toBeUndefined()
  })

  test("is not used by root in the home of another user", (context) => {
    if (process.getuid?.() !== 0) leave(context, context.task.name, "needs to run as root")
    const { cache, file } = filled()
    Fs.chownSync(file, 1, 1)
    expect(cache?.read()).toBeUndefined()
    const HOME = scratch()
    Fs.chownSync(HOME, 1, 1)
    Cache.open("id", { HOME })?.write(entry)
    expect(Fs.readdirSync(HOME)).toEqual([])
  })

  test("drops the oldest file when it is full", () => {
    const { HOME, cache, file } = filled()
    Fs.utimesSync(file, 0, 0)
    for (let index = 0; index < Cache.capacity; index++) Cache.open(`id ${index}`, { HOME })?.write(entry)
    expect(files(HOME)).toHaveLength(Cache.capacity)
    expect(cache?.read()).toBeUndefined()
  })
})
