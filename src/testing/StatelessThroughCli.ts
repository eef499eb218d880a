/** Calls a function, runs a list and invokes an action through a real CLI, each in a module of its own with no state. */
import * as Walk from "../model/schema/Walk.ts"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import * as Value from "../model/value/Value.ts"
import * as CliCommand from "./CliCommand.ts"
import * as CliFeatures from "./CliFeatures.ts"
import * as Config from "./Config.ts"
import type { Setup, Single, Stateless } from "./Engine.ts"
import * as Hcl from "./Hcl.ts"
import * as Parameters from "./Parameters.ts"
import { Workspace } from "./Workspace.ts"

/** The block with its `config`, after these further arguments. */
const blockOf = ({ provider, address, body }: Single, ...lines: ReadonlyArray<string>): string => {
  const { shape } = Config.rootOf(provider, address)
  const config = shape.fields.size > 0 ? [Hcl.writer().block("config", shape, body)] : []
  return [`${Hcl.header(address)} {`, `provider = ${provider.name}`, ...lines, ...config, "}\n"].join("\n")
}

export const make = (cli: string): Stateless => {
  /** `messages` gives what the CLI printed of one type, with exact numbers. */
  const run = async (
    feature: CliFeatures.Feature,
    setup: Setup,
    write: (to: Workspace) => void,
    ...args: ReadonlyArray<string>
  ) => {
    const workspace = await Workspace.make({ cli, providers: {} })
    try {
      await CliFeatures.demand(workspace, cli, [feature])
      write(workspace)
      const result = await CliCommand.run(workspace, setup, [...args, "-json"])
      const printed = (result.output.match(/^\{.*\}$/gm) ?? []).map((line) => ValueJson.parse(line))
      const messages = (type: string) => printed.filter((message) => Value.get(message, "type") === type)
      return { diagnostics: CliCommand.diagnostics(result), messages }
    } finally {
      await workspace[Symbol.asyncDispose]()
    }
  }

  return {
    call: async (setup, name, given) => {
      const written = Parameters.bind(setup.provider, name, given).map(({ shape }, index) =>
        Hcl.writer().expression(shape, given[index])
      )
      const text = `output "result" {\nvalue = provider::${setup.provider.name}::${name}(${written.join(", ")})\n}\n`
      const write = (workspace: Workspace) => workspace.write(text)
      const { diagnostics, messages } = await run("provider functions", setup, write, "apply", "-auto-approve")
      return { diagnostics, result: Walk.at(messages("outputs").at(-1) ?? null, ["outputs", "result", "value"]) }
    },

    list: async (query) => {
      const write = (workspace: Workspace): void => {
        CliCommand.write(workspace, query)
        workspace.write(
          blockOf(query, `limit = ${query.limit}`, `include_resource = ${query.whole}`),
          "main.tfquery.hcl"
        )
      }
      const { diagnostics, messages } = await run("list resources", query, write, "query")
      const found = messages("list_resource_found").map((message) => ({
        identity: Walk.at(message, ["list_resource_found", "identity"]),
        displayName: String(Walk.at(message, ["list_resource_found", "display_name"])),
        state: Walk.at(message, ["list_resource_found", "resource_object"])
      }))
      return { diagnostics, found }
    },

    invoke: async (single) => {
      const write = (workspace: Workspace): void => {
        CliCommand.write(workspace, single)
        workspace.write(blockOf(single), "action.tf")
      }
      const { diagnostics, messages } = await run(
        "actions",
        single,
        write,
        "apply",
        "-auto-approve",
        `-invoke=${single.address}`
      )
      return {
        diagnostics,
        progress: messages("action_progress").map((message) => String(Walk.at(message, ["hook", "message"])))
      }
    }
  }
}
