/** Makes each input of a configuration unknown in turn, and reports those that the provider cannot plan. */

import { checkResult } from "../model/contract/ResultCheck.ts"
import * as Field from "../model/schema/Field.ts"
import * as ToWire from "../model/schema/ToWire.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import * as ConfigGraph from "./ConfigGraph.ts"
import * as Expect from "./Expect.ts"
import * as Harness from "./Harness.ts"

interface Variant {
  readonly path: Path.Path
  readonly plain: unknown
}

/** The value with each of its members, at any depth, unknown in turn. An attribute that is not set is one too. */
const variants = (shape: Field.Shape, plain: unknown): ReadonlyArray<Variant> => {
  if (shape.kind === "one") return variants(shape.element, plain)
  if (!Array.isArray(plain) && !Config.isRecord(plain)) return []
  const fields = shape.kind === "object" ? shape.fields : new Map<string, Field.Field>()
  // An unknown counts as a use of a gated property, which a closed gate is right to refuse.
  const unset = [...fields].flatMap(([name, { mode, options }]) =>
    mode === "computed" || ((options.gate ?? options.feature) && !options.gatedValues)
      ? []
      : [[name, mode === "group" ? {} : null] as const]
  )
  const members: Iterable<readonly [string | number, unknown]> = Array.isArray(plain)
    ? plain.entries()
    : new Map([...unset, ...Object.entries(plain)])
  return [...members].flatMap(([key, member]) => {
    const put = (value: unknown): unknown =>
      Array.isArray(plain) ? plain.with(key as number, value) : { ...plain, [key]: value }
    const field = fields.get(String(key))
    // The CLI cannot leave open whether a single block is there: only its arguments can be unknown.
    const single = field !== undefined && Field.isBlock(field) && field.shape.kind === "object"
    const own = single || member instanceof Config.Ref ? [] : [{ path: [], plain: Config.later(member) }]
    return [...own, ...variants(Walk.member(shape, key), member)].map((inner) => ({
      path: [Walk.step(shape, key), ...inner.path],
      plain: put(inner.plain)
    }))
  })
}

const problemsOf = (
  provider: Provider,
  known: Harness.Result,
  tried: Harness.Result,
  setting: boolean
): ReadonlyArray<string> => [
  // A data source cannot wait for a provider setting, in any provider.
  ...tried.diagnostics
    .filter(({ severity, address = "" }) => severity === "error" && !(setting && Config.isData(address)))
    .map(Expect.format),
  ...[...tried.values].flatMap(([address, planned]) => {
    const final = known.values.get(address)
    if (final === undefined) return []
    const broken = checkResult(ToWire.block(Config.rootOf(provider, address)), planned, final)
    return broken.map(({ path, reason }) => `once it is known, ${address}.${Path.format(path)} ${reason}`)
  })
]

/**
 * Plans a new configuration once with each input unknown, in process. Each of those plans must succeed, and promise
 * nothing that the plan with the known value breaks. Nothing is applied. Gives the names of the inputs that it tried.
 */
export const replanWithUnknowns = async (
  provider: Provider,
  given: Pick<Config.Config, "provider" | "providerMeta" | "resources" | "env">,
  options: Omit<Harness.Options, "cli" | "executable"> = {}
): Promise<ReadonlyArray<string>> => {
  const config = Config.applied(given)
  const cases = [
    ...variants(provider.declaration.root.shape, config.provider).map(({ path, plain }) => ({
      name: Path.format(["provider", ...path]),
      config: { ...config, provider: plain as Config.Body }
    })),
    ...Object.entries(config.resources ?? {}).flatMap(([address, body]) =>
      variants(Config.rootOf(provider, address).shape, body).map(({ path, plain }) => ({
        name: Path.format([address, ...path]),
        config: { ...config, resources: { ...config.resources, [address]: plain as Config.Body } }
      }))
    )
  ]
  const harness = await Harness.open(provider, { ...options, cli: undefined, executable: undefined })
  try {
    const known = await harness.plan(config)
    Expect.insist("Planning with every input known", Expect.diagnostics("error", [], known.diagnostics))
    const problems: Array<string> = []
    for (const one of cases) {
      const setting =
        one.config.provider !== config.provider ||
        ConfigGraph.openedFirst(config).some(
          (address) => one.config.resources?.[address] !== config.resources?.[address]
        )
      const found = problemsOf(provider, known, await harness.plan(one.config), setting)
      problems.push(...found.map((problem) => `with ${one.name} unknown: ${problem}`))
    }
    Expect.insist("Planning with unknowns", problems)
    return cases.map(({ name }) => name)
  } finally {
    await harness.close()
  }
}
