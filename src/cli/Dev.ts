/** `plansafe dev`: a CLI command, run against the provider's sources. */
import * as Fs from "node:fs"
import { basename, join } from "node:path"
import { pathToFileURL } from "node:url"
import * as CliConfig from "./dev/CliConfig.ts"
import * as DummyProvider from "./dev/DummyProvider.ts"
import * as Layers from "./dev/Layers.ts"
import type { Debugging } from "./dev/Served.ts"
import * as SourceAddresses from "./dev/SourceAddresses.ts"
import * as Entry from "./Entry.ts"
import * as Foreground from "./Foreground.ts"
import * as Shell from "./Shell.ts"
import * as Wrapped from "./Wrapped.ts"

export interface Options {
  readonly wrapped?: string
  readonly inspect?: boolean
  readonly inspectPort: number
}

const howToAttach = `The CLI launches the provider several times. Each launch that is configured waits for a debugger:
one for a plan, and one more for its apply. Set a breakpoint or write \`debugger\`, then attach from
chrome://inspect, or from VS Code with { "type": "node", "request": "attach", "restart": true }.`

/** Announces each process that waits for a debugger. Gives a function that ends them, since they answer no signal. */
const watch = ({ folder }: Debugging): (() => void) => {
  Fs.mkdirSync(folder)
  const announced = new Set<string>()
  Fs.watch(folder, (_, pid) =>
    Fs.readFile(join(folder, pid ?? ""), "utf8", (error, url) => {
      if (error || url === "" || announced.has(url)) return
      announced.add(url)
      console.error(`The provider is waiting for a debugger on ${url}`)
    })
  ).unref()
  return () => {
    for (const pid of Fs.readdirSync(folder)) {
      Fs.rmSync(join(folder, pid), { force: true })
      try {
        process.kill(Number(pid), "SIGKILL")
      } catch {
        // The CLI has ended it.
      }
    }
  }
}

export const run = async (entry: string, command: Foreground.Command, options: Options): Promise<void> => {
  // Before the provider's module can change it.
  const env = { ...process.env }
  const folder = Foreground.temporaryFolder("plansafe-dev-")
  const script = await Layers.write(entry, folder)
  const { load, internals } = await import(pathToFileURL(script).href)
  const loaded = await Entry.run(entry, { load, internals: await internals() })
  const { name } = loaded.provider
  const child = await Wrapped.childOf(loaded, options.wrapped)
  const carried = child && { executable: child.path, protocol: child.protocol.version, sha256: child.sha256 }
  const addresses = SourceAddresses.of(name, Foreground.rootOf(command))
  console.error(`Bundling ${entry} as ${addresses.join(" and ")}…`)

  const debugging = options.inspect ? { port: options.inspectPort, folder: join(folder, "waiting") } : undefined
  const main = join(folder, "main.mjs")
  const serve = `(await served()).serve(load, ${JSON.stringify(debugging)}, ${JSON.stringify(carried)})`
  Fs.writeFileSync(main, `import { load, served } from "./${basename(script)}";\n${serve}`)
  const launcher = `#!/bin/sh\nexec ${[process.execPath, "--enable-source-maps", main].map(Shell.quote).join(" ")}\n`
  for (const address of addresses) {
    Fs.writeFileSync(join(folder, `terraform-provider-${SourceAddresses.typeOf(address)}`), launcher, { mode: 0o700 })
    DummyProvider.write(folder, address)
  }

  const config = join(folder, "dev.tfrc")
  const user = { env, isTofu: basename(command[0]).includes("tofu") }
  Fs.writeFileSync(config, CliConfig.make(user, addresses, folder), { mode: 0o600 })

  if (debugging) console.error(howToAttach)
  const release = debugging && watch(debugging)
  process.exitCode = await Foreground.run(command, { ...env, TF_CLI_CONFIG_FILE: config }, release)
}
