/** Lets a real `terraform` or `tofu` play its own part. */
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as ValueJson from "../model/value/json/ValueJson.ts"
import * as Value from "../model/value/Value.ts"
import * as CliCommand from "./CliCommand.ts"
import * as CliFeatures from "./CliFeatures.ts"
import * as Config from "./Config.ts"
import type { Action, Engine, Run, Saved } from "./Engine.ts"
import * as Hcl from "./Hcl.ts"
import * as StatelessThroughCli from "./StatelessThroughCli.ts"
import { Workspace } from "./Workspace.ts"

const listAt = (value: Value.Value, key: string): ReadonlyArray<Value.Value> =>
  Array.from(Value.members(Value.get(value, key)), ([, member]) => member)

/** A plan's JSON leaves unknowns out of its values, and marks them in a tree of their own. */
const withUnknowns = (after: Value.Value, marks: Value.Value): Value.Value => {
  if (marks === true) return Value.unknown
  const whole =
    Value.isEntries(after) && Value.isEntries(marks)
      ? new Map([...Array.from(marks.keys(), (key) => [key, null] as const), ...after])
      : after
  return Value.mapMembers(whole, (member, key) => withUnknowns(member, Value.get(marks, key)))
}

/** OpenTofu lists ephemeral resources in a plan. */
const isObject = (address: string): boolean => !Hcl.isCarrier(address) && !Config.isEphemeral(address)

const objectsIn = (json: string, side: "before" | "after"): ReadonlyMap<string, Value.Value> =>
  new Map(
    listAt(ValueJson.parse(json), "resource_changes")
      .map((entry) => {
        const change = Value.get(entry, "change")
        return [
          String(Value.get(entry, "address")),
          withUnknowns(Value.get(change, side), Value.get(change, `${side}_unknown`))
        ] as const
      })
      .filter(([address, value]) => isObject(address) && value !== null)
  )

const savedIn = (json: string): ReadonlyMap<string, Saved> => {
  const saved = new Map<string, Saved>()
  for (const resource of listAt(ValueJson.parse(json), "resources")) {
    const [mode, type, name] = ["mode", "type", "name"].map((key) => Value.get(resource, key))
    const [instance = null] = listAt(resource, "instances")
    const address = `${mode === "managed" ? "" : `${mode}.`}${type}.${name}`
    if (instance === null || !isObject(address)) continue
    const identity = Value.get(instance, "identity")
    saved.set(address, {
      attributes: Value.get(instance, "attributes"),
      version: Number(Value.get(instance, "schema_version")),
      private: Buffer.from(String(Value.get(instance, "private") ?? ""), "base64"),
      tainted: Value.get(instance, "status") === "tainted",
      identity:
        identity === null
          ? undefined
          : { value: identity, version: Number(Value.get(instance, "identity_schema_version")) }
    })
  }
  return saved
}

/** Terraform can save a plan that it cannot print, and still exit with 0. An operator would approve that one unseen. */
const show = async (workspace: Workspace, run: Run, file: string): Promise<string> => {
  const { code, output } = await CliCommand.run(workspace, run, ["show", "-json", file])
  const json = output.match(/^\{"format_version".*$/m)?.[0]
  if (code !== 0 || json === undefined)
    throw new Error(`The CLI made a plan, but cannot show it. It ended with code ${code}:\n${output}`)
  return json
}

export const open = async (cli: string): Promise<Engine> => {
  const workspace = await Workspace.make({ cli, providers: {} })
  const stateFile = join(workspace.directory, "terraform.tfstate")
  let plans = 0
  return {
    ...StatelessThroughCli.make(cli),
    directory: workspace.directory,
    state: () => savedIn(existsSync(stateFile) ? readFileSync(stateFile, "utf8") : "{}"),
    [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose](),
    plan: async (run: Run) => {
      const { config, destroy, refresh, replace } = run
      await CliFeatures.demand(workspace, cli, CliFeatures.usedBy(config))
      const file = `plan-${++plans}`
      CliCommand.write(workspace, run, file)
      const result = await CliCommand.run(workspace, run, [
        "plan",
        "-json",
        `-out=${file}`,
        `-refresh=${refresh}`,
        ...replace.map((address) => `-replace=${address}`),
        ...(destroy ? ["-destroy"] : [])
      ])
      const changes = Object.entries(result.changes).filter(([address]) => isObject(address))
      const json = result.code === 0 ? await show(workspace, run, file) : "{}"
      return {
        diagnostics: CliCommand.diagnostics(result),
        changes: Object.fromEntries(changes) as Record<string, Action>,
        planned: objectsIn(json, "after"),
        prior: objectsIn(json, "before"),
        apply: async (launch, env) =>
          CliCommand.diagnostics(await CliCommand.run(workspace, { ...run, launch, env }, ["apply", "-json", file]))
      }
    }
  }
}
