import { createHash } from "node:crypto"
import { rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, test } from "vitest"
import * as Limits from "../../src/model/value/Limits.ts"
import * as MsgPack from "../../src/model/value/msgpack/MsgPack.ts"
import { Writer } from "../../src/model/value/msgpack/MsgPackWriter.ts"
import * as Type from "../../src/model/value/Type.ts"
import * as Value from "../../src/model/value/Value.ts"
import type * as Messages from "../../src/server/protocol/Messages.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { launch, type Request } from "../server/plugin/Launched.ts"
import { built, fixture, runtimes, scratch } from "../support/Build.ts"
import { everything, needs } from "../support/Programs.ts"
import provider from "./LimitsProvider.ts"

type Call = "ConfigureProvider" | "UpgradeResourceState" | "ReadResource" | "PlanResourceChange" | "ApplyResourceChange"

const entry = "test/reliability/LimitsProvider.ts"

/** 50 MiB. Many lines that all differ and need escaping are the worst case of the search for secrets. */
const large = (): string =>
  Array.from({ length: 50 * 2 ** 14 }, (_, index) => `${`"${index} `.padEnd(63, "x")}\n`).join("")

// The CLI takes most of the time, so each gets one kind of attribute and one runtime.
needs(["terraform-1.15", "tofu-1.11"], "a 50 MiB attribute", (terraform, tofu) => {
  test.runIf(everything).each([
    ["secret", "Terraform, packaged", terraform, fixture],
    ["open", "OpenTofu, built", tofu, built]
  ])(
    "passes through plan and apply: %s, in %s",
    async (name, _, cli, make) => {
      await using workspace = await Workspace.make({ cli, providers: { limits: await make(entry) } })
      const content = large()
      workspace.write(content, "content.txt")
      workspace.write(`resource "limits_blob" "it" {\n  ${name} = file("content.txt")\n}\n`)
      expect(await workspace.apply()).toMatchObject({ code: 0, changes: { "limits_blob.it": "create" } })
      const stored = workspace.state()["limits_blob.it"]?.attributes
      expect(stored?.id).toBe(createHash("sha256").update(content).digest("hex"))
      expect(stored?.[name] === content).toBe(true)
    },
    300_000
  )
})

test.each(runtimes)("a 50 MiB attribute is read back from state, and plans no change: %s", async (_, make) => {
  const { call } = await launch(await make(entry), { PATH: dirname(process.execPath) }, { node: "/usr/bin/env" })
  await call("ConfigureProvider", { config: { json: "{}" } })
  const [typeName, secret] = ["limits_blob", large()]
  const { value } = await call("UpgradeResourceState", {
    typeName,
    stored: { json: JSON.stringify({ id: "made", secret }) }
  })
  const { value: prior } = await call("ReadResource", { typeName, prior: value })
  const planned = await call("PlanResourceChange", { typeName, prior, config: { json: JSON.stringify({ secret }) } })
  expect([planned.diagnostics, planned.replace]).toEqual([undefined, undefined])
  const bytes = Buffer.from(planned.value?.msgpack ?? [])
  expect(bytes.includes(secret) && bytes.equals(prior?.msgpack ?? new Uint8Array())).toBe(true)
})

const typeName = "limits_thing"
const type = provider.types.resources.get(typeName)?.root.shape.type ?? Type.dynamic
const settings = { config: { json: "{}" } }
const far = 100_000
const onNode = { PATH: dirname(process.execPath), NODE_OPTIONS: "--max-old-space-size=96" }

/** A provider with 256 MiB of data, on Node 96 MiB of it heap, and 10 s of processor time for its whole life. */
const capped = async (make: typeof fixture, env: NodeJS.ProcessEnv = {}, cwd = scratch()) => {
  const node = join(scratch(), "node")
  const script = `#!/bin/sh\nulimit -d ${256 * 1024} && ulimit -t 10 && exec "$@"\n`
  writeFileSync(node, script, { mode: 0o755 })
  const launched = await launch(await make(entry), { ...env, ...onNode }, { node, cwd })
  const ask = async (name: Call, request: Request<Call> | Uint8Array) => {
    const reply: {
      diagnostics?: ReadonlyArray<Messages.Diagnostic> | undefined
      value?: Messages.DynamicValue | undefined
    } = await launched.call(name, request)
    return {
      said: (reply.diagnostics ?? []).map(({ summary, detail }) => `${summary}: ${detail}`).join("\n"),
      value: reply.value?.msgpack ?? new Uint8Array()
    }
  }
  return { ask, answersAgain: async () => expect((await launched.call("GetMetadata")).resources).toHaveLength(2) }
}

const written = (write: (writer: Writer) => void): Uint8Array => {
  const writer = new Writer()
  write(writer)
  return writer.finish()
}

const text = (content: string): Uint8Array => written((writer) => writer.string(content))
const nest = (open: string, levels: number, core: string, close: string) =>
  open.repeat(levels) + core + close.repeat(levels)
const listType = (levels: number) => nest('["list",', levels, '"string"', "]")
const lists = (levels: number) => Buffer.concat([Buffer.alloc(levels, 0x91), text("core")])
const dynamic = (own: string, value: Uint8Array) => Buffer.concat([Uint8Array.of(0x92), text(own), value])

/** A read of an object in which one attribute has these bytes. */
const wire = (name: string, bytes: Uint8Array): [Call, Request<"ReadResource">] => {
  const msgpack = written((writer) => {
    const names = type.kind === "object" ? [...type.attributes.keys()] : []
    writer.mapLength(names.length)
    for (const key of names) {
      writer.string(key)
      writer.literal(key === name ? bytes : key === "id" ? text("made") : Uint8Array.of(0xc0))
    }
  })
  return ["ReadResource", { typeName, prior: { msgpack } }]
}

const stored = (name: string, json: string): [Call, Request<Call>] => [
  "UpgradeResourceState",
  { typeName, stored: { json: `{"id":"made","${name}":${json}}` } }
]

const storedLists = (levels: number) =>
  stored("anything", `{"type":${listType(levels)},"value":${nest("[", levels, '"core"', "]")}}`)

const withPrivate = (json: string): [Call, Request<Call>] => [
  "ReadResource",
  { ...wire("id", text("made"))[1], private: Buffer.from(json) }
]

const exponent = /exponent beyond ±10000/
const digits = /more than 4096 digits/
const deep = /nested more than 256 levels deep/
const cutShort = /message ends before the value does/
/** The object that holds the attribute is a level too. */
const deepest = Limits.depth - 1

describe.each(runtimes)("under a cap on memory and time: %s", (_, make) => {
  test("a request past a limit is refused, and the next call is answered", async () => {
    const { ask, answersAgain } = await capped(make)
    await ask("ConfigureProvider", settings)
    const huge = (tag: number) => Uint8Array.of(tag, 0xff, 0xff, 0xff, 0xff, 0)
    const cases: Record<string, [[Call, Request<Call> | Uint8Array], RegExp]> = {
      "exponent on the wire": [wire("amount", text("1e1000000000")), exponent],
      "negative exponent on the wire": [wire("amount", text("1e-1000000000")), exponent],
      "exponent in state": [stored("amount", "1e1000000000"), exponent],
      "exponent in state, as text": [stored("amount", '"1e1000000000"'), exponent],
      "exponent in state, for a string": [stored("recipe", "1e1000000000"), exponent],
      "digits on the wire": [wire("amount", text("7".repeat(5_000_000))), digits],
      "digits in state": [stored("amount", "7".repeat(5_000_000)), digits],
      "levels on the wire": [wire("anything", dynamic(listType(far), lists(far))), deep],
      "levels of dynamic values": [
        wire("anything", Buffer.concat(Array(far).fill(dynamic('["list","dynamic"]', Uint8Array.of(0x91))))),
        deep
      ],
      "levels of a type alone": [wire("anything", dynamic(listType(far), Uint8Array.of(0xc0))), deep],
      "one level too many on the wire": [wire("anything", dynamic(listType(deepest + 1), lists(deepest + 1))), deep],
      "levels in state": [storedLists(far), deep],
      "levels in an attribute that was dropped": [stored("old", nest('{"a":', far, "1", "}")), deep],
      "one level too many in state": [storedLists(deepest + 1), deep],
      "levels in private state": [withPrivate(`{"plansafe":1,"pending":${nest("[", far, "", "]")}}`), /are damaged/],
      "length of a string": [wire("recipe", huge(0xdb)), cutShort],
      "length of an unknown": [wire("recipe", huge(0xc9)), cutShort],
      "length of a list": [wire("anything", dynamic(listType(1), huge(0xdd))), cutShort],
      "length of a map": [wire("anything", dynamic('["map","string"]', huge(0xdf))), cutShort],
      "length of a protobuf field": [["ReadResource", Buffer.from("0affffffff0f61", "hex")], /past the end/],
      "length of an unheard-of field": [["ReadResource", Buffer.from("7affffffffffffffff7f61", "hex")], /past the end/]
    }
    for (const [name, [request, reason]] of Object.entries(cases)) {
      const { said } = await ask(...request)
      expect.soft(said, name).toMatch(reason)
      expect.soft(said.length, name).toBeLessThan(500)
      await answersAgain()
    }
  })

  test("a message above the limit is refused by its length, and the next call is answered", async () => {
    const { ask, answersAgain } = await capped(make)
    await expect(ask("ReadResource", new Uint8Array(Limits.messageBytes + 1))).rejects.toThrow(
      new RegExp(`RESOURCE_EXHAUSTED.*larger than ${Limits.messageBytes >> 20} MiB`)
    )
    await answersAgain()
  })

  test("a value at a limit is read from the wire and from state, and comes back the same", async () => {
    const { ask } = await capped(make)
    await ask("ConfigureProvider", settings)
    const numbers = [`1e${Limits.exponent}`, `1e-${Limits.exponent}`, "7".repeat(Limits.digits)]
    const pairs = [
      ...numbers.map((number) => [wire("amount", text(number)), stored("amount", number)] as const),
      [wire("anything", dynamic(listType(deepest), lists(deepest))), storedLists(deepest)] as const
    ]
    for (const requests of pairs) {
      const sent = MsgPack.decode(type, requests[0][1].prior?.msgpack ?? new Uint8Array())
      for (const request of requests) {
        const { said, value } = await ask(request[0], request[1])
        expect(said).toBe("")
        expect(Buffer.from(value).equals(MsgPack.encode(type, sent))).toBe(true)
      }
    }
  })

  test("a handler's result past a limit is refused by name, and the object that was created is kept", async () => {
    const { ask, answersAgain } = await capped(make)
    await ask("ConfigureProvider", settings)
    const cases: Record<string, readonly [string, RegExp | undefined]> = {
      "exponent 1000000000": ["amount", exponent],
      "inner 1000000000": ["anything", exponent],
      "digits 100000": ["amount", digits],
      [`levels ${far}`]: ["anything", deep],
      [`levels ${deepest + 1}`]: ["anything", deep],
      cycle: ["anything", deep],
      [`exponent ${Limits.exponent}`]: ["amount", undefined],
      [`digits ${Limits.digits}`]: ["amount", undefined],
      [`levels ${deepest}`]: ["anything", undefined]
    }
    for (const [recipe, [name, reason]] of Object.entries(cases)) {
      const config = { json: JSON.stringify({ recipe }) }
      const planned = await ask("PlanResourceChange", { typeName, config })
      const created = await ask("ApplyResourceChange", { typeName, config, planned: { msgpack: planned.value } })
      const read = await ask("ReadResource", { typeName, prior: { json: JSON.stringify({ id: "made", recipe }) } })
      for (const { said, value } of [created, read]) {
        expect.soft(said, recipe).toMatch(reason ? new RegExp(`: ${name} .*${reason.source}`) : /^$/)
        const state = value.length > 0 ? MsgPack.decode(type, value) : null
        expect.soft(Value.get(state, "id"), recipe).toBe("made")
        expect.soft(Value.get(state, name) === null, recipe).toBe(reason !== undefined)
      }
      await answersAgain()
    }
  })

  test("setting text past a limit is refused with its origin", async () => {
    const folder = scratch()
    const fromVariables = await capped(make, { LIMITS_AMOUNT: "1e1000000000", LIMITS_LIST: "[".repeat(far) })
    const { said } = await fromVariables.ask("ConfigureProvider", settings)
    expect(said).toMatch(new RegExp(`${exponent.source}.*LIMITS_AMOUNT`))
    expect(said).toMatch(new RegExp(`${deep.source}.*LIMITS_LIST`))
    await fromVariables.answersAgain()

    const { ask } = await capped(make, {}, folder)
    const files = {
      ".env": (number: string) => `LIMITS_AMOUNT=${number}`,
      ".limitsrc.yaml": (number: string) => `amount: ${number}`,
      ".limitsrc.json": (number: string) => `{"list": [${number}]}`
    }
    for (const [file, holding] of Object.entries(files)) {
      const configure = async (number: string) => {
        writeFileSync(join(folder, file), holding(number))
        return (await ask("ConfigureProvider", settings)).said
      }
      expect(await configure("1e1000000000")).toMatch(new RegExp(`${exponent.source}.*${file}:1`))
      expect(await configure("7".repeat(far))).toMatch(new RegExp(`${digits.source}.*${file}:1`))
      expect(await configure(`1e${Limits.exponent}`)).toBe("")
      rmSync(join(folder, file))
    }
  })
})
