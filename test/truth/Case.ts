/** One seed: its service, its steps, and what the operator does about each error. `Batch.ts` plans and applies them. */
import { Dice } from "../generated/Dice.ts"
import * as Design from "./Design.ts"
import * as Edits from "./Edits.ts"
import * as Oracle from "./Oracle.ts"
import { Service } from "./Service.ts"
import * as Steps from "./Steps.ts"
import * as WaysOut from "./WaysOut.ts"

type Tree = Design.Tree

const steps = 4

export class Case {
  readonly seed: number
  readonly design: Design.Design
  readonly service: Service
  attempt: Steps.Attempt
  problems: ReadonlyArray<string> = []
  /** What the case has been through, for a check that the generator reaches everything. */
  readonly events: Set<string> = new Set()
  readonly #world: Steps.World
  readonly #history: Array<string> = []
  #before: Oracle.Evidence["before"] = { state: [], objects: new Map() }
  #imports = 0
  #taken = 0
  #unsettled = false
  /** Whether the last create failed, so that its object may be tainted. */
  #tainted = false
  /** The ways out that the operator has taken in this step. None is offered twice. */
  readonly #tried = new Set<string>()

  constructor(seed: number, now: () => number, { overHttp, alone }: { overHttp: boolean; alone: boolean }) {
    const [dice, host] = [new Dice(`truth ${seed}`), `home${seed}`]
    const design = Design.make(dice, overHttp)
    const service = new Service(design, new Dice(`service ${seed}`), now)
    const config = Edits.first(dice, design.shape)
    this.#world = {
      dice,
      design,
      service,
      host,
      alone,
      config,
      file: "v0",
      unmanaged: new Map(),
      gradeWritten: false,
      usedBeta: false,
      mayHoldGated: false,
      imported: undefined
    }
    this.seed = seed
    this.design = design
    this.service = service
    const settings = { open: true, waived: true, host, accepted: false }
    this.attempt = { body: undefined, importId: undefined, replace: false, atPlan: settings, atApply: settings }
  }

  get type(): string {
    return `gen_case${this.seed}`
  }

  /** Each import has a new address, since the harness cannot take an object out of state. */
  get address(): string {
    return `${this.type}.it${this.#imports}`
  }

  /** What an import block names the object by. */
  get importAs(): string | undefined {
    const { importId } = this.attempt
    return importId && this.design.wire?.byName ? String(this.service.objects.get(importId)?.tree.name) : importId
  }

  get file(): string {
    return this.#world.file
  }

  get done(): boolean {
    return this.problems.length > 0 || (this.#taken === steps && !this.#unsettled)
  }

  /** Sets `attempt`: the next step, or after a failure, or at the end, the same configuration with nothing in its way. */
  advance(): void {
    if (this.#unsettled || this.done) {
      this.#calm()
      return
    }
    const log: Array<string> = []
    this.#tried.clear()
    this.attempt = Steps.next(this.#world, ++this.#taken, log)
    if (this.attempt.importId) this.#imports++
    if (log.some((one) => one.startsWith("drift"))) this.events.add("drift")
    if (this.attempt.unknown) this.events.add(`unknown ${this.attempt.unknown}`)
    this.#history.push(`step ${this.#taken}: ${log.join("; ")}`)
  }

  /** The plan had these errors. True if the step called for them, and is now to be planned again without the cause. */
  planFailed(errors: ReadonlyArray<string>): boolean {
    const struck = this.#note("the plan sent", errors)
    if (struck) this.attempt = { ...this.attempt, planFault: undefined }
    else if (this.attempt.atPlan.accepted || this.#takeWayOut(errors)) this.#calm()
    else this.problems = [`a plan fails for no reason: ${errors[0]}`]
    this.events.add(struck ? "failed refresh" : "refused plan")
    return this.problems.length === 0
  }

  /** Called between the plan and its apply. */
  planned(state: ReadonlyArray<Tree>, action: string | undefined): void {
    const { service, attempt } = this
    this.#note(`planned: ${action ?? "no change"}, after`, [])
    for (const [id, { tree }] of attempt.meddled ? service.objects : [])
      service.byHand(this.#world.host, { ...tree, [attempt.meddled ?? ""]: "meddled" }, id)
    if (attempt.taken) service.byHand(this.#world.host, { ...this.#world.config, file: "theirs" })
    this.#before = { state, objects: new Map(service.objects) }
    this.events.add(action ?? "no change")
    if (attempt.importId) this.events.add("import")
    service.expect(attempt.applyFault)
  }

  applied(state: ReadonlyArray<Tree>, errors: ReadonlyArray<string>): void {
    const { design, service, host, file, unmanaged } = this.#world
    const { body, atPlan, atApply, unknown, meddled, taken } = this.attempt
    const [config, before] = [body && this.#world.config, this.#before]
    const open = atPlan.open && atApply.open && unknown === undefined
    const evidence = { design, service, host, config, file, state, before, open, unmanaged, meddled }
    const struck = this.#note("sent", errors)
    const failed = errors.length > 0
    const problems = [...(failed ? [] : Oracle.passed(evidence)), ...Oracle.advice(evidence, errors)]
    service.finishJobs()
    if (failed) problems.push(...Oracle.failed(evidence))
    if (taken) problems.push(...Oracle.untouched(evidence))
    else {
      this.#deleteUntold(evidence)
      problems.push(...Oracle.nothingLost(evidence, this.#mayDelete()))
    }
    if (!atPlan.open) problems.push(...Oracle.unconsented(evidence))
    if (failed) {
      this.events.add(struck ? "failed apply" : "refused apply")
      if (atApply !== atPlan) problems.push(...Oracle.refused(evidence))
      else if (!struck && !meddled && !taken && !this.#takeWayOut(errors))
        problems.push(`an apply fails for no reason: ${errors[0]}`)
    }
    if (taken && problems.length === 0) service.objects.clear()
    this.#remember(failed, open)
    this.#unsettled = failed || meddled !== undefined
    this.problems = problems
    if (problems.length === 0) return
    const objects = [...service.objects.values()].map(({ tree }) => tree)
    for (const [name, value] of Object.entries({ "state before": before.state, config, state, service: objects }))
      this.#history.push(`${name}: ${JSON.stringify(value, (_, inner) => inner ?? undefined)}`)
  }

  report(): string {
    const { shape, manners, wire, ...author } = this.design
    const habits = Object.entries({ ...manners, ...wire, ...author })
      .filter(([, value]) => value && value !== "none")
      .map(([name, value]) => (value === true ? name : `${name}=${value}`))
    const head = [`Seed ${this.seed}: ${this.problems[0]}`, ...this.problems.slice(1, 3)]
    return [...head, `schema: ${Design.outline(shape)}`, `manners: ${habits.join(" ")}`, ...this.#history].join("\n  ")
  }

  /** Adds the requests and errors of a plan or an apply to the history. Gives whether any met a fault. */
  #note(title: string, errors: ReadonlyArray<string>): boolean {
    const { requests } = this.service
    const sent = requests
      .map(
        ({ version, method, id, met }) =>
          `${version} ${method === "GET" && !id ? "list" : method}${met ? ` (${met})` : ""}`
      )
      .filter((line, at, all) => line !== all[at - 1] || line !== all[at - 2])
    this.#history.push(
      `  ${title} ${sent.join(", ") || "nothing"}`,
      ...errors.slice(0, 2).map((one) => `  error: ${one.slice(0, 500)}`)
    )
    for (const { met } of requests) if (met) this.events.add(met)
    return requests.some(({ met }) => met)
  }

  /** Whether the step gives a reason to delete the object that the apply began with. */
  #mayDelete(): boolean {
    const { body, replace } = this.attempt
    const [old] = this.#before.objects.values()
    const { unmanaged } = this.#world
    const differs = (name: string) => (body?.[name] ?? (unmanaged.get(name) || null)) !== (old?.tree[name] ?? null)
    return body === undefined || replace || this.#tainted || differs("name") || differs("image")
  }

  #remember(failed: boolean, open: boolean): void {
    const world = this.#world
    const { objects, requests } = this.service
    const isNew = [...objects.keys()].some((id) => !this.#before.objects.has(id))
    this.#tainted = failed && (isNew || this.#tainted)
    if (isNew || objects.size === 0) world.unmanaged.clear()
    if (!objects.has(this.attempt.importId ?? "")) this.attempt = { ...this.attempt, importId: undefined }
    if (!failed)
      for (const name of world.unmanaged.keys()) if (world.config[name] !== null) world.unmanaged.delete(name)
    const written = !failed && requests.some(({ body }) => body?.grade)
    world.gradeWritten = Boolean(world.config.grade) && (written || (world.gradeWritten && !isNew))
    const reached = !failed || requests.some(({ version, method }) => version === "beta" && method !== "GET")
    world.usedBeta = (reached && Design.usesBeta(world.design.shape, world.config)) || (world.usedBeta && !isNew)
    const had = this.#before.state.some((one) => Design.usesBeta(world.design.shape, one))
    world.mayHoldGated = !isNew && (failed || !open) && (had || world.mayHoldGated)
  }

  /** Does what an operator would about an error that the situation calls for. False if it calls for none. */
  #takeWayOut(errors: ReadonlyArray<string>): boolean {
    const way = WaysOut.find(this.#world, this.attempt, this.#before.state, errors.join("\n"))
    if (!way || this.#tried.has(way.does)) return false
    this.#tried.add(way.does)
    this.#history.push(`the operator ${way.does}`)
    this.#world.config = way.config
    this.attempt = { ...this.attempt, atPlan: { ...this.attempt.atPlan, open: way.open } }
    return true
  }

  /** Nobody learns the id of an object whose create has no proper reply, so the operator has to delete it by hand. */
  #deleteUntold(evidence: Oracle.Evidence): void {
    const { requests, objects } = this.service
    if (!requests.some(({ method, met }) => method === "POST" && (met === "lost" || met === "job"))) return
    const untold = [...objects.keys()].find((id) => !this.#before.objects.has(id) && !Oracle.isInState(evidence, id))
    objects.delete(untold ?? "")
  }

  #calm(): void {
    const { body, importId, atPlan, meddled } = this.attempt
    // No provider may look for an edit behind a closed gate, so the operator opens it.
    const open = atPlan.open || (meddled !== undefined && Steps.hasMoved(this.#world))
    const settings = { ...atPlan, open, host: this.#world.host, accepted: false }
    this.attempt = { body: body && this.#world.config, importId, replace: false, atPlan: settings, atApply: settings }
    this.#history.push("again")
  }
}
