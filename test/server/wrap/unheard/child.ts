/** A child that speaks gRPC through grpc-js, and has calls and fields that plansafe has never heard of. */
import { EventEmitter, once } from "node:events"
import { join } from "node:path"
import { Server, ServerCredentials, status } from "@grpc/grpc-js"
import * as Calls from "../../../../src/server/protocol/Calls.ts"
import * as Method from "../../../../src/server/protocol/Method.ts"
import * as Protobuf from "../../../../src/server/protocol/Protobuf.ts"
import { type Protocol, protocols } from "../../../../src/server/protocol/Protocol.ts"

const protocol = protocols[1] as Protocol
const server = new Server({ "grpc.max_receive_message_length": -1 })
const same = (bytes: Uint8Array) => Buffer.from(bytes)
const on = (name: string, type: string, handler) =>
  server.register(name.startsWith("/") ? name : `/${protocol.service}/${name}`, handler, same, same, type)
const unary = (name: string, answer: (request: Buffer) => Uint8Array | Promise<Uint8Array>) =>
  on(name, "unary", async ({ request }, reply) => reply(null, await answer(request)))

const text = (name: string, more = {}) => ({ name, type: '"string"', optional: true, ...more })
const Schema = Method.method(Calls.GetProviderSchema, protocol)
const schema = Buffer.concat([
  Schema.reply.encode({
    provider: {
      block: {
        attributes: [
          text("host", { optional: undefined, required: true }),
          text("token", { sensitive: true }),
          text("key"),
          text("region")
        ]
      }
    },
    resources: [{ name: "unheard_thing", schema: { block: { attributes: [text("password", { sensitive: true })] } } }]
  }),
  // A type of 5 MB that no decoder could read, and a field of the future.
  Protobuf.single(
    2,
    Protobuf.bytes,
    Buffer.concat([
      Protobuf.single(1, Protobuf.string, "unheard_large"),
      Protobuf.single(2, Protobuf.bytes, Buffer.alloc(5e6, 0xff))
    ])
  ),
  Protobuf.single(99, Protobuf.string, "from the future")
])

const seen: Array<string> = []
const events = new EventEmitter()
let printing: { write(bytes: Uint8Array): void } | undefined

unary("GetSchema", () => schema)
unary("PrepareProviderConfig", () => new Uint8Array())
unary("Configure", (request) => {
  seen.push(
    `Configure ${request
      .toString("latin1")
      .replace(/[^\w.-]+/g, " ")
      .trim()}`
  )
  return new Uint8Array()
})
unary("ReadResource", (request) => {
  const printed = request.toString("latin1").replace(/[^ -~]+/g, " ")
  console.error(`[DEBUG] read ${printed} with ${seen.join()}`)
  printing?.write(Protobuf.single(2, Protobuf.string, `printed ${printed}\n`))
  return Buffer.concat([Protobuf.single(3, Protobuf.string, "null"), Protobuf.single(99, Protobuf.bytes, request)])
})
unary("ApplyResourceChange", async (request) => {
  if (request.includes("crash")) {
    console.error("panic: runtime error: index out of range\n\ngoroutine 1 [running]:")
    process.exit(2)
  }
  console.error("applying")
  await once(events, "stop")
  return Protobuf.single(99, Protobuf.string, "stopped")
})
unary("Stop", () => {
  events.emit("stop")
  return new Uint8Array()
})
unary("Tell", () => Buffer.from(JSON.stringify({ seen, pid: process.pid, env: process.env })))
unary("/plugin.GRPCController/Shutdown", () => process.exit(0))
on("/plugin.GRPCStdio/StreamStdio", "serverStream", (call) => {
  printing = call
})
on("Refuse", "unary", (_, reply) => reply({ code: status.FAILED_PRECONDITION, details: "Not today: 100% sûr" }))
on("Converse", "bidi", (call) =>
  call.on("data", (said) => call.write(Buffer.from(`heard ${said}`))).on("end", () => call.end())
)

const socket = join(process.env.PLUGIN_UNIX_SOCKET_DIR ?? "", "plugin")
server.bindAsync(`unix:${socket}`, ServerCredentials.createInsecure(), () => console.log(`1|5|unix|${socket}|grpc|`))
