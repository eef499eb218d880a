/** Runs a real `terraform` or `tofu` in a temporary folder, with no registry and no settings of the user. */
import { type ChildProcess, spawn } from "node:child_process"
import * as Fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import * as CliOutput from "./CliOutput.ts"

export type Env = Readonly<Record<string, string | undefined>>

export interface Options {
  /** The path of `terraform` or `tofu`, or its name on `PATH`. */
  readonly cli: string
  /** Each provider's executable, by the provider's name. */
  readonly providers: Readonly<Record<string, string>>
  /** The CLI gets `PATH`, a `HOME` inside the workspace and these. Nothing else is inherited. */
  readonly env?: Env
  /** The default, `override`, needs no `init`. `mirror` runs one before the first command, as Terraform 0.13 needs. */
  readonly install?: "override" | "mirror"
}

export interface RunOptions {
  /** Laid over the workspace's variables; `undefined` removes one. */
  readonly env?: Env
}

export interface CommandOptions extends RunOptions {
  readonly args?: ReadonlyArray<string>
}

export interface Running {
  readonly done: Promise<CliOutput.Result>
  /** Sends SIGINT to the CLI and its providers, as Ctrl-C in a terminal does. */
  interrupt(): void
  /** Signals the CLI alone. */
  signal(name: NodeJS.Signals): void
}

export const namespace = "plansafe.test/local"
const version = "0.0.1"

/** A temporary root module in which a real CLI runs the given providers, offline. Disposing of it removes it. */
export class Workspace implements AsyncDisposable {
  /** The root module, which is the working directory of the CLI and its providers. */
  readonly directory: string
  readonly #root: string
  readonly #options: Options
  readonly #running = new Map<ChildProcess, Promise<unknown>>()

  private constructor(root: string, options: Options) {
    this.#root = root
    this.#options = options
    this.directory = join(root, "module")
  }

  static async make(options: Options): Promise<Workspace> {
    const workspace = new Workspace(Fs.realpathSync(Fs.mkdtempSync(join(tmpdir(), "plansafe-workspace-"))), options)
    try {
      await workspace.install(options.providers)
      return workspace
    } catch (error) {
      await workspace[Symbol.asyncDispose]()
      throw error
    }
  }

  /** Writes a file of the root module as it is given. `required_providers` is in a file of its own. */
  write(text: string, file = "main.tf"): void {
    const path = join(this.directory, file)
    Fs.mkdirSync(dirname(path), { recursive: true })
    Fs.writeFileSync(path, text)
  }

  /** Starts the CLI. The result's diagnostics, changes and outputs are filled only if `args` has `-json`. */
  start(args: ReadonlyArray<string>, options: RunOptions = {}): Running {
    const { cli } = this.#options
    const child = spawn(/[\\/]/.test(cli) ? resolve(cli) : cli, args, {
      cwd: this.directory,
      env: {
        PATH: process.env.PATH,
        HOME: join(this.#root, "home"),
        CHECKPOINT_DISABLE: "1",
        TF_CLI_CONFIG_FILE: join(this.#root, "cli.tfrc"),
        ...this.#options.env,
        ...options.env
      },
      stdio: ["ignore", "pipe", "pipe"],
      // A process group of its own, so that a signal can reach the providers too.
      detached: true
    })
    let stdout = ""
    let stderr = ""
    child.stdout.setEncoding("utf8").on("data", (text) => {
      stdout += text
    })
    child.stderr.setEncoding("utf8").on("data", (text) => {
      stderr += text
    })
    const done = new Promise<number | null>((succeed, fail) => {
      child.on("error", (error) => fail(new Error(`Cannot run ${cli}: ${error.message}`)))
      child.on("close", succeed)
    }).then((code) => {
      this.#running.delete(child)
      return CliOutput.result(code, stdout, stderr, args.includes("-json"))
    })
    this.#running.set(child, done)
    return {
      done,
      interrupt: () => {
        const { pid, exitCode, signalCode } = child
        if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGINT")
      },
      signal: (name) => void child.kill(name)
    }
  }

  run(args: ReadonlyArray<string>, options?: RunOptions): Promise<CliOutput.Result> {
    return this.start(args, options).done
  }

  validate(options?: CommandOptions): Promise<CliOutput.Result> {
    return this.#command(["validate"], options)
  }

  plan(options?: CommandOptions): Promise<CliOutput.Result> {
    return this.#command(["plan"], options)
  }

  apply(options?: CommandOptions): Promise<CliOutput.Result> {
    return this.#command(["apply", "-auto-approve"], options)
  }

  destroy(options?: CommandOptions): Promise<CliOutput.Result> {
    return this.#command(["destroy", "-auto-approve"], options)
  }

  /** The objects in the state file, by address. No CLI is launched. */
  state(): Record<string, CliOutput.Instance> {
    const path = join(this.directory, "terraform.tfstate")
    return Fs.existsSync(path) ? CliOutput.instances(Fs.readFileSync(path, "utf8")) : {}
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // The CLI alone: its providers notice, and remove their sockets.
    for (const child of this.#running.keys()) child.kill("SIGKILL")
    await Promise.allSettled(this.#running.values())
    // A provider that has outlived its CLI may be writing its compile cache here.
    await Fs.promises.rm(this.#root, { recursive: true, force: true, maxRetries: 5 })
  }

  #command(command: ReadonlyArray<string>, options: CommandOptions = {}): Promise<CliOutput.Result> {
    return this.run([...command, "-json", ...(options.args ?? [])], options)
  }

  /** Later commands run these executables, in place of those before. */
  async install(providers: Options["providers"]): Promise<void> {
    const mirror = join(this.#root, "mirror")
    Fs.rmSync(mirror, { recursive: true, force: true })
    const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`
    const overrides: Array<string> = []
    const required: Record<string, { source: string }> = {}
    for (const [name, executable] of Object.entries(providers)) {
      const folder = join(mirror, namespace, name, version, platform)
      Fs.mkdirSync(folder, { recursive: true })
      Fs.symlinkSync(Fs.realpathSync(executable), join(folder, `terraform-provider-${name}`))
      overrides.push(`"${namespace}/${name}" = ${JSON.stringify(folder)}`)
      required[name] = { source: `${namespace}/${name}` }
    }
    const needsInit = this.#options.install === "mirror"
    const methods = [
      ...(needsInit ? [] : ["dev_overrides {", ...overrides, "}"]),
      // With a method named, the CLI asks no registry.
      `filesystem_mirror { path = ${JSON.stringify(mirror)} }`
    ]
    Fs.mkdirSync(join(this.#root, "home"), { recursive: true })
    Fs.writeFileSync(join(this.#root, "cli.tfrc"), `provider_installation {\n${methods.join("\n")}\n}\n`)
    this.write(JSON.stringify({ terraform: { required_providers: required } }), "required_providers.tf.json")
    if (!needsInit) return
    const { code, output } = await this.run(["init", "-no-color"])
    if (code !== 0) throw new Error(`init failed:\n${output}`)
  }
}
