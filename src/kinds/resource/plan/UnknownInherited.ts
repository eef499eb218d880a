/**
 * Explains a replacement that only an unknown provider setting causes. An attribute that inherits one is unknown too,
 * and so counts as changed. The CLI shows the attribute, which the operator never wrote, and not the setting.
 */
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import * as Field from "../../../model/schema/Field.ts"
import * as Walk from "../../../model/schema/Walk.ts"
import type { Draft } from "../../../model/value/Draft.ts"
import * as Path from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Call } from "../../runtime/Call.ts"

const isWithin = (name: string, outer: string): boolean => `${name}.`.startsWith(`${outer}.`)

/** One warning for each such setting. `replace` has the paths that force the replacement. */
export const warnings = (
  { type, definition: { own }, runtime }: Call,
  config: Value.Value,
  filled: Draft,
  replace: ReadonlyArray<Path.Path>
): ReadonlyArray<Diagnostic.Diagnostic> => {
  if (replace.length === 0) return []
  const forced = [...new Set(replace.map(Path.names))]
  const replacing = Field.descendants(own.shape).flatMap(([name, { options }]) =>
    options.replace && forced.some((outer) => isWithin(name, outer)) ? [name] : []
  )
  const heirs = new Map<string, Set<string>>()
  Walk.visit(own, filled, ({ field: { options }, value, path }) => {
    const setting = options.inherit?.name
    if (setting === undefined || Value.isKnown(value) || Value.isKnown(runtime.value(setting))) return
    const name = Path.names(path)
    if (Walk.at(config, path) === null && replacing.some((outer) => isWithin(name, outer)))
      heirs.set(setting, (heirs.get(setting) ?? new Set<string>()).add(name))
  })
  return Array.from(heirs, ([setting, names]) =>
    Diagnostic.warning(
      `This ${type} is replaced because ${setting} is not known yet`,
      `${Prose.list([...names])} ${names.size === 1 ? "inherits" : "inherit"} the provider's ${setting}, which is not known until apply. A change would replace the object, so it is replaced even if the value turns out the same. To keep it, apply what ${setting} depends on first, with -target.`
    )
  )
}
