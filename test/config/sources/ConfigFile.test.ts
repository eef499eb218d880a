import { expect, test } from "vitest"
import { read } from "./Folder.ts"

const yaml = ".demorc.yaml"
const json = ".demorc.json"

test.each([
  [yaml, "", {}],
  [yaml, "# note\n---\n", {}],
  [yaml, "\uFEFF---\r\nAccount:\tZoë # note\r\n...\r\n", { account: "Zoë" }],
  [
    yaml,
    "account: 012345678901\ninsecure: no\nretries: 1e3",
    { account: "012345678901", insecure: false, retries: 1000 }
  ],
  [yaml, "account: no\ntoken: 1e3\nretries: ~\nzones:", { account: "no", token: "1e3" }],
  [yaml, "%YAML 1.1\n---\naccount: 012\nretries: !!int 3", { account: "012", retries: 3 }],
  [yaml, "account: !!timestamp 2024-01-02\ntoken: '~'", { account: "2024-01-02", token: "~" }],
  [yaml, "account: a#b\ntoken: |\n  one\n  two\n", { account: "a#b", token: "one\ntwo\n" }],
  [yaml, "account: see\n  https://example.com", { account: "see https://example.com" }],
  [yaml, "zones: [01, b]\ntags: {1: 02, on: off}", { zones: ["01", "b"], tags: { 1: "02", on: "off" } }],
  [
    yaml,
    "role:\n- &a {name: a, session: s}\n- &b {name: b}\n- <<: [*b, *a]\n- {session: t, <<: *a}",
    {
      role: [
        { name: "a", session: "s" },
        { name: "b", session: null },
        { name: "b", session: "s" },
        { name: "a", session: "t" }
      ]
    }
  ],
  [json, " \n", {}],
  [json, '\uFEFF// note\r\n{"$schema": "x", "account": 1e3, "insecure": "TRUE",}', { account: "1e3", insecure: true }],
  [json, '{"serial": 12345678901234567890123, "token": null}', { serial: 12345678901234567890123n }]
])("%s with %j is read", async (name, text, values) => {
  const result = await read({ [name]: text })
  expect(result.values).toEqual(values)
  expect(result.said).toBe("")
})

test.each([
  [yaml, "proxy:\n\tpassword: hunter2", 2, "not tabs"],
  [yaml, "token: a\ntoken: hunter2", 2, "same key twice"],
  [yaml, "account: a\n---\ntoken: hunter2", 2, "second document"],
  [yaml, "account: a\ntoken:hunter2", 2, "space is missing"],
  [yaml, "account: a\n  token:hunter2", 1, "looks like a key"],
  [yaml, 'account: a\ntoken: "hunter2\nretries: 1\nzones: a', 2, "a quote"],
  [yaml, "token=hunter2", 1, "settings by name"],
  [yaml, "token: *hunter2", 1, "alias"],
  [yaml, "token: &hunter2", 1, "anchor"],
  [yaml, "token: !hunter2", 1, "tag"],
  [yaml, "token: @hunter2", 1, "single quotes"],
  [yaml, "<<: hunter2", 1, "alias of a map"],
  [yaml, "account: a\n]hunter2\nretries: 1", 2, "not valid YAML"],
  [yaml, "token:\u00a0hunter2\naccount: a", 1, "non-breaking"],
  [yaml, "```yaml\ntoken: hunter2\n```", 1, "Markdown fence"],
  [json, '{\n"token": hunter2}', 2, "not valid JSON: put each key and each text in double quotes"],
  [json, "{\n'token': 'hunter2'}", 2, "in double quotes"],
  [json, '{\n"token": nhunter2}', 2, "in double quotes"],
  [json, '{\n"retries": NaN}', 2, "no NaN or Infinity"],
  [json, '{\n"retries": nan}', 2, "no NaN or Infinity"],
  [json, '{\r\n"retries": [1, -Infinity]}', 2, "no NaN or Infinity"],
  [json, '{\n"retries": None}', 2, "true, false or null"],
  [json, '{\n"retries": True}', 2, "true, false or null"],
  [json, '{"retries": 1\n"token": "hunter2"}', 2, "check its commas"],
  [json, '{\n"token": “hunter2”}', 2, "curly quotes"],
  [json, '{"token": "a",\n"token": "hunter2"}', 2, "same key twice"],
  [json, '["hunter2"]', 1, "settings by name"]
])("%s with %j is refused at line %i, unquoted", async (name, text, line, why) => {
  const result = await read({ [name]: text })
  expect(result.errors).toEqual([expect.stringMatching(`^${name}:${line} .*${why}`)])
  expect(JSON.stringify(result)).not.toContain("hunter")
})

test("an unknown key is a warning if no setting is left without its value", async () => {
  const { values, warnings } = await read({ [yaml]: "acount: a\ncolour: b\naccount: c" })
  expect(values).toEqual({ account: "c" })
  expect(warnings).toEqual([
    "acount at .demorc.yaml:1 is not a setting, and is ignored. Did you mean account?",
    "colour at .demorc.yaml:2 is not a setting, and is ignored."
  ])
})

test("another word for the only secret is an error", async () => {
  const { errors } = await read({ [yaml]: "api_key: hunter2" })
  expect(errors).toEqual([expect.stringMatching(/^token is spelt api_key/)])
})

test("a misspelt key inside a block is an error", async () => {
  const { errors } = await read({ [yaml]: "proxy:\n  pasword: hunter2" })
  expect(errors).toEqual([expect.stringMatching(/^proxy\S+password is spelt pasword.*\.demorc\.yaml:2/)])
})

test.each(["{token:hunter}", "{token: a,hunter}", "hunter:", "token hunter: a", "hunter2~Q: a"])(
  "a secret that %j turns into a key is not shown",
  async (text) => {
    const { warnings, said } = await read({ [yaml]: text })
    expect(warnings).toEqual([expect.stringContaining("The key at .demorc.yaml:1 is not a setting")])
    expect(said).not.toContain("hunter")
  }
)

const profiles = "account: top\nretries: 1\nprofiles:\n  staging:\n    account: staged\n"

test("a profile comes before the top level", async () => {
  const { values, origins } = await read({ [yaml]: profiles, ".env": "DEMO_PROFILE=staging" })
  expect(values).toEqual({ account: "staged", retries: 1, profile: "staging" })
  expect(origins).toEqual({ account: `${yaml}:5`, retries: `${yaml}:2`, profile: ".env:1" })
})

test("a far-fetched profile gets no suggestion", async () => {
  const { errors } = await read({ [yaml]: profiles }, { DEMO_PROFILE: "zzzzzzzzzz" })
  expect(errors).toEqual([expect.stringMatching(/which is no profile in \S+ Add its settings under `profiles`\.$/)])
})

test("a misspelt profile is an error, and the top level does not stand in", async () => {
  const { values, errors } = await read({ [yaml]: profiles }, { DEMO_PROFILE: "stagin" })
  expect(errors).toEqual([expect.stringContaining('Did you mean "staging"?')])
  expect(values.account).not.toBe("top")
})

test.each(["conf/a.yml", "~/conf/a.yml", "conf/package.json", "conf/plain"])(
  "the named file %s is read",
  async (path) => {
    const files = { [yaml]: "account: usual", [path.replace("~/", "")]: '{"account": "named"}' }
    expect((await read(files, { DEMO_CONFIG: path })).values).toEqual({ account: "named", config_path: path })
  }
)

test.each([
  ["none.yaml", "does not exist"],
  ["conf", "is a folder"],
  ["/dev/null", "is not a regular file"]
])("the named file %s is an error", async (path, why) => {
  expect((await read({ "conf/a": "" }, { DEMO_CONFIG: path })).errors).toEqual([expect.stringContaining(why)])
})

test("of two config files, both are read", async () => {
  const { values, warnings } = await read({ [json]: '{"account": "json"}', [yaml]: "account: yaml\nretries: 1" })
  expect([values, warnings]).toEqual([{ account: "json", retries: 1 }, []])
})
