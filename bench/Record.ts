/** `Record.ts ENTRY FOLDER` records a provider's replies to a plan of one pet, and packages `providers/Replay.ts` with them. */
import assert from "node:assert/strict"
import { writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import * as Bundle from "../src/cli/Bundle.ts"
import * as Executable from "../src/cli/package/Executable.ts"
import * as Header from "../src/cli/package/Header.ts"
import * as Layout from "../src/cli/package/Layout.ts"
import type { Value } from "../src/model/value/Value.ts"
import { launch } from "../src/provider/Launch.ts"
import * as Certificate from "../src/server/plugin/Certificate.ts"
import * as Frames from "../src/server/plugin/Frames.ts"
import * as GrpcService from "../src/server/plugin/GrpcService.ts"
import type { Output } from "../src/server/plugin/Output.ts"
import * as Calls from "../src/server/protocol/Calls.ts"
import { toValue } from "../src/server/protocol/Convert.ts"
import * as Method from "../src/server/protocol/Method.ts"
import { type Protocol, protocols } from "../src/server/protocol/Protocol.ts"
import type { Recording } from "./providers/Replay.ts"

const [entry = "", folder = ""] = process.argv.slice(2)
const protocol = protocols.find(({ version }) => version === 6) as Protocol
const provider = (await import(resolve(entry))).default
const service = GrpcService.open(protocol, async () => launch(provider), { scrub: (text) => text } as Output)
const session = await service.session()

const replies: Record<string, string> = {}
const record = async <C extends Method.Any>(call: C, request: Method.RequestOf<C>): Promise<void> => {
  const { path, request: message } = Method.method(call, protocol)
  const method = service.methods.get(path)
  if (method?.kind !== "unary") throw new Error(`${path} has no single reply.`)
  replies[path] = Frames.frame(await method.answer(message.encode(request), new AbortController())).toString("base64")
}

const settings = { config: toValue(session.provider.type, new Map()) }
const { type } = session.resources.get("random_pet") ?? assert.fail(`${entry} has no random_pet.`)
const pet = { typeName: "random_pet", config: toValue(type, new Map<string, Value>([["prefix", "pet-0"]])) }
await record(Calls.GetProviderSchema, {})
await record(Calls.GetResourceIdentitySchemas, {})
await record(Calls.ValidateProviderConfig, settings)
await record(Calls.ConfigureProvider, settings)
await record(Calls.ValidateResourceConfig, pet)
await record(Calls.PlanResourceChange, pet)

const { key, certificate } = Certificate.make()
const recording: Recording = { key, cert: certificate.toString(), replies }
const source = `import { replay } from "${Bundle.entryModule}"; replay(${JSON.stringify(recording)})`
const compiled = await Executable.compile(await Bundle.modules("bench/providers/Replay.ts", source), Header.host, true)
const { executable, beside } = await Layout.of(Header.host, compiled)
for (const [name, bytes] of Object.entries({ "terraform-provider-random": executable, ...beside })) {
  writeFileSync(join(folder, name), bytes, { mode: 0o755 })
  console.log(join(folder, name))
}
