/**
 * Compiles test/types as an author's project would: against the built declarations, with `declaration` on.
 * The text of each expect-error directive must be part of the error on the next line.
 */
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, test } from "vitest"
import { root, scratch } from "./support/Build.ts"
import { tsc } from "./support/Compiler.ts"

const directive = "// @ts-expect-error "
const folder = join(root, "test/types")
const files = readdirSync(folder)
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }))
const cases = files.flatMap(({ name, text }) =>
  text.split(/\r?\n/).flatMap((line, index) => {
    const reason = line.split(directive)[1]
    return reason === undefined ? [] : [{ at: `${name}(${index + 2},`, reason }]
  })
)

let errors: ReadonlyArray<string>

beforeAll(() => {
  const project = scratch()
  const installed = join(project, "node_modules/plansafe")
  mkdirSync(installed, { recursive: true })
  copyFileSync(join(root, "package.json"), join(installed, "package.json"))
  for (const name of ["effect", "@types"])
    symlinkSync(join(root, "node_modules", name), join(project, "node_modules", name), "junction")
  // `npm run check` checks the source.
  const build = ["--noCheck", "--emitDeclarationOnly", "--outDir", join(installed, "dist")]
  expect(tsc(root, "-p", "tsconfig.build.json", ...build)).toEqual([])

  // One copy keeps its directives and must compile. The bare one shows what each of them hides.
  for (const { name, text } of files) writeFileSync(join(project, name), text)
  mkdirSync(join(project, "bare"))
  for (const { name, text } of files) writeFileSync(join(project, "bare", name), text.replaceAll(directive, "// "))
  const compilerOptions = { paths: {}, noEmit: false, declaration: true, emitDeclarationOnly: true, outDir: "out" }
  const tsconfig = {
    extends: join(root, "tsconfig.json"),
    compilerOptions: { ...compilerOptions, skipLibCheck: false },
    include: ["*.ts", "bare"]
  }
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }))
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify(tsconfig))
  errors = tsc(project)
})

test("types are inferred exactly, an author's exports can be declared, and the declarations compile", () => {
  // What lies outside the project is the declarations of other packages.
  const ours = /^(?!bare\/|\.\.\/)/
  expect(errors.filter((error) => ours.test(error))).toEqual([])
})

test.each(cases)("refused for its own reason: $at $reason", ({ at, reason }) => {
  expect(errors.filter((error) => error.startsWith(`bare/${at}`)).join("\n")).toContain(reason)
})
