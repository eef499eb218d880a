/** The kinds that have no service, each beside a Go provider that does the same. */
import * as Cli from "../Cli.ts"
import { alternate } from "../Measure.ts"
import { peer, silenced } from "../Programs.ts"
import { compare, figure } from "../Report.ts"
import type { Row } from "../Row.ts"
import { tenfold } from "../Tenfold.ts"
import { kit } from "./Kit.ts"

const size = 1000

/** `text` gives a module that does the work `count` times with the provider, and says so in its output `done`. */
const beside =
  (what: string, name: string, text: (provider: string, count: number) => string): Row =>
  async (programs, rounds) => {
    await using cli = await Cli.open(programs)
    const plan = <A>(module: Cli.Runs<A>, count: number): A => module.run(["plan"], `done = ${count}\n`)
    const ours = await cli.module(kit(programs), "kit", text("kit", size))
    const go = await cli.module(silenced(peer(name)), name, text(name, size))
    const times = await alternate(Math.ceil(rounds / 2), [ours, go], (module) => plan(module, size))
    return [
      compare(`Plan ${figure(size)} ${what}`, ours, go, times),
      ...(await tenfold(what, size, rounds, async (count) => {
        const module = await cli.metered(kit(programs), "kit", text("kit", count))
        return () => plan(module, count)
      }))
    ]
  }

const manifest = `apiVersion: v1\\nkind: ConfigMap\\nmetadata:\\n  name: map-\${index}\\ndata:\\n  one: a\\n  two: b\\n`

/** The module has no resource, so the CLI configures neither provider. */
export const functions: Row = beside(
  "calls of manifest_decode",
  "kubernetes",
  (provider, count) => `output "done" {
  value = length(distinct([for index in range(${count}) : provider::${provider}::manifest_decode("${manifest}").metadata.name]))
}`
)

export const ephemeral: Row = beside(
  "ephemeral random bytes",
  "random",
  (provider, count) => `ephemeral "${provider}_bytes" "one" {
  count  = ${count}
  length = 32
  lifecycle {
    postcondition {
      condition     = length(self.hex) == 64
      error_message = "It has no bytes."
    }
  }
}
output "done" { value = ${count} }`
)
