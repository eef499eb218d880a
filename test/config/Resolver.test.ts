import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Attribute, Block, ProviderConfig, Rule, Source, unknown } from "plansafe"
import { describe, expect, test } from "vitest"
import { on, refusal, summaries } from "./Fixture.ts"

const text = Attribute.optional(Schema.String)
const from = (env: string) => Attribute.optional(Schema.String, { env })
const rc = (content: object) => ({ ".acmerc.json": JSON.stringify(content) })

describe("one setting", () => {
  const config = ProviderConfig.make(
    {
      host: Attribute.optional(Schema.String, {
        env: ["A", "B"],
        default: "d",
        formerly: "server",
        file: "host_file_path"
      }),
      server: Attribute.optional(Schema.String, { deprecated: "Use host." }),
      host_file_path: from("HOST_FILE")
    },
    { sources: [Source.dotenv(), Source.files("acme")] }
  )
  const files = { ".env": "A=dotenv", ...rc({ host: "file" }), named: "named\n" }

  test.each([
    ["the block", { host: "" }, { env: { A: "a" }, files }, ""],
    ["the first variable", { host: null }, { env: { A: "a", B: "b" }, files }, "a"],
    ["the next variable, if the first is empty", {}, { env: { A: "", B: "b" }, files }, "b"],
    [".env", {}, { files }, "dotenv"],
    ["the config file", {}, { files: rc({ host: "file" }) }, "file"],
    ["its default", {}, {}, "d"],
    ["a file named in a higher source", { host_file_path: "named" }, { env: { A: "a" }, files }, "named"],
    ["the block, without the file that a lower source names", { host: "h" }, { env: { HOST_FILE: "gone" } }, "h"],
    ["its old name in a higher source", { server: "s" }, { env: { A: "a" } }, "s"]
  ])("comes from %s", async (_, block, machine, value) => {
    expect((await on(machine)(config.configure(block))).settings.host).toMatchObject({ _tag: "Known", value })
  })

  test.each(["host", "server", "host_file_path"])("is unknown while %s is, and gets no default", async (name) => {
    const run = on({ env: { A: "a" } })
    expect((await run(config.configure({ [name]: unknown }))).settings.host).toEqual({
      _tag: "Unknown",
      waitsFor: [...new Set(["host", name])]
    })
    expect((await run(config.prepare({ [name]: unknown }))).block).toMatchObject({ host: null, [name]: unknown })
  })

  test("warns about its old name, at that line", async () => {
    expect((await on()(config.prepare({ server: "s" }))).warnings).toMatchObject([
      { summary: "server is deprecated", detail: expect.stringContaining("Use host."), path: ["server"] }
    ])
  })

  test.each([{ server: "s" }, { host_file_path: "named" }])("cannot differ from %j beside it", async (other) => {
    expect(summaries(await refusal(config.configure({ host: "h", ...other }), { files }))).toContain("Invalid host")
  })
})

describe("a computed default", () => {
  const config = ProviderConfig.make(
    {
      region: Attribute.required(Schema.String),
      url: text,
      key: Attribute.optional(Schema.String, { env: "KEY", sensitive: true })
    },
    {
      defaults: {
        url: ({ region, key }) => {
          if (region === "bad") throw new Error(`no such region for ${key}`)
          return `https://${region}.example`
        }
      }
    }
  )

  test.each([
    [{ region: "eu" }, { _tag: "Known", value: "https://eu.example" }, "https://eu.example"],
    [{ region: unknown }, { _tag: "Unknown", waitsFor: ["url", "region"] }, null],
    [{ region: unknown, url: "u" }, { _tag: "Known", value: "u" }, "u"],
    [{}, { _tag: "Absent" }, null]
  ])("follows what it reads: %j", async (block, resolution, prepared) => {
    expect((await on()(config.configure(block))).settings.url).toMatchObject(resolution)
    expect((await on()(config.prepare(block))).block.url).toBe(prepared)
  })

  test("that throws is an error on its setting, without the secret", async () => {
    expect(await refusal(config.prepare({ region: "bad" }), { env: { KEY: "hunter22" } })).toMatchObject([
      { summary: "Invalid url", detail: expect.stringContaining("no such region for (sensitive)") }
    ])
  })

  test("cannot depend on itself", async () => {
    const loop = ProviderConfig.make({ a: text, b: text }, { defaults: { a: ({ b }) => `${b}`, b: ({ a }) => `${a}` } })
    await expect(on()(loop.configure())).rejects.toThrow("depends on itself")
  })
})

describe("a custom source", () => {
  const make = (load: (settings: { team: unknown }) => Record<string, unknown> | Promise<Record<string, unknown>>) =>
    ProviderConfig.make(
      { team: text, port: Attribute.optional(Schema.Number, { env: "PORT", default: 1 }) },
      { sources: [Source.make({ name: "the vault", needs: ["team"], load })] }
    )

  test("is steered by settings, parsed by type and outranked by the environment", async () => {
    const config = make(async ({ team }) => ({ port: team === "a" ? "80" : 81 }))
    expect((await on()(config.configure({ team: "a" }))).settings.port).toMatchObject({
      value: 80,
      origin: { label: "the vault" }
    })
    expect((await on({ env: { PORT: "2" } })(config.configure())).settings.port).toMatchObject({ value: 2 })
  })

  test("is not run while what it needs is unknown", async () => {
    const { settings } = await on()(make(() => Promise.reject(new Error("ran"))).configure({ team: unknown }))
    expect(settings.port).toEqual({ _tag: "Unknown", waitsFor: ["port", "team"] })
  })

  test.each([() => Promise.reject(new Error("locked")), () => ({ port: unknown })])(
    "that fails stops Configure, and lets no default through Prepare",
    async (load) => {
      expect((await on()(make(load).prepare())).block.port).toBeNull()
      expect(summaries(await refusal(make(load).configure()))).toEqual(["Cannot read the vault"])
    }
  )
})

describe("nested settings", () => {
  const port = Attribute.optional(Schema.Number, { default: 80 })
  const config = ProviderConfig.make(
    {
      proxy: Block.one({ url: from("PROXY"), user: text, port }, { deprecated: "Go direct." }),
      peer: Block.list({ host: text, zone: from("ZONE"), port }, { maxItems: 2 }),
      rule: Block.set({ port }),
      site: Block.map({ host: text, port }),
      retry: Attribute.optional(Attribute.object({ a: text, b: text }), { env: "RETRY" })
    },
    { sources: [Source.files("acme")] }
  )
  const machine = {
    env: { PROXY: "env", ZONE: "z", RETRY: '{"a":"env","b":"env"}' },
    files: rc({
      proxy: { url: "file", user: "file" },
      peer: [{ host: "file", port: 1 }],
      site: { x: { host: "file" } }
    })
  }

  test("one object merges leaf by leaf, and a collection's elements come from one source", async () => {
    const block = { proxy: { port: 1 }, peer: [{ host: "block" }], retry: { a: "block" }, rule: [{}, { port: 80 }] }
    const { values } = await on(machine)(config.configure(block))
    expect(await Effect.runPromise(values("proxy", "peer", "site", "retry", "rule"))).toEqual({
      proxy: { url: "env", user: "file", port: 1 },
      peer: [{ host: "block", zone: "z", port: 80 }],
      site: { x: { host: "file", port: 80 } },
      retry: { a: "block", b: "env" },
      rule: [{ port: 80 }]
    })
  })

  test("a default alone does not make a block, and a variable does", async () => {
    expect((await on()(config.configure())).settings.proxy._tag).toBe("Absent")
    const { settings, warnings } = await on({ env: { PROXY: "p" } })(config.configure())
    expect(settings.proxy).toMatchObject({ value: { url: "p", user: null, port: 80 } })
    expect(summaries(warnings)).toEqual(["proxy is deprecated"])
  })

  test("nothing fills an unknown block, element or leaf", async () => {
    const block = { proxy: unknown, peer: [unknown, { port: unknown }] }
    const { settings, values } = await on(machine)(config.configure(block))
    expect([settings.proxy._tag, settings.peer._tag, settings.site._tag]).toEqual(["Unknown", "Unknown", "Known"])
    expect(summaries(await refusal(values("site", "proxy")))).toEqual(["proxy is not known yet"])
    expect((await on(machine)(config.prepare(block))).block).toMatchObject(block)
  })

  test("a malformed object does not fall through for the leaves that the block leaves out", async () => {
    expect(summaries(await refusal(config.prepare({ retry: { a: "x" } }), { env: { RETRY: "{" } }))).toEqual([
      "Invalid retry.b"
    ])
  })

  test("a file cannot have more blocks than the declaration allows", async () => {
    expect(await refusal(config.prepare(), { files: rc({ peer: [{}, {}, {}] }) })).toMatchObject([
      { detail: expect.stringContaining("at most 2") }
    ])
  })
})

describe("alternatives", () => {
  const config = ProviderConfig.make(
    {
      token: from("TOKEN"),
      user: from("USER"),
      password: from("PASSWORD"),
      use_msi: Attribute.optional(Schema.Boolean, { env: "MSI" }),
      use_cli: Attribute.optional(Schema.Boolean, { default: true }),
      partner: text
    },
    {
      alternatives: {
        auth: {
          token: { needs: ["token"] },
          basic: { selectedBy: ["user"], needs: ["user", "password"] },
          msi: { selectedBy: ["use_msi"] },
          cli: { selectedBy: ["use_cli"] }
        }
      },
      unsupported: ["msi", "cli", "partner"]
    }
  )

  test.each([
    [{ user: "u" }, { PASSWORD: "p", TOKEN: "t", MSI: "junk" }, { value: { _tag: "basic", user: "u", password: "p" } }],
    [{ use_msi: false }, { MSI: "1", TOKEN: "t" }, { value: { _tag: "token", token: "t" } }],
    [{ use_msi: unknown }, { TOKEN: "t" }, { _tag: "Unknown", waitsFor: ["use_msi"] }],
    [{ user: "u", password: unknown }, { PASSWORD: "p" }, { _tag: "Unknown", waitsFor: ["password"] }],
    [{ user: "u" }, { TOKEN: "t" }, { _tag: "Absent" }]
  ])("%j with %j", async (block, env, expected) => {
    expect((await on({ env })(config.configure(block))).settings.auth).toMatchObject(expected)
  })

  test.each([
    [{}, { TOKEN: "t", USER: "u" }, "Conflicting settings: token and user"],
    [{}, { MSI: "1" }, "use_msi is not supported"],
    [{ use_cli: true }, { TOKEN: "t" }, "use_cli is not supported"],
    [{ partner: "p" }, {}, "partner is not supported"]
  ])("%j with %j is refused", async (block, env, summary) => {
    expect(summaries(await refusal(config.prepare(block), { env }))).toEqual([summary])
  })

  test.each([
    [{}, "Missing token or user"],
    [{ user: "u" }, "Missing password"]
  ])("%j passes both phases, and fails its first use", async (block, summary) => {
    const { values } = await on()(config.configure((await on()(config.prepare(block))).block))
    expect(summaries(await refusal(values("auth")))).toEqual([summary])
  })

  test("a malformed setting of a method that lost is ignored, unless a default reads it", async () => {
    const read = ProviderConfig.make(
      { a: text, n: Attribute.optional(Schema.Number, { env: "N" }), label: text },
      { alternatives: { one: { a: { needs: ["a"] }, n: { needs: ["n"] } } }, defaults: { label: ({ n }) => `${n}` } }
    )
    const machine = { env: { N: "x" } }
    expect((await on(machine)(read.configure({ a: "a", label: "l" }))).settings.n._tag).toBe("Absent")
    expect(summaries(await refusal(read.prepare({ a: "a" }), machine))).toEqual(["Invalid n"])
  })

  test("a block that a variable selects is not beaten by .env while its other leaves are unknown", async () => {
    const nested = ProviderConfig.make(
      { exec: Block.one({ command: from("COMMAND") }), token: from("TOKEN"), profile: text },
      {
        sources: [Source.dotenv(), Source.files("acme", { profile: "profile" })],
        alternatives: { auth: { exec: { needs: ["exec"] }, token: { needs: ["token"] } } }
      }
    )
    const run = on({ env: { COMMAND: "c" }, files: { ".env": "TOKEN=t" } })
    expect((await run(nested.configure({ profile: unknown }))).settings.auth._tag).toBe("Unknown")
  })

  test("a setting that one group ignores is still checked for another that uses it", async () => {
    const shared = ProviderConfig.make(
      { a: text, n: Attribute.optional(Schema.Number, { env: "N" }) },
      { alternatives: { one: { a: { needs: ["a"] }, n: { needs: ["n"] } }, two: { only: { takes: ["n"] } } } }
    )
    expect(summaries(await refusal(shared.prepare({ a: "a" }), { env: { N: "x" } }))).toEqual(["Invalid n"])
  })
})

describe("checks", () => {
  const config = ProviderConfig.make(
    {
      a: text,
      b: from("B"),
      c: Attribute.optional(Schema.String, { default: "c" }),
      cert: text,
      key: text,
      n: Attribute.optional(Schema.Number, { env: "N" }),
      mode: Attribute.optional(Schema.Literals(["fast", "slow"])),
      pin: Attribute.optional(Schema.String, { sensitive: true, rules: [Rule.pattern(/^\d+$/)] })
    },
    { rules: [Rule.conflicts(["a", "b", "c"]), Rule.requiredWith("cert", ["key"])] }
  )

  test.each([{ a: unknown, b: "x" }, { a: "x" }, { cert: "x", key: unknown }])(
    "%j is no error, because an unknown is undecided and a default does not count",
    async (block) => {
      const { values } = await on()(config.configure({ ...(await on()(config.prepare(block))).block }))
      expect(await Effect.runPromise(values("c"))).toEqual({ c: "c" })
    }
  )

  test("what is merely missing waits for the first use", async () => {
    const { values } = await on()(config.configure({ cert: "x" }))
    expect(summaries(await refusal(values("c")))).toEqual(["Invalid cert and key"])
  })

  test("every problem is reported at once, with its origin and no line that holds a secret", async () => {
    const found = await refusal(config.prepare({ a: "x", mode: "warp" as never, pin: "hunter22" }), {
      env: { B: "y", N: "z" }
    })
    expect(found.map(({ summary, path }) => [summary, path])).toEqual([
      ["Invalid n", undefined],
      ["Invalid mode", ["mode"]],
      ["Invalid a, b and c", undefined],
      ["Invalid pin", undefined]
    ])
    expect(found[2]?.detail).toContain("b comes from the environment variable B")
    expect(JSON.stringify(found)).not.toContain("hunter22")
  })
})

test.each<[string, Parameters<typeof ProviderConfig.make>[0], object?]>([
  ["keeps the name alias", { alias: text }],
  ["cannot be computed", { a: Attribute.computed(Schema.String) }],
  ["an option for resources", { a: Attribute.optional(Schema.String, { replace: true }) }],
  ["a target is written to state", { a: Attribute.optional(Schema.String, { target: true, sensitive: true }) }],
  ["cannot be a target", { a: Attribute.optional(Schema.Boolean, { target: true }) }],
  ["and a string", { a: Attribute.optional(Schema.String, { file: "b" }), b: Attribute.optional(Schema.Number) }],
  ["the same type", { a: Attribute.optional(Schema.Number, { formerly: "b" }), b: text }],
  ["sensitive too", { a: Attribute.optional(Schema.String, { formerly: "b", sensitive: true }), b: text }],
  ["neither file nor formerly", { a: Attribute.optional(Attribute.object({ text }), { file: "b" }), b: text }],
  ["both a setting and a group", { a: text }, { alternatives: { a: {} } }],
  ["cannot be required", { a: Attribute.required(Schema.String) }, { alternatives: { g: { m: { needs: ["a"] } } } }],
  ["defaults names b", { a: text }, { defaults: { b: () => "" } }],
  ["A source names b", { a: text }, { sources: [Source.files("x", { path: "b" })] }],
  ["unsupported names b", { a: text }, { unsupported: ["b"] }]
])("a declaration is refused: %s", (message, fields, options = {}) => {
  expect(() => ProviderConfig.make(fields, options)).toThrow(message)
})
