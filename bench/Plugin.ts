/** Plays the CLI's part against a provider's process, over mutual TLS. */
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { X509Certificate } from "node:crypto"
import { once } from "node:events"
import { dirname } from "node:path"
import { createInterface } from "node:readline"
import { Client, credentials } from "@grpc/grpc-js"
import * as Certificate from "../src/server/plugin/Certificate.ts"
import * as Calls from "../src/server/protocol/Calls.ts"
import * as Method from "../src/server/protocol/Method.ts"
import { protocols } from "../src/server/protocol/Protocol.ts"
import type { Program } from "./Programs.ts"

const calls = { ...Calls }
type Served = typeof calls

export interface Plugin extends AsyncDisposable {
  readonly pid: number
  /** Milliseconds from the spawn. */
  readonly handshake: number
  /** Rejects on a diagnostic. `at` is when the reply came, in milliseconds from the spawn. */
  call<N extends keyof Served>(
    name: N,
    request?: Method.RequestOf<Served[N]>
  ): Promise<Method.ReplyOf<Served[N]> & { readonly at: number }>
}

const identity = Certificate.make()
const key = Buffer.from(identity.key)
const certificate = identity.certificate.toString()

const same = (bytes: Buffer): Buffer => bytes

export const launch = async (program: Program, variables: NodeJS.ProcessEnv = {}): Promise<Plugin> => {
  const env = {
    ...program.env(),
    ...variables,
    TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    PLUGIN_PROTOCOL_VERSIONS: "5,6",
    PLUGIN_CLIENT_CERT: certificate
  }
  const start = performance.now()
  const child = spawn(program.executable, {
    cwd: dirname(program.executable),
    env,
    stdio: ["ignore", "pipe", "ignore"]
  })
  const exited = once(child, "exit")
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited])
  const handshake = performance.now() - start

  const [, version, , socket, , encoded] = String(line).split("|")
  const protocol = protocols.find((one) => one.version === Number(version))
  assert.ok(protocol && encoded && child.pid, `${program.label} gave no handshake with a certificate: ${line}`)
  const server = Buffer.from(new X509Certificate(Buffer.from(encoded, "base64")).toString())
  const client = new Client(`unix:${socket}`, credentials.createSsl(server, key, Buffer.from(certificate)), {
    "grpc.max_receive_message_length": -1
  })
  const send = (path: string, request: Uint8Array): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      client.makeUnaryRequest(path, same, same, Buffer.from(request), (error, reply) =>
        reply === undefined ? reject(error) : resolve(reply)
      )
    })
  return {
    pid: child.pid,
    handshake,
    call: async (name, request) => {
      const method = Method.method(calls[name], protocol)
      const bytes = await send(method.path, request ? method.request.encode(request) : new Uint8Array())
      const at = performance.now() - start
      const reply = method.reply.decode(bytes)
      assert.deepEqual((reply as { diagnostics?: unknown }).diagnostics, undefined)
      return { ...reply, at }
    },
    [Symbol.asyncDispose]: async () => {
      // A Go provider leaves without answering.
      await Promise.allSettled([send("/plugin.GRPCController/Shutdown", new Uint8Array())])
      client.close()
      await exited
    }
  }
}
