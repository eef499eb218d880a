/** Plays the CLI's part in process: the same calls in the same order, one object at a time. */

import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Config from "./Config.ts"
import * as ConfigGraph from "./ConfigGraph.ts"
import { type Diagnostic, type Engine, failed, type Run } from "./Engine.ts"
import * as Ephemeral from "./Ephemeral.ts"
import * as ObjectCalls from "./ObjectCalls.ts"
import { Pass } from "./Pass.ts"
import * as StatelessInProcess from "./StatelessInProcess.ts"

type Steps = Map<string, ObjectCalls.Step>

/** Gives whether the work on objects can begin. */
const configure = async (pass: Pass, { config }: Run): Promise<boolean> => {
  const first = ConfigGraph.openedFirst(config)
  if (first.length > 0 && !(await pass.configure(ConfigGraph.firstBlock(config)))) return false
  for (const address of first) await pass.each(address, () => Ephemeral.use(pass, address))
  return !failed(pass.diagnostics) && pass.configure()
}

/** Follows the `moved` blocks to their ends, and gives the new addresses. An address that is taken stops a move. */
const moveAll = async (pass: Pass, run: Run, state: ObjectCalls.State): Promise<ReadonlySet<string>> => {
  const moved = new Set<string>()
  const next = () => Object.entries(run.config.moved ?? {}).find(([from, to]) => state.has(from) && !state.has(to))
  for (let move = next(); move !== undefined; move = next()) {
    const [from, to] = move
    await pass.each(to, () => ObjectCalls.move(pass, run, state, from, to))
    moved.add(to)
  }
  for (const [from, to] of Object.entries(run.config.moved ?? {}).filter(([from]) => state.has(from))) {
    const summary = "Unresolved resource instance address changes"
    const detail = `${from} could not move to ${to}, which is in state already.`
    pass.diagnostics.push({ severity: "warning", summary, detail, address: undefined })
  }
  return moved
}

/** The CLI finds these before it starts the provider. */
const validate = async (pass: Pass, { provider, config }: Run): Promise<void> => {
  for (const [address, body] of Object.entries(config.resources ?? {})) {
    if (Config.isEphemeral(address)) continue
    const [name] = ConfigGraph.persisted(Config.rootOf(provider, address).shape, Config.reveal(body))
    const detail = `Ephemeral values are not valid for "${name}", because it is not a write-only attribute.`
    if (name !== undefined) await pass.each(address, async () => pass.refuse("Invalid use of ephemeral value", detail))
  }
}

const plan = async (pass: Pass, run: Run, state: ObjectCalls.State, steps: Steps): Promise<void> => {
  const configured = ConfigGraph.ordered(run.config.resources ?? {})
  const record = (address: string, work: () => Promise<ObjectCalls.Step>): Promise<void> =>
    pass.each(address, async () => {
      const step = await work()
      steps.set(address, step)
      pass.values.set(address, step.planned)
    })
  await validate(pass, run)
  // Terraform moves before it configures the provider.
  const moved = await moveAll(pass, run, state)
  if (!(await configure(pass, run))) return
  // A destroy starts with an ordinary plan, unless it does not refresh.
  for (const address of run.destroy && !run.refresh ? [] : configured) {
    if (Config.isEphemeral(address)) await pass.each(address, () => Ephemeral.use(pass, address))
    else if (Config.isData(address))
      await record(address, () => ObjectCalls.planLookUp(pass, run, state, steps, address))
    else {
      await record(address, async () => {
        const step = await ObjectCalls.planResource(pass, run, state, address)
        return step.action === undefined && moved.has(address) ? { ...step, action: "move" } : step
      })
    }
  }
  if (run.destroy) steps.clear()
  for (const address of [...state.keys()].filter((one) => run.destroy || !configured.includes(one))) {
    if (Config.isData(address)) state.delete(address)
    else {
      await record(address, async () => {
        const refresh = run.refresh && !(run.destroy && configured.includes(address))
        const prior = await ObjectCalls.refresh(pass, { ...run, refresh }, state, address)
        const reply = prior.state === null ? prior : await ObjectCalls.plan(pass, address, prior, null)
        return { action: prior.state === null ? undefined : "delete", prior, planned: null, private: reply.private }
      })
    }
  }
}

const isWrite = ({ action }: ObjectCalls.Step): boolean =>
  action === "create" || action === "update" || action === "replace"

const apply = (run: Run, state: ObjectCalls.State, steps: Steps): Promise<ReadonlyArray<Diagnostic>> => {
  const pass = new Pass(run, true)
  return pass.during(async () => {
    if (!(await configure(pass, run))) return
    const undeleted = new Set<string>()
    for (const [address, step] of [...steps].toReversed()) {
      if (step.action !== "delete" && step.action !== "replace") continue
      undeleted.add(address)
      await pass.each(address, () =>
        ObjectCalls.remove(pass, state, address, step).then(() => undeleted.delete(address))
      )
    }
    // Both CLIs open every ephemeral resource again, even one that nothing refers to.
    const configured = run.destroy ? [] : ConfigGraph.ordered(run.config.resources ?? {})
    for (const address of configured) {
      await pass.each(address, async () => {
        const step = steps.get(address)
        if (step === undefined) return Ephemeral.use(pass, address)
        if (undeleted.has(address)) pass.stop()
        if (step.action === "read") pass.values.set(address, await ObjectCalls.lookUp(pass, state, address))
        else
          pass.values.set(address, isWrite(step) ? await ObjectCalls.write(pass, state, address, step) : step.planned)
      })
    }
  })
}

export const open = (): Engine => {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "plansafe-test-")))
  let current: ObjectCalls.State = new Map()
  return {
    ...StatelessInProcess.stateless,
    directory,
    state: () => current,
    [Symbol.asyncDispose]: async () => rmSync(directory, { recursive: true, force: true }),
    plan: async (run) => {
      const state: ObjectCalls.State = new Map([...current].filter(([address]) => !Config.isData(address)))
      const steps: Steps = new Map()
      const pass = new Pass(run, false)
      return {
        diagnostics: await pass.during(() => plan(pass, run, state, steps)),
        changes: Object.fromEntries([...steps].flatMap(([address, { action }]) => (action ? [[address, action]] : []))),
        planned: new Map(
          [...steps].flatMap(([address, { action, planned }]) =>
            planned !== null && (action || !Config.isData(address)) ? [[address, planned]] : []
          )
        ),
        prior: new Map([...steps].flatMap(([address, { prior }]) => (prior.state ? [[address, prior.state]] : []))),
        apply: (launch) => {
          current = state
          return apply({ ...run, launch }, state, steps)
        }
      }
    }
  }
}
