/** The public API as text: what each entry point exports, and every declaration of ours that those mention. */
import { execFileSync } from "node:child_process"
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { isIdentifier, isSourceFile, type Node } from "typescript/ast"
import { API, type Checker, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync"

const root = fileURLToPath(new URL("../..", import.meta.url))

export const file: string = join(root, "api/report.txt")

/** Each entry point's source, without its extension. */
const entries: ReadonlyArray<readonly [string, string]> = [
  ["plansafe", "src/index"],
  ["plansafe/http", "src/rest/index"],
  ["plansafe/server", "src/server/index"],
  ["plansafe/testing", "src/testing/index"],
  ...readdirSync(join(root, "config-schemas"))
    .filter((name) => name.endsWith(".ts"))
    .sort()
    .map((name) => `config-schemas/${name.slice(0, -3)}`)
    .map((path) => [`plansafe/${path}`, path] as const)
]

export interface Entry {
  readonly name: string
  /** What the declarations export, with a dot after a namespace. */
  readonly declared: ReadonlyArray<string>
  /** What the module exports at run time. */
  readonly values: ReadonlyArray<string>
  readonly text: string
}

const valuesOf = (module: object): ReadonlyArray<string> =>
  Object.entries(module)
    .flatMap(([name, value]) =>
      value?.[Symbol.toStringTag] === "Module" ? valuesOf(value).map((inner) => `${name}.${inner}`) : [name]
    )
    .sort()

const statementOf = (node: Node): Node => (isSourceFile(node.parent) ? node : statementOf(node.parent))

const identifiers = (node: Node, found: Array<Node> = []): Array<Node> => {
  if (isIdentifier(node)) found.push(node)
  node.forEachChild((child) => void identifiers(child, found))
  return found
}

/** Describes one entry point after another. A declaration is printed once, under the first name that reaches it. */
const describer = (checker: Checker, folder: string) => {
  const seen = new Map<Node, string>()
  const target = (symbol: TsSymbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
  const isModule = (symbol: TsSymbol): boolean => (symbol.flags & SymbolFlags.ValueModule) !== 0
  const exported = (module: TsSymbol, prefix = ""): ReadonlyArray<readonly [string, TsSymbol]> =>
    checker
      .getExportsOfModule(module)
      .flatMap((one) =>
        isModule(target(one)) ? exported(target(one), `${one.name}.`) : [[prefix + one.name, target(one)] as const]
      )
      .sort(([a], [b]) => (a < b ? -1 : 1))
  const statements = (symbol: TsSymbol): ReadonlyArray<Node> =>
    (isModule(symbol) ? [] : symbol.declarations)
      .filter(({ path }) => path.toLowerCase().includes(folder.toLowerCase()))
      .flatMap((handle) => handle.resolve() ?? [])
      .map(statementOf)
  // Which module a name comes through is not part of the API.
  const print = (node: Node): string =>
    node
      .getText()
      .replace(/^(export )?(declare )?/, "")
      .replace(/import\("(\.|plansafe)[^"]*"\)\./g, "")
      .replaceAll("\r\n", "\n")
  return (module: TsSymbol) => {
    const names = exported(module)
    const queue: Array<Node> = []
    const take = (node: Node, name: string): string => {
      if (seen.has(node)) return `// ${name} is ${seen.get(node)}`
      seen.set(node, name)
      queue.push(node)
      return `// ${name}\n${print(node)}`
    }
    const own = names.flatMap(([name, symbol]) => statements(symbol).map((node) => take(node, name)))
    const mentioned: Array<string> = []
    for (const node of queue) {
      const reached = checker
        .getSymbolAtLocation(identifiers(node))
        .flatMap((one) => (one ? statements(target(one)) : []))
      for (const next of reached) if (!seen.has(next)) mentioned.push(take(next, "(not exported)"))
    }
    return { declared: names.map(([name]) => name), text: [...own, ...mentioned.sort()].join("\n\n") }
  }
}

export const read = async (): Promise<ReadonlyArray<Entry>> => {
  const out = realpathSync(mkdtempSync(join(tmpdir(), "plansafe-api-")))
  const api = new API({ cwd: out })
  try {
    const emit = ["-p", "tsconfig.build.json", "--noCheck", "--emitDeclarationOnly", "--removeComments"]
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), ...emit, "--outDir", join(out, "dist")]
    execFileSync(process.execPath, tsc, { cwd: root, stdio: "inherit" })
    const declarations = entries.map(([, path]) => join(out, "dist", `${path}.d.ts`))
    const program = api.createProgram(declarations, { noLib: true, types: [] })
    const { checker } = program.getProject()
    const describe = describer(checker, out.replaceAll("\\", "/"))
    const found: Array<Entry> = []
    for (const [index, [name, path]] of entries.entries()) {
      const values = valuesOf(await import(pathToFileURL(join(root, `${path}.ts`)).href))
      found.push({
        name,
        values,
        ...describe(checker.getSymbolOfSourceFile(declarations[index] as string) as TsSymbol)
      })
    }
    return found
  } finally {
    api.close()
    rmSync(out, { recursive: true, force: true })
  }
}

export const format = (found: ReadonlyArray<Entry>): string =>
  [
    "// The public API, written by `npm run api`. Whatever is here is promised to authors.\n",
    ...found.map(({ name, values, text }) => `// ==== ${name}\n\n// At run time:\n${values.join("\n")}\n\n${text}\n`)
  ].join("\n")
