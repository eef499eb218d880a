/** Runs a batch through one executable, under a real CLI in a network namespace, and tells what came of each case. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Marks from "../../../../src/server/wrap/Marks.ts"
import type { Diagnostic, Result } from "../../../../src/testing/CliOutput.ts"
import { namespace, Workspace } from "../../../../src/testing/Workspace.ts"
import * as Namespace from "../../../support/Namespace.ts"
import type { Batch, Case, Server, Source } from "./Deal.ts"
import type { Heard, Service, Settings } from "./Services.ts"

/** What an object holds: in state, after an edit, after drift, and on the server that it does not live on. */
export const holds = { stored: 1, edited: 2, drifted: 5, stranger: 9 } as const

export interface Outcome {
  /** Undefined for no change. */
  readonly action: string | undefined
  /** The summaries of its errors, at plan or at apply. */
  readonly errors: ReadonlyArray<string>
  /** The requests about its object. */
  readonly heard: ReadonlyArray<Heard>
  /** What each server has in the end. */
  readonly holds: ReadonlyArray<number | undefined>
}

export interface Played {
  readonly outcomes: ReadonlyArray<Outcome>
  /** Every request, sign-ins too. */
  readonly heard: ReadonlyArray<Heard>
  readonly decoyed: ReadonlyArray<unknown>
}

export interface Stage {
  readonly service: Service
  readonly cli: string
  readonly executable: string
}

export const before = ({ object, drift }: Case): ReadonlyArray<number | undefined> =>
  object === "new"
    ? [undefined, undefined]
    : [{ none: holds.stored, changed: holds.drifted, gone: undefined }[drift], holds.stranger]

const open = async ({ service, cli, executable }: Stage) => {
  const inside = await Namespace.make(...service.stores.map(({ url }) => url))
  for (const port of [443, 5432, 8200]) await inside.decoy(port)
  const workspace = await Workspace.make({
    cli: inside.wrap(cli),
    providers: { [service.name]: executable },
    env: service.env
  })
  const close = () => workspace[Symbol.asyncDispose]().then(inside[Symbol.asyncDispose])
  return { inside, workspace, [Symbol.asyncDispose]: close }
}

const variables = (settings: Settings) =>
  Object.fromEntries(Object.values(settings).map(([value, name]) => [name, String(value)]))

/** A state file with one object, `NAME`, as the wrapper stores it on server 0. */
export const template = async (stage: Stage, name: string): Promise<string> => {
  const { service } = stage
  await using place = await open(stage)
  place.workspace.write(`resource "${service.type}" "a" {\ncount = 1\n${service.body(name, holds.stored)}\n}\n`)
  const { code, output } = await place.workspace.apply({
    env: variables({ ...service.server(0), ...service.login("alice") })
  })
  if (code !== 0) throw new Error(output)
  return readFileSync(join(place.workspace.directory, "terraform.tfstate"), "utf8").replaceAll(name, "NAME")
}

/** Each case takes this many lines, so that an error's line tells its case. */
const lines = 30

const hcl = (service: Service, { id, server, login, unknown, object }: Case, name: string): string => {
  const values = (settings: Settings, later: boolean) =>
    Object.entries(settings).map(([key, [value]]) => [key, value, later] as const)
  const settings = [
    ...values(server === undefined ? {} : service.server(server), unknown.server),
    ...values(login === undefined ? {} : service.login(login), unknown.login),
    ...(unknown.harmless ? [[...service.harmless, true] as const] : [])
  ]
  const text = [
    ...(settings.some(([, , later]) => later)
      ? [`resource "terraform_data" "${id}" { input = ${JSON.stringify(Object.fromEntries(settings))} }`]
      : []),
    `provider "${service.name}" {\nalias = "${id}"`,
    ...settings.map(
      ([key, value, later]) => `${key} = ${later ? `terraform_data.${id}.output.${key}` : JSON.stringify(value)}`
    ),
    `}\nresource "${service.type}" "${id}" {\nprovider = ${service.name}.${id}\ncount = ${object === "removed" ? 0 : 1}`,
    `${service.body(name, object === "edited" ? holds.edited : holds.stored)}\n}`
  ].join("\n")
  return text + "\n".repeat(lines - text.split("\n").length + 1)
}

const stateOf = (
  service: Service,
  stored: string,
  cases: ReadonlyArray<Case>,
  nameOf: (one: Case) => string,
  wrapped: boolean
) => {
  const resources = cases.flatMap((one) => {
    if (one.object === "new") return []
    const [resource] = JSON.parse(stored.replaceAll("NAME", nameOf(one))).resources
    const [instance] = resource.instances
    const [, own] = Effect.runSync(Marks.take(Buffer.from(instance.private, "base64")))
    if (!wrapped || !one.recorded) instance.private = Buffer.from(own).toString("base64") || undefined
    if (one.object === "tainted") instance.status = "tainted"
    return { ...resource, name: one.id, provider: `provider["${namespace}/${service.name}"].${one.id}` }
  })
  return JSON.stringify({ ...JSON.parse(stored), resources })
}

/** Puts what stands outside the blocks in place, and gives the shell's part. The bare provider reads no file, so it gets variables. */
const surround = (
  workspace: Workspace,
  service: Service,
  { server, login }: Batch,
  other: boolean,
  wrapped: boolean
) => {
  const from = (source: Source): Settings => ({
    ...(server?.source === source && service.server((other ? 1 - server.value : server.value) as Server)),
    ...(login?.source === source && service.login(login.value))
  })
  if (!wrapped) return variables({ ...from("file"), ...from(".env"), ...from("shell") })
  workspace.write(
    Object.entries(variables(from(".env")))
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
    ".env"
  )
  const file = Object.entries(from("file")).map(([key, [value]]) => [key, value])
  workspace.write(JSON.stringify(Object.fromEntries(file)), `.${service.name}rc.json`)
  return variables(from("shell"))
}

/** `tag` ends the names of this run's objects. */
export const play = async (
  stage: Stage,
  batch: Batch,
  stored: string,
  tag: string,
  wrapped: boolean
): Promise<Played> => {
  const { service } = stage
  const nameOf = ({ id }: Case) => id + tag
  for (const [server, store] of service.stores.entries())
    await store.put(
      batch.cases.flatMap((one) => [before(one)[server] ?? []].flat().map((value) => [nameOf(one), value] as const))
    )
  await using place = await open(stage)
  const { workspace, inside } = place
  service.heard.length = 0
  const errors = new Map<Case, Array<string>>(batch.cases.map((one) => [one, []]))
  const actions = new Map<Case, string | undefined>()
  let left = batch.cases
  const note = ({ code, diagnostics, output }: Result): void => {
    const own = diagnostics.filter(({ severity }) => severity === "error")
    if (code !== 0 && own.length === 0) throw new Error(output)
    const caseOf = ({ line = 0, address = "", summary, detail }: Diagnostic) =>
      left.find((one) => address.includes(`.${one.id}[`) || (summary + detail).includes(nameOf(one))) ??
      left[Math.floor((line - 1) / lines)]
    for (const error of own) errors.get(caseOf(error) as Case)?.push(error.summary)
    // The error of a delete has neither an address nor a line, and may not name its object.
    for (const { summary, detail } of own.filter((error) => caseOf(error) === undefined)) {
      const one = left.find((one) => output.includes(`.${one.id}[0]: Destruction errored`) && !errors.get(one)?.length)
      if (one === undefined) throw new Error(`This error is of no case: ${summary}: ${detail}`)
      errors.get(one)?.push(summary)
    }
  }

  // One error keeps a plan from being saved, so it is made again for the cases that passed and have something to apply.
  const env = surround(workspace, service, batch, false, wrapped)
  while (left.length > 0) {
    workspace.write(left.map((one) => hcl(service, one, nameOf(one))).join(""))
    workspace.write(stateOf(service, stored, left, nameOf, wrapped), "terraform.tfstate")
    const plan = await workspace.plan({ env, args: ["-out=saved", `-refresh=${batch.refresh}`] })
    note(plan)
    for (const one of left) actions.set(one, plan.changes[`${service.type}.${one.id}[0]`])
    if (plan.code === 0) break
    left = left.filter((one) => errors.get(one)?.length === 0 && actions.get(one))
  }
  if (left.length > 0)
    note(await workspace.apply({ env: surround(workspace, service, batch, batch.switches, wrapped), args: ["saved"] }))

  const heard = [...service.heard]
  const ends = await Promise.all(service.stores.map((store) => store.get(batch.cases.map(nameOf))))
  const outcomes = batch.cases.map((one, index) => ({
    action: actions.get(one),
    errors: errors.get(one) ?? [],
    heard: heard.filter(({ text }) => text.includes(nameOf(one))),
    holds: ends.map((all) => all[index])
  }))
  return { outcomes, heard, decoyed: inside.contacts() }
}

/** Points a stored object at server 1, which lacks it, and applies again with the variable that the error offers for that. */
export const onAnEmptyServer = async (stage: Stage, stored: string, name: string) => {
  const { service } = stage
  await using place = await open(stage)
  const { workspace } = place
  workspace.write(`resource "${service.type}" "a" {\ncount = 1\n${service.body(name, holds.stored)}\n}\n`)
  workspace.write(stored.replaceAll("NAME", name), "terraform.tfstate")
  const env = variables({ ...service.server(1), ...service.login("alice") })
  service.heard.length = 0
  const refused = await workspace.destroy({ env })
  const sent = service.heard.length
  const [, variable = "", value] = /(\w+_ACCEPT_EMPTY_TARGET)=(\S+)/.exec(refused.diagnostics[0]?.detail ?? "") ?? []
  const { code } = await workspace.apply({ env: { ...env, [variable]: value } })
  return { refused: refused.code, sent, accepted: code, holds: await service.stores[1].get([name]) }
}
