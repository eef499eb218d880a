import { statSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { dirname } from "node:path"
import { afterEach, expect, onTestFinished, test, vi } from "vitest"
import * as Listener from "../../../src/server/plugin/Listener.ts"
import { scratch } from "../../support/Build.ts"

afterEach(() => vi.unstubAllEnvs())

test.skipIf(process.platform === "win32")(
  "the socket is in the folder, and open to the group, that the host names",
  async () => {
    const [folder, group] = [scratch(), process.getuid?.() === 0 ? 12_345 : process.getgid?.()]
    vi.stubEnv("PLUGIN_UNIX_SOCKET_DIR", folder).stubEnv("PLUGIN_UNIX_SOCKET_GROUP", String(group))
    const { address, close } = await Listener.open()
    onTestFinished(close)
    expect(dirname(dirname(address))).toBe(folder)
    const rights = [address, dirname(address)].map((path) => statSync(path)).map(({ gid, mode }) => [gid, mode & 0o777])
    expect(rights).toEqual([
      [group, 0o660],
      [group, 0o710]
    ])
  }
)

const portFor = async (PLUGIN_MIN_PORT?: number, PLUGIN_MAX_PORT?: number) => {
  const server = createServer()
  onTestFinished(() => void server.close())
  await Listener.onPort(server, {
    PLUGIN_MIN_PORT: `${PLUGIN_MIN_PORT ?? ""}`,
    PLUGIN_MAX_PORT: `${PLUGIN_MAX_PORT ?? ""}`
  })
  return (server.address() as AddressInfo).port
}

test("a port is the first free one of the range", async () => {
  const taken = await portFor()
  const next = await portFor(taken, taken + 20)
  expect([next > taken, next <= taken + 20]).toEqual([true, true])
  await expect(portFor(taken, taken)).rejects.toThrow(`No port from ${taken} to ${taken} is free`)
  await expect(portFor(taken, 1)).rejects.toThrow("with the lower one first")
})
