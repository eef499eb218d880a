/**
 * Imports objects that a state already has into an empty one, and words how the two differ. A `read` that leaves out an
 * attribute passes every other check, since state keeps the value that was written. The import is only planned.
 */
import { nearest } from "../model/diagnostic/Suggestion.ts"
import * as Compare from "../model/schema/Compare.ts"
import * as Field from "../model/schema/Field.ts"
import * as Plain from "../model/schema/Plain.ts"
import * as SemanticEquality from "../model/schema/SemanticEquality.ts"
import * as Walk from "../model/schema/Walk.ts"
import type * as Value from "../model/value/Value.ts"
import type { Provider } from "../provider/Provider.ts"
import * as Config from "./Config.ts"
import * as Expect from "./Expect.ts"
import * as Harness from "./Harness.ts"

export interface Request {
  /** By address. */
  readonly ids: Readonly<Record<string, string | Config.Ref | Config.Body>>
  /** Dotted names, without indexes. */
  readonly ignore: ReadonlyArray<string>
}

/** The attributes and blocks that the author declared. */
const ownShape = (provider: Provider, address: string): Field.ObjectShape =>
  (provider.types.resources.get(Config.typeOf(address))?.own ?? Config.rootOf(provider, address)).shape

const differences = (
  shape: Field.ObjectShape,
  address: string,
  ignore: ReadonlyArray<string>,
  bodies: ReadonlyArray<Config.Body | undefined>
): ReadonlyArray<string> => {
  const skipped = new Set(
    Field.descendants(shape)
      .filter(([name, { options }]) => ignore.includes(name) || ("unread" in options && options.unread))
      .map(([, field]) => field)
  )
  return [...shape.fields].flatMap(([name, field]) => {
    if (skipped.has(field)) return []
    const [kept = null, imported = null] = bodies.map((body) => {
      const value = Plain.fromPlain(field.shape, body?.[name] ?? null, { problems: [], encoded: true })
      return Walk.mapFields(field.shape, value, (inner, held): Value.Value => (skipped.has(inner) ? null : held))
    })
    const meaning = (value: Value.Value) => SemanticEquality.key(field.shape, value, Compare.of(field, Compare.exactly))
    if (meaning(kept) === meaning(imported)) return []
    const plain = (value: Value.Value) => ({ [name]: Plain.toPlain(field.shape, value, { encoded: true }) })
    return Expect.differences(shape, plain(kept), plain(imported), [address]).map(
      ({ place, expected, actual }) => `${place} is imported as ${actual}, but state has ${expected}`
    )
  })
}

/** `state` has the attributes of each object that `config` was applied to. */
export const problems = async (
  provider: Provider,
  config: Config.Config,
  state: Readonly<Record<string, Config.Body>>,
  { ids, ignore }: Request,
  options: Harness.Options
): Promise<ReadonlyArray<string>> => {
  const release = config.release ?? provider
  const addresses = Object.keys(ids)
  const absent = addresses.find((address) => Config.isData(address) || !state[address] || !config.resources?.[address])
  if (absent) throw new Error(`verifyImport names ${absent}, which is not a resource in both the step and the state.`)
  const declared = addresses.flatMap((address) => Field.descendants(ownShape(release, address)).map(([name]) => name))
  for (const name of ignore.filter((one) => !declared.includes(one))) {
    const meant = nearest(name, declared)
    throw new Error(
      `verifyImportIgnore has ${name}, which is not declared. ${meant ? `Did you mean ${meant}?` : "Remove it."}`
    )
  }
  // The second state has no other objects to refer to. Ephemeral resources are opened again.
  const fill = (marker: Config.Later | Config.Ref): unknown => {
    if (marker instanceof Config.Later) return Config.substitute(marker.value, fill)
    return Config.isEphemeral(marker.address) ? marker : Config.resolve(marker, state)
  }
  const blocks = Object.entries(config.resources ?? {}).filter(
    ([one]) => addresses.includes(one) || Config.isEphemeral(one)
  )
  const sources = Object.entries(Config.substitute(ids, fill) as Config.Body)
  const harness = await Harness.open(provider, options)
  try {
    const { ok, diagnostics, prior } = await harness.plan({
      ...Config.applied(config),
      resources: Config.substitute(Object.fromEntries(blocks), fill) as Record<string, Config.Body>,
      import: Object.fromEntries(sources.map(([address, id]) => [address, Config.isRecord(id) ? id : String(id)])),
      moved: {}
    })
    if (!ok) return Expect.diagnostics("error", [], diagnostics)
    return addresses.flatMap((address) =>
      differences(ownShape(release, address), address, ignore, [state[address], prior[address]])
    )
  } finally {
    await harness.close()
  }
}
