/** A project from `init --from`, through the commands that its workflow runs. */
import { spawnSync } from "node:child_process"
import { readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, test } from "vitest"
import { parse, stringify } from "yaml"
import { project } from "../cli/Project.ts"
import { plansafe, root } from "../support/Build.ts"
import { needs } from "../support/Programs.ts"
import { collection, object, string, widgets } from "./Documents.ts"

const varied = {
  size: { type: "integer", format: "int64", default: 5, minimum: 1 },
  tags: { type: "array", items: { ...string, enum: ["a"], maxLength: 3 }, maxItems: 2 },
  password: { ...string, "x-go-name": "Password" },
  parts: { type: "array", items: object({ any: {}, unit: { ...string, default: "cm" } }), default: [{}] }
}
const beta = widgets({ ...varied, glow: string }, "beta", collection("/gadgets", object({ id: string })))
const folder = project({ "the api/v1.yaml": stringify(widgets(varied)), "the api/beta.yaml": stringify(beta) })
const read = (file: string) => readFileSync(join(folder, file), "utf8")

beforeAll(async () => {
  const args = ["init", ".", "--name", "acme", "--from", "the api/v1.yaml", "--beta", "the api/beta.yaml"]
  expect(await plansafe(args, folder)).toMatchObject({ code: 0, stderr: "" })
  // In place of an install, the project gets the sources of plansafe.
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"))
  const { compilerOptions } = JSON.parse(read("tsconfig.json"))
  const paths = {
    plansafe: [join(root, "src/index.ts")],
    "plansafe/http": [join(root, "src/rest/index.ts")],
    "plansafe/*": [join(root, "src/*/index.ts")]
  }
  const include = ["*.ts", join(root, "src/**/*.d.ts")]
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions: { ...compilerOptions, paths }, include })
  )
})

const run = (script: string) => {
  const command = `plansafe() { tsx "$MAIN" "$@"; }; ${JSON.parse(read("package.json")).scripts[script] ?? script}`
  const env = { PATH: `${join(root, "node_modules/.bin")}:${process.env.PATH}`, MAIN: join(root, "src/cli/main.ts") }
  const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: folder, env, encoding: "utf8" })
  return { status, said: stdout + stderr }
}

needs(["actionlint"], "its workflow", (actionlint) =>
  test("is valid, and runs the check", () => {
    const input = read(".github/workflows/check.yml")
    expect(spawnSync(actionlint, ["-"], { input, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" })
    expect(parse(input).jobs.check.steps).toContainEqual(expect.objectContaining({ run: "npm run stages" }))
  })
)

test("it compiles, its test passes, and a misspelt correction does not compile", () => {
  expect(run("test")).toEqual({ status: 0, said: expect.stringMatching(/pass 1/) })
  const misspelt = "schemas: { Widget: { sise: { omit: true } } }"
  writeFileSync(join(folder, "wrong.ts"), read("corrections.ts").replace("schemas: {}", misspelt))
  expect(run("tsc").said).toMatch(/^wrong\.ts[^\n]*sise[^\n]*\n$/)
})

test("the check notes a graduation, and fails for a withdrawal", () => {
  writeFileSync(join(folder, "the api/v1.yaml"), stringify(widgets({ ...varied, glow: string })))
  expect(run("stages")).toEqual({
    status: 0,
    said: expect.stringMatching(/^Graduated.*\n {2}acme_widget\.glow .*\n\n.* passed/)
  })
  for (const version of ["v1", "beta"])
    writeFileSync(join(folder, `the api/${version}.yaml`), stringify(widgets(varied)))
  expect(run("stages")).toEqual({
    status: 1,
    said: expect.stringMatching(/withdrawn.*acme_gadget.*acme_widget\.glow/s)
  })
})
