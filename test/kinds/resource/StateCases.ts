/** What stored state holds, and how other releases of a provider open it. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { unzipSync } from "fflate"
import { Attribute, Block, type Fields, Provider, ProviderConfig } from "plansafe"
import { Harness } from "plansafe/testing"
import { expect, test } from "vitest"
import type { Body } from "../../../src/testing/Config.ts"
import * as Memory from "../../support/Memory.ts"

const text = Attribute.optional(Schema.String)
const config = ProviderConfig.make({ host: Attribute.optional(Schema.String, { default: "a", target: true }) })
const client = config.client(["host"], () => ({}))

const release = (fields: Fields, upgrades: ReadonlyArray<(state: Body) => Body> = []) => {
  const memory = Memory.resource("disk", fields, { client, upgrades, read: (state: object) => state })
  return { ...memory, provider: Provider.make("lab", { config, resources: [memory.resource] }) }
}

export const cases = (cli: string | undefined): void => {
  test("state from version 0 opens whole at version 2, and version 0 then refuses it", async () => {
    const serial = Attribute.optional(Schema.BigInt)
    const kept = {
      serial,
      any: Attribute.optional(Schema.Unknown),
      part: Block.set({ serial, leaf: Block.one({ text }) })
    }
    const old = release({ ...kept, label: text })
    const current = release({ ...kept, names: Attribute.optional(Schema.Array(Schema.String)) }, [
      // It names what it keeps, and so would lose the library's attributes if they passed through it.
      ({ id, serial, any, part, label }) => ({ id, serial, any, part, name: label }),
      ({ name, ...rest }) => ({ ...rest, names: [name] })
    ])
    const body = {
      serial: 9007199254740993n,
      any: { big: 2n ** 63n, list: [true, "1", null], type: "string", value: {} },
      part: [{ serial: 2n ** 64n + 1n, leaf: { text: "é" } }, { serial: 1n }],
      timeouts: { delete: "5m" },
      ignore_validation: []
    }
    await using harness = await Harness.open(old.provider, { cli })
    const first = { resources: { "lab_disk.it": { ...body, label: "x" } } }
    expect((await harness.apply(first)).diagnostics).toEqual([])
    const { label, ...before } = harness.state()["lab_disk.it"]?.attributes ?? {}
    expect(before).toMatchObject({
      serial: 9007199254740993n,
      provider_target: { host: "a" },
      timeouts: { delete: "5m" }
    })

    const upgraded = await harness.apply({
      release: current.provider,
      resources: { "lab_disk.it": { ...body, names: ["x"] } }
    })
    expect([upgraded.diagnostics, upgraded.changes, current.calls]).toEqual([[], {}, []])
    const after = harness.state()
    expect(after["lab_disk.it"]?.attributes).toEqual({ ...before, names: [label] })

    const refused = await harness.apply(first)
    expect(refused.diagnostics).toMatchObject([
      { severity: "error", summary: expect.stringContaining("newer provider") }
    ])
    expect(harness.state()).toEqual(after)
  })

  test("an update that returns another value is blamed on the provider, and saved as it came back", async () => {
    const { resource } = Memory.resource("disk", { text }, { update: () => ({ text: "other" }) })
    await using harness = await Harness.open(Provider.make("lab", { resources: [resource] }), { cli })
    await harness.apply({ resources: { "lab_disk.it": { text: "a" } } })
    const { diagnostics } = await harness.apply({ resources: { "lab_disk.it": { text: "b" } } })
    expect(diagnostics).toMatchObject([{ summary: "The provider returned another text than it planned" }])
    expect(harness.state()["lab_disk.it"]).toMatchObject({ tainted: false, attributes: { text: "other" } })
  })

  test("a write-only value reaches create and update, and no plan or state", async () => {
    const secret = Attribute.optional(Schema.String, { writeOnly: true })
    const inner = { text, secret }
    const { provider, objects } = release({
      ...inner,
      one: Block.one(inner),
      list: Block.list({ ...inner, deep: Block.single(inner) }),
      map: Block.map(inner),
      nested: Attribute.optional(Attribute.list(Attribute.object(inner)))
    })
    await using harness = await Harness.open(provider, { cli })
    for (const round of [1, 2]) {
      const at = (where: string) => ({ text: `shown-${round}`, secret: `hidden-${round}-${where}` })
      const body = {
        ...at("top"),
        one: at("one"),
        list: [{ ...at("list"), deep: at("deep") }],
        map: { k: at("map") },
        nested: [at("nested")]
      }
      const result = await harness.apply({ resources: { "lab_disk.it": body } })
      expect(result.diagnostics).toEqual([])
      expect(objects.get("disk-1")).toEqual(body)
      const kept = [JSON.stringify(result.planned), JSON.stringify(harness.state())]
      if (cli) {
        const file = (name: string) => readFileSync(join(harness.directory, name))
        // A plan file also has a copy of the configuration, where this test wrote the values as literals.
        const saved = Object.entries(unzipSync(file(`plan-${round}`))).filter(([name]) => !name.startsWith("tfconfig/"))
        kept.push(file("terraform.tfstate").toString(), Buffer.concat(saved.map(([, bytes]) => bytes)).toString())
      }
      for (const one of kept) expect([one.includes(`shown-${round}`), one.includes("hidden-")]).toEqual([true, false])
    }
  })
}
