/** Completes a configuration with its defaults and with the provider settings that its attributes inherit. */
import * as Defaults from "../../model/schema/Defaults.ts"
import type { Slot, Value } from "../../model/value/Value.ts"
import type { Call } from "./Call.ts"

export interface Filled {
  readonly filled: Value<Slot>
  /** The settings that it took a value from, any of which may be unknown. */
  readonly inherited: ReadonlyArray<string>
}

export const fill = ({ definition, runtime }: Call, config: Value): Filled => {
  const inherited = new Set<string>()
  const filled = Defaults.fill(definition.own.shape, config, (name) => {
    inherited.add(name)
    return runtime.value(name)
  })
  return { filled, inherited: [...inherited] }
}
