import * as Effect from "effect/Effect"
import { unknown } from "plansafe"
import { expect, test, vi } from "vitest"
import type { Value } from "../../../src/model/value/Value.ts"
import * as Vault from "../../support/vault/Vault.ts"

const run = Effect.runPromise

const start = async (settings?: Record<string, Value>) => {
  const vault = await Vault.session(settings)
  const token = vault.ephemeralResources.get("vault_token") ?? expect.fail()
  const open = (given: Record<string, Value>, deferralAllowed = false) =>
    run(token.open({ config: Vault.object(token, given), deferralAllowed }))
  return { vault, token, open }
}

test("each lease is renewed and closed by its own bytes, once", async () => {
  const { vault, token, open } = await start()
  const [first, second] = [await open({ role: "renewed" }), await open({ role: "plain" })]
  expect([first.renewAt, second.renewAt]).toEqual([expect.any(Date), undefined])
  expect(await run(token.renew(first))).toEqual({ private: first.private, renewAt: expect.any(Date), diagnostics: [] })
  expect((await run(token.renew(first))).renewAt).toBeUndefined()
  for (const opened of [second, second, first]) await run(token.close(opened))
  await run(vault.close)
  expect(vault.all()).toEqual([
    "lease renewed",
    "lease plain",
    "renew renewed",
    "renew renewed",
    "revoke plain",
    "revoke renewed",
    "disconnect"
  ])
})

test("a lease that the CLI never closes is released at exit, before its client", async () => {
  const { vault, open } = await start({ use_beta: true })
  await open({ role: "a" })
  await open({ role: "b", scope: "wide" })
  vault.all()
  await run(vault.close)
  expect(vault.all()).toEqual(["revoke a", "beta revoke b", "disconnect"])
})

test.each([
  ["refused", "No policy for this role"],
  ["invalid", "value must be a string"]
])("an open that fails is released at once, since no Close follows: %s", async (role, why) => {
  const { vault, open } = await start()
  expect(Vault.said(await open({ role }))).toContain(why)
  expect(vault.sent()).toEqual([`lease ${role}`, `revoke ${role}`])
})

test("a lease that arrives after the time-out is released, and the exit waits for that", async () => {
  const { vault, open } = await start()
  const timeouts = new Map([
    ["open", "1ms"],
    ["renew", null],
    ["close", null]
  ])
  expect(Vault.said(await open({ role: "deaf", timeouts }))).toContain("timed out after 1ms")
  await run(vault.close)
  expect(vault.all()).toEqual(["lease deaf", "revoke deaf", "disconnect"])
})

test("an open whose call is cancelled runs to its end, and is released at exit", async () => {
  const { vault, token } = await start()
  const call = Effect.runFork(token.open({ config: Vault.object(token, { role: "slow" }), deferralAllowed: false }))
  await vi.waitFor(() => expect(vault.sent()).toEqual(["lease slow"]), { interval: 1 })
  call.interruptUnsafe()
  await run(Effect.andThen(vault.stop, vault.close))
  expect(vault.all()).toEqual(["revoke slow", "disconnect"])
})

test("Ctrl-C refuses a new lease, and does not stop an open one from closing", async () => {
  const { vault, token, open } = await start()
  const opened = await open({ role: "a" })
  await run(vault.stop)
  expect(Vault.said(await open({ role: "b" }))).toContain("interrupted")
  expect((await run(token.close(opened))).diagnostics).toEqual([])
  expect(vault.sent()).toEqual(["lease a", "revoke a"])
})

test("a failed renewal is told again at the close only to a CLI that dropped it, and no failure shows the secret", async () => {
  const { vault, token, open } = await start()
  const error = "error: Cannot renew vault_token: The lease (sensitive) has run out."
  for (const dropsReply of [true, false]) {
    const opened = await open({ role: "expiring" })
    const renewed = await run(token.renew(opened))
    const closed = await run(token.close(dropsReply ? opened : renewed))
    expect([Vault.said(renewed), Vault.said(closed)]).toEqual([error, dropsReply ? error : ""])
    expect(vault.sent()).toEqual(["lease expiring", "renew expiring", "revoke expiring"])
  }
  const closed = await run(token.close(await open({ role: "sticky" })))
  expect(Vault.said(closed)).toBe("error: Cannot close vault_token: The lease (sensitive) cannot be revoked.")
})

test.each([
  ["a closed gate", {}, { scope: "wide" }, /^error: scope needs beta features/],
  ["an undecided gate", { use_beta: unknown }, { scope: "wide" }, /^warning: .*use_beta.*Nothing was sent/s],
  ["an unknown setting", { release: unknown }, {}, /^warning: vault_token is not opened until release is known/],
  ["a rule", {}, { role: "far too long a role" }, /^error: Invalid role.*in the ephemeral block/s]
])("%s lets nothing be sent", async (_, settings, given, message) => {
  const { vault, open } = await start(settings)
  expect(Vault.said(await open({ role: "a", ...given }))).toMatch(message)
  expect(vault.sent()).toEqual([])
})

test("a rule can be waived, and a CLI that allows it is asked to defer", async () => {
  const { vault, open } = await start()
  await open({ role: "far too long a role", ignore_validation: ["role"] })
  expect(vault.sent()).toEqual(["lease far too long a role"])
  expect((await (await start({ release: unknown })).open({ role: "a" }, true)).deferred).toBe(true)
})
