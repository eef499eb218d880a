import { afterEach, expect, test, vi } from "vitest"
import * as ChildProcess from "../../../src/server/plugin/ChildProcess.ts"
import * as ChildStarter from "../../../src/server/plugin/ChildStarter.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"

afterEach(() => void vi.unstubAllEnvs().restoreAllMocks())

const open = () => {
  const children: Array<{ env: NodeJS.ProcessEnv; closed: boolean }> = []
  vi.spyOn(ChildProcess, "launch").mockImplementation(({ env }) => {
    const child = { env, closed: false, close: async () => void Object.assign(child, { closed: true }) }
    children.push(child)
    return child as never
  })
  return { children, starter: ChildStarter.make("child", protocols[0] as Protocol) }
}

test("the child that was launched early is handed out once, and is then the taker's to close", async () => {
  const { children, starter } = open()
  expect(starter.start({})).toBe(children[0])
  expect(starter.start({})).toBe(children[1])
  await starter.close()
  expect(children).toMatchObject([{ closed: false }, { closed: false }])
})

test("it is replaced if the provider has set a variable since", () => {
  const { children, starter } = open()
  vi.stubEnv("SET_AT_LOAD", "1")
  expect(starter.start({})).toBe(children[1])
  expect(children).toMatchObject([{ closed: true }, { closed: false, env: { SET_AT_LOAD: "1" } }])
})

test("it is closed if the provider never loads", async () => {
  const { children, starter } = open()
  await starter.close()
  expect(children).toMatchObject([{ closed: true }])
})
