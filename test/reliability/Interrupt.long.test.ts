import { execFile } from "node:child_process"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { test, vi } from "vitest"
import { type Running, Workspace } from "../../src/testing/Workspace.ts"
import * as AzureAd from "../support/AzureAd.ts"
import { type fixture, runtimes, scratch } from "../support/Build.ts"
import { oneCli } from "../support/Programs.ts"

const apply = ["apply", "-json", "-auto-approve"]
const patiently = { timeout: 60_000 }

const sockets = (folder: string) => readdirSync(folder).filter((name) => name.startsWith("plansafe-"))

/** An orphan that has exited stays a zombie in a container whose first process reaps nothing. */
const isRunning = (pid: number) =>
  new Promise((resolve) =>
    execFile("ps", ["-o", "stat=", "-p", String(pid)], (_, out) => resolve(/^\s*[^Z\s]/.test(out)))
  )

const interrupted = async (running: Running) => {
  const pressed = performance.now()
  running.interrupt()
  const { code, diagnostics } = await running.done
  return { code, said: diagnostics.map(({ detail }) => detail).join(), millis: performance.now() - pressed }
}

/** An apply whose create has its id, and will neither return nor heed its signal. */
const stuck = async (cli: string, make: typeof fixture) => {
  const TMPDIR = scratch()
  const providers = { unruly: await make("test/reliability/UnrulyProvider.ts") }
  const workspace = await Workspace.make({ cli, providers, env: { TMPDIR } })
  workspace.write(`resource "unruly_thing" "it" { mode = "ignores its signal" }`)
  const running = workspace.start(apply)
  const pid = await vi.waitUntil(() => {
    const { directory } = workspace
    return readdirSync(directory).includes("pid") && Number(readFileSync(join(directory, "pid"), "utf8"))
  }, patiently)
  return { workspace, running, pid, TMPDIR, [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose]() }
}

oneCli("an apply that is cut short", (cli) => {
  // The tests of Ctrl-C run one at a time: a handler's grace takes 3 of the 5 seconds, and a busy machine the rest.
  test("Ctrl-C while Graph is silent after the POST ends within 5 s with the object in state", async ({ expect }) => {
    await using azure = await AzureAd.start(cli, { env: { AAD_USE_BETA_FEATURES: "true" } })
    const { graph, workspace } = azure
    workspace.write(`resource "azuread_group" "it" {
      display_name      = "Team"
      security_enabled  = true
      writeback_enabled = true
    }`)
    graph.fault = ({ method }) => (method === "PATCH" ? "hang" : undefined)
    const running = workspace.start(apply)
    await vi.waitUntil(() => graph.requests.some(({ method }) => method === "PATCH"), patiently)
    const { code, said, millis } = await interrupted(running)
    expect([code, said]).toEqual([1, expect.stringContaining("It was interrupted")])
    expect(millis).toBeLessThan(5000)
    const { attributes, tainted } = workspace.state()["azuread_group.it"] ?? {}
    expect([tainted, graph.objects("groups").map(({ id }) => id)]).toEqual([true, [attributes?.id]])
  })

  test.for(runtimes)(
    "Ctrl-C ends a handler that ignores its signal within 5 s, with the object in state: %s",
    async ([, make], { expect }) => {
      await using run = await stuck(cli, make)
      const { code, said, millis } = await interrupted(run.running)
      expect([code, said]).toEqual([1, expect.stringContaining("It was interrupted")])
      expect(millis).toBeLessThan(5000)
      expect(run.workspace.state()).toMatchObject({
        "unruly_thing.it": { tainted: true, attributes: { id: "ignores its signal" } }
      })
      expect([await isRunning(run.pid), sockets(run.TMPDIR)]).toEqual([false, []])
    }
  )

  test.concurrent.for(runtimes)(
    "after kill -9 of the CLI the provider exits and leaves no socket: %s",
    async ([, make], { expect }) => {
      await using run = await stuck(cli, make)
      expect([await isRunning(run.pid), sockets(run.TMPDIR).length]).toEqual([true, 1])
      run.running.signal("SIGKILL")
      await vi.waitUntil(async () => !(await isRunning(run.pid)), { ...patiently, interval: 200 })
      expect(sockets(run.TMPDIR)).toEqual([])
    }
  )
})
