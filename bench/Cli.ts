/** Root modules in which Terraform runs one provider, installed from a mirror and signed in to an emulator. */
import assert from "node:assert/strict"
import { readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { namespace, Workspace } from "../src/testing/Workspace.ts"
import * as Emulator from "../test/support/graph/Emulator.ts"
import * as Released from "../test/support/graph/Released.ts"
import { type Cost, time } from "./Measure.ts"
import type { Program, Programs } from "./Programs.ts"
import * as Usage from "./Usage.ts"

export interface Runs<Result> {
  readonly label: string
  /** For its files and its state. */
  readonly workspace: Workspace
  /** Runs a command, which must print `expected` and exit with `code`, 0 by default. */
  run(args: ReadonlyArray<string>, expected: string, code?: number): Result
}

/** Gives the time of the whole command, in milliseconds. */
export type Module = Runs<Promise<number>>

/** Gives the provider's own processor time over all its launches, and the peak of the largest. */
export type Metered = Runs<Promise<Cost>>

/** Disposing of it removes its modules. */
export interface Cli extends AsyncDisposable {
  readonly graph: Emulator.Emulator
  module(program: Program, provider: string, text: string): Promise<Module>
  /** A shell stands between the CLI and the provider, so this is no way to time the whole command. */
  metered(program: Program, provider: string, text: string): Promise<Metered>
  released(text: string): Promise<Module>
  /** With no provider but the one that is built into the CLI. */
  floor(text: string): Promise<Module>
  /** Disposes of it along with the modules. */
  use<A extends AsyncDisposable>(resource: A): A
}

export const groups = (count: number): string => `resource "azuread_group" "one" {
  count            = ${count}
  display_name     = "group-\${count.index}"
  security_enabled = true
}`

export const pets = (count: number): string => `resource "random_pet" "one" {
  count  = ${count}
  prefix = "pet-\${count.index}"
}`

export const applications = (count: number): string => `resource "azuread_application" "one" {
  count        = ${count}
  display_name = "application-\${count.index}"
}`

export const data = (count: number): string => `resource "terraform_data" "one" {
  count = ${count}
  input = "data-\${count.index}"
}`

export const planNew = <A>(module: Runs<A>, count: number): A =>
  module.run(["plan"], `Plan: ${count} to add, 0 to change, 0 to destroy.`)

const toModule = (workspace: Workspace, program: Pick<Program, "label" | "env">, text: string): Module => {
  workspace.write(text)
  return {
    label: program.label,
    workspace,
    run: (args, expected, wanted = 0) => {
      const env = program.env()
      return time(async () => {
        const { code, output } = await workspace.run([...args, "-no-color"], { env })
        if (code !== wanted || !output.includes(expected)) assert.fail(`${program.label}: ${output.slice(-2000)}`)
      })
    }
  }
}

/** A workspace's mirror has only the executable. The CLI checksums all that a release holds, in every command. */
const installBeside = async (workspace: Workspace, provider: string, files: ReadonlyArray<string>): Promise<void> => {
  if (files.length === 0) return
  const version = join(workspace.directory, ".terraform/providers", namespace, provider, "0.0.1")
  const folder = realpathSync(join(version, readdirSync(version)[0] ?? ""))
  for (const file of files) symlinkSync(file, join(folder, basename(file)))
  for (const name of [".terraform", ".terraform.lock.hcl"]) rmSync(join(workspace.directory, name), { recursive: true })
  const { code, output } = await workspace.run(["init", "-no-color"])
  assert.equal(code, 0, output)
}

export const open = async ({ terraform, azuread }: Programs): Promise<Cli> => {
  const graph = await Emulator.start({ https: true })
  const opened: Array<AsyncDisposable> = [graph]
  const use: Cli["use"] = (resource) => {
    opened.push(resource)
    return resource
  }
  const module: Cli["module"] = async (program, provider, text) => {
    const providers = { [provider]: program.executable }
    const workspace = use(await Workspace.make({ cli: terraform, providers, env: graph.env, install: "mirror" }))
    await installBeside(workspace, provider, program.beside)
    return toModule(workspace, program, text)
  }
  return {
    graph,
    use,
    module,
    metered: async (program, provider, text) => {
      const meter = use(Usage.meter(program.executable))
      const inner = await module({ ...program, executable: meter.executable, beside: [] }, provider, text)
      return { ...inner, run: (...command) => meter.during(() => inner.run(...command)) }
    },
    released: async (text) => {
      const { workspace } = use(await Released.start(terraform, dirname(azuread.executable), graph, "mirror"))
      return toModule(workspace, azuread, text)
    },
    floor: async (text) => {
      const workspace = use(await Workspace.make({ cli: terraform, providers: {} }))
      return toModule(workspace, { label: "terraform_data", env: () => ({}) }, text)
    },
    [Symbol.asyncDispose]: async () => {
      for (const one of opened.toReversed()) await one[Symbol.asyncDispose]()
    }
  }
}
