/** Gates on the wire in a served provider, which is the only kind whose global `fetch` obeys them. */
import { createServer } from "node:https"
import { dirname } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { launch } from "../server/plugin/Launched.ts"
import { runtimes } from "../support/Build.ts"
import * as Certificate from "../support/graph/Certificate.ts"
import * as Loopback from "../support/graph/Loopback.ts"

const ways = ["kit", "network", "global", "sdk"]

test.each(runtimes)("under the kill switch, no client of a %s provider reaches beta", async (_, build) => {
  const executable = await build("test/network/Trespasser.ts")
  const certificate = await Certificate.make()
  onTestFinished(certificate.remove)
  const received: Array<string | undefined> = []
  await using server = await Loopback.listen(
    createServer(certificate, ({ url }, reply) => {
      received.push(url)
      reply.setHeader("content-type", "application/json").end("{}")
    })
  )
  const open = async (more: NodeJS.ProcessEnv) => {
    const env = { PATH: dirname(process.execPath), NODE_EXTRA_CA_CERTS: certificate.file, ...more }
    const { call } = await launch(executable, env, { node: "/usr/bin/env" })
    await call("ConfigureProvider", { config: { json: JSON.stringify({ endpoint: server.url, use_beta: true }) } })
    return async (way: string, version: string) => {
      const config = { json: JSON.stringify({ way, version }) }
      const { diagnostics = [] } = await call("ReadDataSource", { typeName: "trespasser_call", config })
      return [diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join(), received.splice(0)]
    }
  }
  const [killed, allowed] = [await open({ LAB_NO_BETA: "true" }), await open({})]
  for (const way of ways) {
    const refusal = expect.stringMatching(/A request needs beta features.*unset the environment variable LAB_NO_BETA/s)
    expect(await killed(way, "beta"), way).toEqual([refusal, []])
    expect(await killed(way, "v1.0"), way).toEqual(["", ["/v1.0/me"]])
    expect(await allowed(way, "beta"), way).toEqual(["", ["/beta/me"]])
  }
})
