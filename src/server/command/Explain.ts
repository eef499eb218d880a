/** The command `explain`: prints where each setting comes from and why each gate is open or closed. */

import * as Effect from "effect/Effect"
import { controlNames } from "../../config/Declaration.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Waivers from "../../model/rules/Waivers.ts"
import { type Explanation, explain, table } from "../../provider/Explanation.ts"
import type { Provider } from "../../provider/Provider.ts"
import * as ProviderSettings from "../../provider/ProviderSettings.ts"
import type { Misused } from "./CommandLine.ts"
import { quietly } from "./Quietly.ts"
import * as StandIn from "./StandIn.ts"

export interface Options {
  readonly json?: boolean
  readonly set?: ReadonlyArray<string>
  readonly unknown?: ReadonlyArray<string>
}

/** Every list of the explanation, under its own name. */
const toJson = (explanation: Explanation, diagnostics: ReadonlyArray<Diagnostic.Diagnostic>): string => {
  // Node 20 has no JSON.rawJSON. A value is JSON text already, and is spliced in so that every digit and key is kept.
  const list = (items: ReadonlyArray<string>): string => `[${items.map((item) => `\n    ${item}`).join(",")}\n  ]`
  const plain = (items: ReadonlyArray<object>): string => list(items.map((item) => JSON.stringify(item)))
  const { settings, ...others } = explanation
  const spliced = settings.map(({ json, ...rest }) =>
    json === undefined ? JSON.stringify(rest) : `${JSON.stringify(rest).slice(0, -1)},"value":${json}}`
  )
  const said = diagnostics.map(({ severity, summary, detail }) => ({ severity, summary, detail }))
  const lists = Object.entries({ ...others, diagnostics: said }).map(([key, items]) => `,\n  "${key}": ${plain(items)}`)
  return `{\n  "settings": ${list(spliced)}${lists.join("")}\n}`
}

const aboutTheBlock = `The provider block is the wrapped provider's own, and takes only the settings that it documents. Give the
others above, such as ${Waivers.attribute}, in a variable or a file. One of its settings that is not above goes to it as written.`

export const run = async (provider: Provider, options: Options, refuse: Misused): Promise<void> => {
  const entries = StandIn.entries(options, refuse)
  for (const { option, name } of provider.wrapping ? entries : []) {
    const control = controlNames.find((one) => one === name.split(/[.[]/)[0])
    if (control) refuse(`${option}: a wrapper's provider block has no ${control}. Give it in a variable or a file.`)
  }
  const block = StandIn.block(provider.declaration.root, entries)
  if ("problem" in block) return refuse(block.problem)
  const resolved = await quietly(() => Effect.runPromise(ProviderSettings.resolve(provider, block.value)))
  const { early, late, missing } = resolved.review
  // Configure succeeds without them. It is the first use of a resource that fails.
  const diagnostics = [...early, ...late, ...missing.map(({ summary, detail }) => Diagnostic.warning(summary, detail))]
  const explanation = explain(resolved)

  console.log(options.json ? toJson(explanation, diagnostics) : table(explanation).join("\n"))
  if (!options.json && provider.wrapping) console.error(`\n${aboutTheBlock}`)
  if (!options.json) for (const diagnostic of diagnostics) console.error(`\n${Diagnostic.format(diagnostic)}`)
  if (diagnostics.some(Diagnostic.isError)) process.exitCode = 1
}
