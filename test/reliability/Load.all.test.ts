import { createHash } from "node:crypto"
import { expect, test } from "vitest"
import * as AzureAd from "../support/AzureAd.ts"
import type * as Emulator from "../support/graph/Emulator.ts"
import { eachCli } from "../support/Programs.ts"

const count = 500
const seed = 6
const args = ["-parallelism=50"]

const main = (count: number) => `resource "azuread_group" "many" {
  count             = ${count}
  display_name      = "group-\${count.index}"
  security_enabled  = true
  writeback_enabled = count.index % 10 == 0 ? true : null
}`

/**
 * Drops a tenth of the requests and throttles another tenth. A request's fate depends on what it asks about which
 * group, and on how often it has been asked before, so the order of arrival changes no write's fate.
 */
const weather = (graph: Emulator.Emulator) => {
  const attempts = new Map<string, number>()
  const names = new Map<unknown, unknown>()
  const nameOf = (id: string) => {
    if (!names.has(id)) for (const group of graph.objects("groups")) names.set(group.id, group.displayName)
    return names.get(id)
  }
  return ({ method, version, path, body, tenant }: Emulator.Request): Emulator.Fault | undefined => {
    // Which requests carry a revoked token is a matter of timing.
    if (tenant === undefined) return undefined
    const id = /^\/groups\/(.+)/.exec(path)?.[1]
    const key = `${method} ${version} ${id ? nameOf(id) : (body?.displayName ?? "")}`
    const attempt = attempts.get(key) ?? 0
    attempts.set(key, attempt + 1)
    const roll = createHash("sha256").update(`${seed} ${key} ${attempt}`).digest().readUInt32BE() % 10
    return roll === 0 ? "drop" : roll === 1 ? { status: 429, retryAfter: 0.05 } : undefined
  }
}

eachCli("500 groups, 50 at a time, on a Graph that throttles, drops requests and revokes tokens", (cli) => {
  test("sign in once at a time, are neither doubled nor lost, and converge in three applies", async () => {
    await using azure = await AzureAd.start(cli, {
      env: { AAD_USE_BETA_FEATURES: "true" },
      emulator: { signInMillis: 50 }
    })
    const { graph, workspace } = azure
    workspace.write(main(count))
    const fate = weather(graph)
    let asked = 0
    graph.fault = (request) => {
      if (++asked === 200) graph.revokeTokens()
      return fate(request)
    }

    const signIns = new Set<number>()
    const missing: Array<number> = []
    while (missing.at(-1) !== 0 && missing.length < 3) {
      asked = 0
      const { code, diagnostics } = await workspace.apply({ args })
      const requests = graph.take()
      for (const { version, status } of requests) if (version === "login") signIns.add(status)
      expect(requests.map(({ status }) => status)).toEqual(expect.arrayContaining([0, 401, 429]))

      const saved = Object.values(workspace.state())
      const held = graph.objects("groups")
      expect(saved.map(({ attributes }) => `${attributes.display_name} ${attributes.id}`).sort()).toEqual(
        held.map(({ displayName, id }) => `${displayName} ${id}`).sort()
      )
      expect(new Set(held.map(({ displayName }) => displayName)).size).toBe(held.length)
      expect(saved.filter(({ tainted }) => tainted)).toEqual([])

      // Only a create whose POST was dropped fails: the client cannot know that Graph did not act on it.
      const dropped = requests.filter(({ path, status }) => path === "/groups" && status === 0)
      expect(diagnostics.map(({ detail }) => detail)).toEqual(
        dropped.map(() => expect.stringContaining("The reply to this request was lost"))
      )
      expect([code, count - held.length]).toEqual([Math.sign(dropped.length), dropped.length])
      missing.push(dropped.length)
    }
    expect(missing).toEqual([69, 6, 0])
    expect(await workspace.plan({ args })).toEqual(expect.objectContaining({ code: 0, diagnostics: [], changes: {} }))
    expect([...signIns].sort()).toEqual([0, 200, 429])
    expect(graph.mostSignInsAtOnce()).toBe(1)
  }, 240_000)
})

eachCli("an apply that outlasts its token", (cli) => {
  test("tokens of 2 s serve 10 s of creates, 50 at a time, with one sign-in at a time", async () => {
    // Five rounds of 50 creates, which take 2 s each, cannot end sooner on any machine.
    const groups = 250
    await using azure = await AzureAd.start(cli, {
      env: { AAD_USE_BETA_FEATURES: "true" },
      emulator: { tokenLifetime: 2, createMillis: 2000, signInMillis: 50 }
    })
    const { graph, workspace } = azure
    workspace.write(main(groups))
    const times: Array<number> = []
    graph.fault = () => void times.push(performance.now())
    expect(await workspace.apply({ args })).toMatchObject({ code: 0, diagnostics: [] })

    const seconds = (Math.max(...times) - Math.min(...times)) / 1000
    const signIns = graph.take().filter(({ version }) => version === "login").length
    expect(seconds).toBeGreaterThanOrEqual(10)
    // Each round needs a new token, and a token is renewed no sooner than halfway through its life.
    expect(signIns).toBeGreaterThanOrEqual(5)
    expect(signIns).toBeLessThanOrEqual(2 * seconds)
    expect(graph.mostSignInsAtOnce()).toBe(1)

    const held = graph.objects("groups")
    expect(held.map(({ displayName }) => displayName).sort()).toEqual(
      Array.from({ length: groups }, (_, n) => `group-${n}`).sort()
    )
    expect(
      held.filter(({ writebackConfiguration }) => (writebackConfiguration as Emulator.Json).isEnabled)
    ).toHaveLength(groups / 10)
    expect(
      Object.values(workspace.state())
        .map(({ attributes }) => attributes.id)
        .sort()
    ).toEqual(held.map(({ id }) => id).sort())
  }, 240_000)
})
