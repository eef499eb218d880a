import { expect, test } from "vitest"
import { read } from "./Folder.ts"

const pem = "-----BEGIN KEY-----\nYWJj==\n-----END KEY-----"

test.each([
  ["export and a comment", "# note\n\nexport DEMO_ACCOUNT=a # note", { account: "a" }],
  ["a BOM and CRLF", "\uFEFFDEMO_ACCOUNT=Zoë\r\nDEMO_INSECURE=No\r\n", { account: "Zoë", insecure: false }],
  ["CR alone", "DEMO_ACCOUNT=a\rDEMO_RETRIES=1e3\r", { account: "a", retries: 1000 }],
  ["tabs, and a name in lower case", "\tdemo_account\t=\t012345678901\t", { account: "012345678901" }],
  ["# in quotes", `DEMO_ACCOUNT='a#b' # note\nDEMO_TOKEN="c#d"`, { account: "a#b", token: "c#d" }],
  ["$ in single quotes, or in a word", "DEMO_ACCOUNT='$HOME'\nDEMO_TOKEN=a$BC", { account: "$HOME", token: "a$BC" }],
  ["PEM on several lines", `DEMO_TOKEN="${pem}"\nDEMO_ACCOUNT=a`, { token: pem, account: "a" }],
  ["PEM with escapes", `DEMO_TOKEN=${JSON.stringify(pem)}\nDEMO_ACCOUNT=a`, { token: pem, account: "a" }],
  ["an empty value", "DEMO_ACCOUNT=\nDEMO_TOKEN=t\nDEMO_RETRIES= # none", { token: "t" }],
  ["other programs' lines", "[section]\nOTHER=a#b\nDEMO_ZONES=a, b", { zones: ["a", "b"] }],
  ["nothing", "", {}]
])("a .env with %s is read", async (_, text, values) => {
  const result = await read({ ".env": text })
  expect(result.values).toEqual(values)
  expect(result.said).toBe("")
})

test("the last assignment wins, and a line inside quotes is none", async () => {
  const result = await read({ ".env": 'DEMO_ACCOUNT=a\nDEMO_ACCOUNT=b\nOTHER="\nDEMO_ACCOUNT=c\n"' })
  expect([result.values, result.origins]).toEqual([{ account: "b" }, { account: ".env:2" }])
})

test.each([
  ["DEMO_TOKEN=hunter#2", "is cut short by a #"],
  ["DEMO_TOKEN=#hunter2", "is cut short by a #"],
  ["DEMO_TOKEN = #hunter2", "is cut short by a #"],
  ...[
    "DEMO_TOKEN hunter2",
    "DEMO_TOKEN:hunter2",
    "set DEMO_TOKEN=hunter2",
    "set -gx DEMO_TOKEN hunter2",
    "setenv DEMO_TOKEN hunter2",
    "exprot DEMO_TOKEN=hunter2",
    '$env:DEMO_TOKEN="hunter2"',
    'declare -x DEMO_TOKEN="hunter2"',
    '"DEMO_TOKEN"="hunter2"'
  ].map((line) => [line, "is on a line that is not read"]),
  ...["$(cat hunter2)", "$HOME/hunter2", `\${hunter2}`, `"\${hunter:-2}"`, "$hunter_two", "%HUNTER%"].map((typed) => [
    `DEMO_TOKEN=${typed}`,
    "refers to a variable or a command"
  ]),
  ["DEMO_TOKEN=“hunter2”", "is in curly quotes"],
  ['DEMO_TOKEN="C:\\new\\hunter2"', "is in double quotes"],
  ['DEMO_TOKEN="CORP\\nick"', "is in double quotes"],
  ['DEMO_TOKEN="CORP\\\\hunter"', "keeps the backslash"],
  ['DEMO_TOKEN="hunter\\$2"', "keeps the backslash"],
  ["DEMO_TOKEN=hunter\\$2", "keeps the backslash"],
  ['DEMO_TOKEN="hunter\\"2"', "has quotes of its own"],
  ["DEMO_TOKEN='hunter\\'s'", "has quotes of its own"],
  ["DEMO_TOKEN='hunter''s'", "(has quotes of its own|opens a quote)"],
  ["DEMO_TOKEN=ENC[AES256_GCM,data:hunter2]", "is encrypted"],
  [`DEMO_TOKEN="encrypted:${"hunter2".repeat(9)}"`, "is encrypted"],
  ["DEMO_TOKNE=hunter2", "is spelt DEMO_TOKNE"],
  ["set DEMO_TOKNE=hunter2", "is spelt DEMO_TOKNE"]
])("%s is an error that does not quote it, unless the shell outranks it", async (line, why) => {
  const files = { ".env": `# note\n${line}\n` }
  const { errors, said } = await read(files)
  expect(errors).toEqual([expect.stringMatching(`^token ${why}.* at .env:2`)])
  expect(said).not.toContain("hunter")
  expect(await read(files, { DEMO_TOKEN: "shell" })).toMatchObject({ values: { token: "shell" }, said: "" })
})

test.each([
  ["'Xk#9fT'", "Xk#9fT"],
  [`'\${DB}'`, `\${DB}`],
  ["'CORP\\svc'", "CORP\\svc"],
  ["CORP\\svc", "CORP\\svc"],
  ["'pa$s'", "pa$s"],
  ["`it's`", "it's"],
  [`"it's"`, "it's"]
])("the quoting that those errors advise works: %s", async (typed, token) => {
  expect(await read({ ".env": `DEMO_TOKEN=${typed}` })).toMatchObject({ values: { token }, said: "" })
})

test("a variable that another's stray quote swallows is an error", async () => {
  const { errors } = await read({ ".env": "A='oops\nDEMO_ACCOUNT=a\nB=b'" })
  expect(errors).toEqual([
    expect.stringMatching(/^account is not read, because it is inside the quotes that open on line 1/)
  ])
})

test.each([
  ['DEMO_ACCOUNT="a\nDEMO_TOKEN=hunter2', "opens a quote that does not close"],
  ['DEMO_ACCOUNT="a\nDEMO_TOKEN=hunter2"', "runs on into DEMO_TOKEN"],
  ["DEMO_ACCOUNT=aDEMO_TOKEN=hunter2", "runs on into DEMO_TOKEN"],
  [`DEMO_ACCOUNT=${pem}`, "has only the first line of a PEM text"]
])("%j is an error, and no value", async (text, why) => {
  const result = await read({ ".env": text })
  expect(result.errors[0]).toMatch(new RegExp(`^account ${why}.*\\.env:1`))
  expect(JSON.stringify([result.said, result.values.account])).not.toContain("hunter")
})

test("a folder called .env, such as Python's, is passed over", async () => {
  const { values, said } = await read({ ".env/pyvenv.cfg": "", ".demorc.yml": "account: a" })
  expect([values, said]).toEqual([{ account: "a" }, ""])
})

test("UTF-16 without a byte order mark is refused, with the way out", async () => {
  const { errors } = await read({ ".env": Buffer.from("DEMO_ACCOUNT=a", "utf16le") })
  expect(errors).toEqual([expect.stringMatching(/^\.env .*save it as UTF-8/)])
})
