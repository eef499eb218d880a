/**
 * Which parts of Bun a packaged provider goes without. The CLI checksums the executable in every command, so its size is
 * time. Bun removes what it can prove to be unused, and Effect's generic code defeats much of that proof.
 */
import * as Esbuild from "esbuild"

type Modules = ReadonlyMap<string, string>

/** A provider that was tested on Node cannot be using these. `bun-jsc` stays, because `node:v8` is made from it. */
const notInNode =
  "cli lint fmt check install repl create upgrade run bundler macros module-graph test inspector profiler image archive sql redis s3 html-rewriter ffi native-addons shell webview http3 password plugin fs-router terminal cron secrets markdown yaml toml json5 jsonc jsonl xml semver color cookie csrf diff mmap open-in-editor bun-info dialogs shadow-realm"

/** Parts that machine code needs only if the program, without its spaces and comments, names them. A match that is no use of one costs only its size. */
const named: Readonly<Record<string, ReadonlyArray<RegExp>>> = {
  interpreter: [
    // Not in a string, and not `instanceof Function` or a method that is borrowed from it.
    /(?<![\w$"'-]|instanceof )(eval|(Async|Generator)*Function)\b(?!\.prototype|\.call\.bind|\])/,
    /\["(eval|Function|constructor)"\]/,
    // Any function's constructor makes functions too: one that is taken from an expression, called, or kept and called later.
    /[)}]\.constructor\b(?![!=]=|\.name)/,
    /(?<!this)\.constructor(\(|\.(call|apply|bind|constructor)\b)/,
    /\b([\w$]+)=[\w$.?]+\.constructor[;,].*\b\1\(/s,
    /(from|\()"(node:)?(vm|module|repl)"/,
    /\bWorker\(/
  ],
  temporal: [/Temporal/]
}

/** By Bun's names for them. */
export const unused = async (modules: Modules, aot: boolean): Promise<ReadonlyArray<string>> => {
  const always = notInNode.split(" ")
  if (!aot) return always
  const compact = (text: string) => Esbuild.transform(text, { minifyWhitespace: true, legalComments: "none" })
  const code = (await Promise.all([...modules.values()].map(compact))).map(({ code }) => code).join("\n")
  const unnamed = Object.entries(named).flatMap(([part, uses]) => (uses.some((use) => use.test(code)) ? [] : [part]))
  return [...always, ...unnamed]
}

/**
 * The same program, with the name under which Effect keeps its current fiber written out. To Bun, `globalThis[name]` may be
 * any API at all, so it would keep them all, and look the name up at each step of a fiber.
 */
export const legible = (modules: Modules): Modules => {
  const [, key] = /^var currentFiberTypeId = (".*");$/m.exec([...modules.values()].join("\n")) ?? []
  if (key === undefined) return modules
  return new Map(
    Array.from(modules, ([name, text]) => [
      name,
      text.replaceAll("globalThis[currentFiberTypeId]", `globalThis[${key}]`)
    ])
  )
}
