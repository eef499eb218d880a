/** Calls a function, runs a list and invokes an action in process, with the calls that Terraform makes. */
import * as Effect from "effect/Effect"
import type { Found } from "../kinds/list/ListCalls.ts"
import type { Diagnostic } from "../model/diagnostic/Diagnostic.ts"
import type * as Value from "../model/value/Value.ts"
import * as Config from "./Config.ts"
import { failed, type Single, type Stateless } from "./Engine.ts"
import * as Parameters from "./Parameters.ts"
import { Pass, sent } from "./Pass.ts"

/** One launch, which is configured and then works on the one block. */
const launched = (single: Single, work: (pass: Pass, config: Value.Value) => Promise<unknown>) => {
  const pass = new Pass(single, false)
  return pass.during(async () => {
    if (await pass.configure()) await pass.each(undefined, () => work(pass, pass.config(single.address, single.body)))
  })
}

const asTerraformShows = ({ severity, summary, detail }: Diagnostic): Diagnostic => ({
  severity,
  summary: `${severity === "error" ? "Error" : "Warning"} when invoking action`,
  detail: detail ? `${summary}: ${detail}` : summary
})

export const stateless: Stateless = {
  // Terraform calls a function in a process that it never configures. The errors are worded as it words them.
  call: async (setup, name, given) => {
    const pass = new Pass(setup, false)
    let result: Value.Value = null
    const work = async (): Promise<void> => {
      const calls = pass.calls("functions", `function.${name}.test`)
      const bound = Parameters.bind(setup.provider, name, given)
      const blame = (at: number, text: string): never =>
        pass.refuse("Invalid function argument", `Invalid value for "${bound[at]?.name}" parameter: ${text}.`)
      const refused = bound.findIndex(({ nullable, value }) => value === null && !nullable)
      if (refused >= 0) blame(refused, "argument must not be null")
      const values = bound.map(({ shape, value }) => sent(shape.type, value))
      const { error, result: value } = await Effect.runPromise(calls.call({ arguments: values }))
      if (error?.argument !== undefined) blame(error.argument, error.text)
      const called = `provider::${setup.provider.name}::${name}`
      if (error) pass.refuse("Error in function call", `Call to function "${called}" failed: ${error.text}.`)
      result = sent(calls.signature().returns.type, value)
    }
    const diagnostics = await pass.during(() => pass.each(undefined, work))
    return { diagnostics, result }
  },

  list: async (query) => {
    const { provider, address, limit, whole } = query
    const { type } = Config.rootOf(provider, `${Config.typeOf(address)}.test`).shape
    const found: Array<Found> = []
    const take = (one: Found) =>
      Effect.sync(() => void found.push({ ...one, state: whole ? sent(type, one.state) : null }))
    const diagnostics = await launched(query, async (pass, config) => {
      const calls = pass.calls("listResources", address)
      await pass.ask(calls.validate({ config }))
      await pass.ask(calls.list({ config, limit, whole }, take))
    })
    return { diagnostics, found }
  },

  invoke: async (single) => {
    const progress: Array<string> = []
    const planned = await launched(single, async (pass, config) => {
      const calls = pass.calls("actions", single.address)
      await pass.ask(calls.validate({ config }))
      await pass.ask(calls.plan({ config }))
    })
    if (failed(planned)) return { diagnostics: planned, progress }
    const applied = await launched(single, (pass, config) => {
      const reply = pass.calls("actions", single.address).invoke({ config }, (message) => progress.push(message))
      return pass.ask(Effect.map(reply, ({ diagnostics }) => ({ diagnostics: diagnostics.map(asTerraformShows) })))
    })
    return { diagnostics: [...planned, ...applied], progress }
  }
}
