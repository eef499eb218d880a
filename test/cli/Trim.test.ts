import { expect, test } from "vitest"
import * as Trim from "../../src/cli/bundle/Trim.ts"

const removed = (code: string, aot = true) => Trim.unused(new Map([["main.js", code]]), aot)

test.each([
  'new Function("a", "return a")',
  "Function.apply(null, parts)",
  "var make = context.Function",
  'globalThis["eval"](text)',
  "(0, eval)(text)",
  "new AsyncFunction(text)",
  "globalThis['eval'](text)",
  "export const make = (async function () {}).constructor",
  "export const make = Object.getPrototypeOf(function* () {}).constructor",
  "use((() => 1).constructor)",
  "value.constructor.constructor(text)",
  "noop.constructor(text)",
  "noop['constructor'](text)",
  "const Make = noop.constructor; export const made = new Make(text)",
  'import { Script } from "node:vm"',
  'process.getBuiltinModule("vm")',
  "new threads.Worker(text)"
])("the interpreter stays for %s", async (code) => {
  expect(await removed(code)).not.toContain("interpreter")
})

test.each([
  "/** @param {Function} callback */",
  "error.constructor.name, new this.constructor(), Object.getPrototypeOf(value).constructor === Object",
  "Function.prototype.call.bind(hasOwn)",
  "value instanceof Function && isFunction(value)",
  'tag === "[object AsyncFunction]" || from === "eval"'
])("the interpreter goes in spite of %s, unless the build is bytecode", async (code) => {
  expect(await removed(code)).toContain("interpreter")
  expect(await removed(code, false)).not.toContain("interpreter")
})
