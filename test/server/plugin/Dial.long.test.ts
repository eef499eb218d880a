/** A released Go provider behind a loopback port, which is where go-plugin listens on Windows. */
import { execFile } from "node:child_process"
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import * as Http2 from "node:http2"
import { join } from "node:path"
import { promisify } from "node:util"
import { expect, onTestFinished, test, vi } from "vitest"
import * as Bundle from "../../../src/cli/Bundle.ts"
import * as Bun from "../../../src/cli/package/Bun.ts"
import { host } from "../../../src/cli/package/Header.ts"
import * as Certificate from "../../../src/server/plugin/Certificate.ts"
import * as ChildProcess from "../../../src/server/plugin/ChildProcess.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"
import { root, scratch } from "../../support/Build.ts"
import { inMirror, needs } from "../../support/Programs.ts"
import { identity } from "./Launched.ts"

/** Passes bytes between a port and the provider's socket. `change` is code that edits `env` or the handshake's `parts`. */
const onPort = (provider: string, change: { env?: string; parts?: string } = {}) => {
  const folder = scratch()
  const [executable, portFile] = [join(folder, "child.cjs"), join(folder, "port")]
  const script = `#!${process.execPath}
    const [net, env] = [require("node:net"), { ...process.env }]
    ${change.env ?? ""}
    const child = require("node:child_process").spawn("setpriv", ["--pdeathsig", "KILL", ${JSON.stringify(provider)}], { env })
    child.on("exit", () => process.exit()).stdout.once("data", (line) => {
      const parts = String(line).trim().split("|"), path = parts[3]
      const server = net.createServer((from) => require("node:stream").pipeline(from, net.connect(path), from, () => {}))
      server.listen(0, "127.0.0.1", () => {
        require("node:fs").writeFileSync(${JSON.stringify(portFile)}, String(server.address().port))
        parts.splice(2, 2, "tcp", "127.0.0.1:" + server.address().port)
        ${change.parts ?? ""}
        console.log(parts.join("|"))
      })
    })`
  writeFileSync(executable, script, { mode: 0o755 })
  return { executable, port: () => readFileSync(portFile, "utf8") }
}

const getSchema = "/tfplugin5.Provider/GetSchema"

const launch = (executable: string) => {
  const child = ChildProcess.launch({ executable, protocols, env: process.env, log: () => {} })
  onTestFinished(child.close)
  return async () => Buffer.from(await child.call(getSchema, new Uint8Array())).toString()
}

const answers = async (url: string, options: Http2.SecureClientSessionOptions = {}) => {
  const session = Http2.connect(url, { ...options, rejectUnauthorized: false }).on("error", () => {})
  const call = session.request({ ":method": "POST", ":path": getSchema, "content-type": "application/grpc" })
  call.end(Buffer.alloc(5))
  const answered = Promise.race([once(call, "response").then(() => true), once(call, "close").then(() => false)])
  return answered.catch(() => false).finally(() => session.destroy())
}

needs(["provider-random"], "a child on a port", (mirror) => {
  test("answers its wrapper and no other caller", async () => {
    const { executable, port } = onPort(inMirror(mirror))
    expect(await launch(executable)()).toContain("random_pet")
    const { key, pem } = identity()
    const [plain, secure] = [`http://127.0.0.1:${port()}`, `https://127.0.0.1:${port()}`]
    expect([await answers(plain), await answers(secure), await answers(secure, { key, cert: pem })]).toEqual([
      false,
      false,
      false
    ])
  })

  test("is refused if it speaks plaintext", async () => {
    const { executable } = onPort(inMirror(mirror), { env: "delete env.PLUGIN_CLIENT_CERT" })
    await expect(launch(executable)()).rejects.toThrow("it does not offer TLS")
  })

  test("is not called if the port shows another certificate than the handshake", async () => {
    vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0")
    const other = Certificate.make().certificate.raw.toString("base64")
    const { executable } = onPort(inMirror(mirror), { parts: `parts[5] = "${other}"` })
    await expect(launch(executable)()).rejects.toThrow("The released provider inside this one")
  })

  test("answers a wrapper on Bun", async () => {
    const source = `import { launch } from "${Bundle.entryModule}"
      const child = launch({ executable: process.argv[2], protocols: [{ version: 5 }], env: process.env, log() {} })
      child.call("${getSchema}", new Uint8Array()).then((reply) => console.log(Buffer.from(reply).includes("random_pet"))).finally(child.close)`
    const script = join(scratch(), "wrapper.cjs")
    writeFileSync(
      script,
      await Bundle.make(join(root, "src/server/plugin/ChildProcess.ts"), source, { standalone: true })
    )
    const ran = await promisify(execFile)((await Bun.get(host)).path, [script, onPort(inMirror(mirror)).executable])
    expect(ran.stdout).toBe("true\n")
  })
})
