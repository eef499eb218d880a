/** The calls that the CLI makes for one resource of `providers/Scaled.ts`: create it, refresh it, and change one of its rules. */
import assert from "node:assert/strict"
import * as ValueJson from "../src/model/value/json/ValueJson.ts"
import * as MsgPack from "../src/model/value/msgpack/MsgPack.ts"
import type { Type } from "../src/model/value/Type.ts"
import * as Value from "../src/model/value/Value.ts"
import type { DynamicValue } from "../src/server/protocol/Messages.ts"
import type { Plugin } from "./Plugin.ts"

const typeName = "scaled_type0"

/** `type` is the resource's, and `rules` the size of its set. */
export const live = async ({ call }: Plugin, type: Type, name: string, rules: number): Promise<void> => {
  const configure = (firstPort: number): DynamicValue => {
    const rule = Array.from({ length: rules }, (_, index) => ({ host: `h${index}`, port: index ? 443 : firstPort }))
    return { msgpack: MsgPack.encode(type, ValueJson.decode(type, JSON.stringify({ name, rule }))) }
  }
  const change = async (prior: DynamicValue | undefined, config: DynamicValue): Promise<Value.Value> => {
    await call("ValidateResourceConfig", { typeName, config })
    const plan = await call("PlanResourceChange", { typeName, prior, config })
    const { value } = await call("ApplyResourceChange", {
      typeName,
      prior,
      config,
      planned: plan.value,
      private: plan.private
    })
    return MsgPack.decode(type, value?.msgpack ?? new Uint8Array())
  }

  const created = await change(undefined, configure(80))
  const upgraded = await call("UpgradeResourceState", { typeName, stored: { json: ValueJson.encode(type, created) } })
  const refreshed = await call("ReadResource", { typeName, prior: upgraded.value })
  const updated = Value.get(await change(refreshed.value, configure(81)), "rule")
  assert.equal(Value.size(updated), rules)
  assert.ok(Value.isKnown(updated) && [...Value.members(updated)].some(([, one]) => Value.get(one, "port") === 81))
}
