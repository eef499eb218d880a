/** Plays the CLI's part against a provider's process. */
import { spawn } from "node:child_process"
import { X509Certificate } from "node:crypto"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { type ChannelCredentials, Client, credentials } from "@grpc/grpc-js"
import { onTestFinished } from "vitest"
import * as Bundle from "../../../src/cli/Bundle.ts"
import * as Certificate from "../../../src/server/plugin/Certificate.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"
import { root, scratch } from "../../support/Build.ts"

export type Name = keyof typeof Calls
export type Request<N extends Name> = Method.RequestOf<(typeof Calls)[N]>

const calls = { ...Calls }

export const cookie = { TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2" }

/** The executable that serves EchoSession.ts. */
export const buildEcho = async (): Promise<string> => {
  const source = `import { run } from "../../../src/server/plugin/Plugin.ts"
    run(async () => (await import("${Bundle.entryModule}")).default)`
  const script = await Bundle.make(join(root, "test/server/plugin/EchoSession.ts"), source, { standalone: true })
  const path = join(scratch(), "terraform-provider-echo")
  writeFileSync(path, `#!/usr/bin/env node\n${script}`, { mode: 0o755 })
  return path
}

export const identity = () => {
  const { key, certificate } = Certificate.make()
  return { key: Buffer.from(key), pem: Buffer.from(certificate.toString()) }
}

export const launch = async (
  executable: string,
  env: NodeJS.ProcessEnv = {},
  { node = process.execPath, cwd = root } = {}
) => {
  const cli = identity()
  const child = spawn(node, [executable], {
    cwd,
    env: { ...cookie, PLUGIN_PROTOCOL_VERSIONS: "5,6", PLUGIN_CLIENT_CERT: cli.pem.toString(), ...env }
  })
  const exited = once(child, "close").then(([code]) => code)
  onTestFinished(async () => {
    child.kill()
    await exited
  })
  let stderr = ""
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text
  })
  const [line]: Array<string> = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(() => Promise.reject(new Error(stderr)))
  ])
  const [, version, , socket = "", , encoded] = String(line).split("|")
  const server = encoded ? Buffer.from(new X509Certificate(Buffer.from(encoded, "base64")).toString()) : undefined
  const protocol = protocols.find((protocol) => protocol.version === Number(version))
  if (protocol === undefined) throw new Error(`Bad handshake: ${line}`)

  const clients: Array<Client> = []
  const connect = (channel: ChannelCredentials) => {
    const client = new Client(`unix:${socket}`, channel, { "grpc.max_receive_message_length": -1 })
    onTestFinished(() => client.close())
    clients.push(client)
    return (path: string, request: Uint8Array = new Uint8Array()) =>
      new Promise<Buffer>((resolve, reject) => {
        const same = (bytes: Buffer) => bytes
        client.makeUnaryRequest(path, same, same, Buffer.from(request), (error, response) =>
          response === undefined ? reject(error) : resolve(response)
        )
      })
  }
  const send = connect(server ? credentials.createSsl(server, cli.key, cli.pem) : credentials.createInsecure())
  const call = async <N extends Name>(name: N, request: Request<N> | Uint8Array = new Uint8Array()) => {
    const method = Method.method(calls[name], protocol)
    const bytes = request instanceof Uint8Array ? request : method.request.encode(request)
    return method.reply.decode(await send(method.path, bytes))
  }
  return {
    child,
    exited,
    line,
    socket,
    server,
    connect,
    client: clients[0] as Client,
    send,
    call,
    stderr: () => stderr
  }
}
