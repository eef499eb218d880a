/** The calls that a CLI makes about one resource or data source, in its order, and what it keeps of the replies. */

import * as Identity from "../kinds/resource/Identity.ts"
import type { ResourceCalls } from "../kinds/resource/ResourceCalls.ts"
import type { Stored } from "../kinds/resource/ResourceRequests.ts"
import { checkWriteOnly } from "../model/contract/PlanCheck.ts"
import { checkKnown, checkResult } from "../model/contract/ResultCheck.ts"
import * as Defaults from "../model/schema/Defaults.ts"
import * as Draft from "../model/value/Draft.ts"
import * as Equality from "../model/value/Equality.ts"
import * as JsonText from "../model/value/json/JsonText.ts"
import * as Value from "../model/value/Value.ts"
import * as Config from "./Config.ts"
import { referencesOf } from "./ConfigGraph.ts"
import { type Action, failed, type Run, type Saved, sourceOf } from "./Engine.ts"
import { type Pass, sent, stored } from "./Pass.ts"

export type State = Map<string, Saved>

export interface Step {
  readonly action: Action | undefined
  readonly prior: Stored
  readonly planned: Value.Value
  readonly private: Uint8Array
}

export const nothing: Stored = { state: null, private: new Uint8Array() }
const deferralAllowed = false

const save = (
  state: State,
  address: string,
  calls: Pick<ResourceCalls, "type" | "version"> & Partial<Pick<ResourceCalls, "identity">>,
  object: Stored,
  tainted = false
): void => {
  if (object.state === null) state.delete(address)
  else
    state.set(address, {
      attributes: stored(calls.type, object.state),
      version: calls.version,
      private: object.private,
      tainted,
      identity: calls.identity && {
        value: Identity.fromState(calls.identity, object.state),
        version: calls.identity.version
      }
    })
}

const checkState = (pass: Pass, { block }: Pick<ResourceCalls, "block">, state: Value.Value): void =>
  pass.check("Provider produced an invalid object", [...checkWriteOnly(block, state), ...checkKnown(block, state)])

/** Gives an object another address. It is the new type that converts the state, if that is another. */
export const move = async (pass: Pass, run: Run, state: State, from: string, to: string): Promise<void> => {
  const saved = state.get(from) as Saved
  state.delete(from)
  if (Config.typeOf(from) === Config.typeOf(to)) return void state.set(to, saved)
  const calls = pass.calls("resources", to)
  const { version, attributes, tainted } = saved
  const source = { from: Config.typeOf(from), provider: sourceOf(run.provider), version, private: saved.private }
  save(state, to, calls, await pass.ask(calls.move({ ...source, json: JsonText.format(attributes) })), tainted)
}

/** Only its errors count, since the identity that is kept follows from the state. */
const upgradeIdentity = async (pass: Pass, calls: ResourceCalls, { identity }: Saved): Promise<void> => {
  const { version = 0, value = null } = identity ?? {}
  const current = calls.identity?.version ?? 0
  if (version > current)
    pass.refuse(
      "Resource instance managed by newer provider version",
      `Its identity has version ${version}, and this provider reads up to ${current}.`
    )
  if (version < current)
    await pass.ask(calls.upgradeIdentity({ version, json: value === null ? "" : JsonText.format(value) }))
}

export const refresh = async (pass: Pass, run: Run, state: State, address: string): Promise<Stored> => {
  const calls = pass.calls("resources", address)
  const saved = state.get(address)
  const id = run.destroy ? undefined : run.config.import?.[address]
  let object = nothing
  if (saved) {
    const json = JsonText.format(saved.attributes)
    object = { ...(await pass.ask(calls.upgrade({ version: saved.version, json }))), private: saved.private }
    await upgradeIdentity(pass, calls, saved)
  } else if (typeof id === "string") object = await pass.ask(calls.import({ id, deferralAllowed }))
  else if (id !== undefined) {
    const identity = pass.value(Config.identityShape(run.provider, address), id, `the identity of ${address}`)
    object = await pass.ask(calls.import({ id: "", identity, deferralAllowed }))
  }
  if (object.state !== null && (run.refresh || !saved)) {
    object = await pass.ask(
      calls.read({ state: sent(calls.type, object.state), private: object.private, deferralAllowed, meta: pass.meta })
    )
    if (object.state === null && !saved)
      pass.refuse(
        "Cannot import non-existent remote object",
        `Nothing has ${typeof id === "string" ? `the id ${id}` : "this identity"}.`
      )
    checkState(pass, calls, object.state)
  }
  save(state, address, calls, object, saved?.tainted)
  return object.state === null ? nothing : { state: sent(calls.type, object.state), private: object.private }
}

export const plan = async (pass: Pass, address: string, prior: Stored, config: Value.Value) => {
  const calls = pass.calls("resources", address)
  if (config !== null) await pass.ask(calls.validate({ config, writeOnlyAllowed: true }))
  const reply = await pass.ask(
    calls.plan({ prior: prior.state, private: prior.private, config, deferralAllowed, meta: pass.meta })
  )
  return { ...reply, planned: sent(calls.type, reply.planned) }
}

export const planResource = async (pass: Pass, run: Run, state: State, address: string): Promise<Step> => {
  const known = state.has(address)
  const prior = await refresh(pass, run, state, address)
  const config = pass.config(address)
  const fresh = prior.state === null || state.get(address)?.tainted === true
  let reply = await plan(pass, address, fresh ? nothing : prior, config)
  const replacing = prior.state !== null && (fresh || reply.replace.length > 0 || run.replace.includes(address))
  if (replacing && !fresh) reply = await plan(pass, address, { state: null, private: reply.private }, config)
  const same = Equality.equals(pass.calls("resources", address).type, prior.state, reply.planned)
  const action = replacing ? "replace" : fresh ? "create" : !same ? "update" : known ? undefined : "import"
  return { action, prior, planned: reply.planned, private: reply.private }
}

export const lookUp = async (pass: Pass, state: State, address: string): Promise<Value.Value> => {
  const calls = pass.calls("dataSources", address)
  const config = pass.config(address)
  await pass.ask(calls.validate({ config }))
  const found = sent(calls.type, (await pass.ask(calls.read({ config, deferralAllowed, meta: pass.meta }))).state)
  checkState(pass, calls, found)
  save(state, address, calls, { ...nothing, state: found })
  return found
}

/** A data source waits for the apply if its arguments are unknown, or if what it refers to is about to change. */
export const planLookUp = async (
  pass: Pass,
  run: Run,
  state: State,
  steps: ReadonlyMap<string, Step>,
  address: string
): Promise<Step> => {
  const config = pass.config(address)
  const changing = referencesOf(run.config.resources?.[address]).some(
    (other) => ![undefined, "import", "move"].includes(steps.get(other)?.action)
  )
  if (Value.isKnown(config) && !changing) {
    return { action: undefined, prior: nothing, planned: await lookUp(pass, state, address), private: nothing.private }
  }
  await pass.ask(pass.calls("dataSources", address).validate({ config }))
  const planned = Draft.slotsAsUnknown(
    Defaults.fill(Config.rootOf(run.provider, address).shape, config, () => Value.unknown)
  )
  return { action: "read", prior: nothing, planned, private: nothing.private }
}

export const remove = async (pass: Pass, state: State, address: string, step: Step): Promise<void> => {
  const calls = pass.calls("resources", address)
  const reply = await pass.hear(
    calls.apply({ prior: step.prior.state, planned: null, config: null, private: step.private, meta: pass.meta })
  )
  const broken = failed(reply.diagnostics)
  // An error with no state means that nothing happened.
  if (!broken || reply.state !== null) save(state, address, calls, reply, state.get(address)?.tainted)
  if (broken || reply.state !== null) pass.stop()
}

export const write = async (pass: Pass, state: State, address: string, step: Step): Promise<Value.Value> => {
  const calls = pass.calls("resources", address)
  const prior = step.action === "update" ? step.prior : nothing
  const config = pass.config(address)
  const final = await plan(pass, address, prior, config)
  const inconsistent = "Provider produced inconsistent final plan"
  if (prior.state !== null && final.replace.length > 0) pass.refuse(inconsistent, "An update became a replacement.")
  pass.check(inconsistent, checkResult(calls.block, step.planned, final.planned))
  if (Equality.equals(calls.type, prior.state, final.planned)) return prior.state
  const reply = await pass.hear(
    calls.apply({ prior: prior.state, planned: final.planned, config, private: final.private, meta: pass.meta })
  )
  const broken = failed(reply.diagnostics)
  const result = sent(calls.type, reply.state)
  checkState(pass, calls, result)
  if (result !== null)
    save(state, address, calls, { state: result, private: reply.private }, broken && prior.state === null)
  return broken ? pass.stop() : result
}
