/** Every TypeScript block of the manual compiles and runs, and every relative link leads somewhere. */
import { spawnSync } from "node:child_process"
import { once } from "node:events"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { dirname, join } from "node:path"
import { buildSync } from "esbuild"
import { afterAll, beforeAll, expect, test } from "vitest"
import { blocksOf, fence, projectOf, read } from "./docs/Blocks.ts"
import { root } from "./support/Build.ts"
import { tsc } from "./support/Compiler.ts"

const inside = (folder: string) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`)
const pages = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  ...inside("docs"),
  ...inside("docs/contributing"),
  ...inside("examples").map((folder) => `${folder}/README.md`)
].filter((page) => page.endsWith(".md") && existsSync(join(root, page)))

const filesOf = (page: string, text: string) =>
  blocksOf(text).map(({ file, code }) => ({ file: `${page}/${file}`, code }))

/** On loopback, but not started by a block. */
const foreign = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1")
await once(foreign, "listening")
afterAll(() => void foreign.close())
const connects = `import { connect } from "node:net"
connect(${(foreign.address() as AddressInfo).port}, "127.0.0.1")`

/** The port is the block's own, and the host is not. Its `lookup` never answers, so nothing could leave. */
const leaves = `import { once } from "node:events"
import { type AddressInfo, connect, createServer } from "node:net"
const server = createServer().listen(0, "127.0.0.1").unref()
await once(server, "listening")
connect({ host: "service.invalid", port: (server.address() as AddressInfo).port, lookup: () => {} })`

const failsLater = `import { test } from "node:test"
import { setImmediate } from "node:timers/promises"
test("late", () => setImmediate().then(() => Promise.reject(new Error("broken"))))`

const undeclarable = `import * as Schema from "effect/Schema"
import { Attribute, DataSource, Provider } from "plansafe"
const source = DataSource.make("d", { "Not a name": Attribute.optional(Schema.String) }, { read: () => null })
export default Provider.make("p", { dataSources: [source] })`

/** Blocks that go through the same steps as the manual's, to show that each step can fail. */
const faults = [
  ["mistyped", 'export const port: number = "443"', "TS2322"],
  ["throws", 'await Promise.reject(new Error("broken"))', "broken"],
  ["connects", connects, "must not use the network"],
  ["leaves", leaves, "must not use the network"],
  ["fails-a-test", failsLater, "broken"],
  ["imports", 'import "./throws.ts"', "broken"],
  ["undeclarable", undeclarable, "Not a name"]
] as const

const blocks = pages.flatMap((page) => filesOf(page, read(page)))
const all = [
  ...blocks,
  ...faults.flatMap(([name, code]) => filesOf("faults", `\`\`\`ts\n// ${name}.ts\n${code}\n\`\`\`\n`))
]

const runner = `
import { run } from ${JSON.stringify(join(root, "test/docs/Runner.ts"))}
await run([${all.map(({ file }) => `["${file}", () => import("./${file}")]`)}])
// A block may have left a server or a timer running.
setTimeout(() => process.exit(), 1000).unref()
`

/** The part of a TAP report for each block that has a failed test. */
const failedTests = (report: string): ReadonlyArray<string> => {
  const parts = report.split(/^ok \d+ - ran .*$/m)
  expect(parts, report).toHaveLength(all.length + 1)
  return all.flatMap(({ file }, index) => (/^ *not ok/m.test(parts[index] ?? "") ? [`${file}: ${parts[index]}`] : []))
}

let problems: ReadonlyArray<string>
const problemsOf = (file: string) => problems.filter((problem) => problem.startsWith(file))

beforeAll(() => {
  const project = projectOf([...all, { file: "run.js", code: runner }])
  const errors = tsc(project)

  const bundle = { bundle: true, format: "esm", platform: "node", packages: "external" } as const
  buildSync({ ...bundle, absWorkingDir: project, entryPoints: ["run.js"], outfile: "bundle.js" })
  // With no variables, so that a block cannot find the credentials of whoever runs the tests.
  const options = { cwd: project, env: { HOME: project }, encoding: "utf8", timeout: 60_000 } as const
  const { stdout, stderr } = spawnSync(process.execPath, ["--test-reporter=tap", "bundle.js"], options)
  const thrown = join(project, "failures.json")
  expect(existsSync(thrown), stdout + stderr).toBe(true)
  problems = [...errors, ...JSON.parse(readFileSync(thrown, "utf8")), ...failedTests(stdout)]
})

test("every block compiles and runs", () => {
  expect(blocks.length).toBeGreaterThan(0)
  expect(problems.filter((problem) => !problem.startsWith("faults/"))).toEqual([])
})

test.each(faults)("a block is caught: %s", (name, _, reason) => {
  expect(problemsOf(`faults/${name}.ts`).join("\n")).toContain(reason)
})

const anchors = (text: string): ReadonlyArray<string> =>
  [...text.replace(fence, "").matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) =>
    heading
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-")
  )

const deadLinks = (page: string, text: string): ReadonlyArray<string> =>
  [
    ...text
      .replace(fence, "")
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?![a-z]+:)([^)\s]+)[^)]*\)/g)
  ]
    .map(([, link = ""]) => link)
    .filter((link) => {
      const [path, anchor] = decodeURI(link).split("#")
      const target = path ? join(dirname(page), path) : page
      if (!existsSync(join(root, target))) return true
      return anchor !== undefined && target.endsWith(".md") && !anchors(read(target)).includes(anchor)
    })

test.each(pages)("the links of %s lead somewhere", (page) => {
  expect(deadLinks(page, read(page))).toEqual([])
})

test("a link to a missing page or heading is caught", () => {
  const text = "[a](../README.md#plansafe) [b](../README.md#nowhere) [c](nowhere.md) [d](https://example.com)"
  expect(deadLinks("docs/page.md", text)).toEqual(["../README.md#nowhere", "nowhere.md"])
})
