import { expect, test } from "vitest"
import * as Guarded from "../../src/cli/Guarded.ts"
import * as Installed from "../../src/cli/run/Installed.ts"
import * as Marks from "../../src/server/wrap/Marks.ts"
import { project } from "./Project.ts"

const marked = (marks: Marks.Marks) => Buffer.from(Marks.put(marks, Buffer.from("null"))).toString("base64")

test("the report lists each managed object with its target, from our own types and from a wrapper's", () => {
  const instances = [
    { index_key: 0, attributes: { provider_target: { endpoint: "https://a.test", region: "" } } },
    { index_key: "b", attributes: {}, private: marked({ target: { host: "b\u001b[2J", port: "1" } }) },
    { index_key: "b", deposed: "00aa", attributes: { password: "secret" }, private: marked({ unread: true }) },
    { index_key: "c", attributes: {}, private: btoa('{"plansafe_wrapper":"e30="}') }
  ]
  const resources = [
    { module: "module.m", mode: "managed", type: "t", name: "n", instances },
    { mode: "data", type: "t", name: "n", instances }
  ]
  expect(Guarded.table(Guarded.rows(JSON.stringify({ version: 4, resources }), "it")).split("\n")).toEqual([
    "module.m.t.n[0]                   endpoint = https://a.test",
    'module.m.t.n["b"]                 host = b\ufffd[2J, port = 1',
    'module.m.t.n["b"] (deposed 00aa)  (unguarded)',
    'module.m.t.n["c"]                 (unreadable)',
    expect.stringMatching(/^Guarded: 2 of 4\./)
  ])
})

test.each(["", "secret", '{"encrypted_data":"secret"}', '{"format_version":"1.0"}', '{"version":5,"resources":[]}'])(
  "the report refuses %j without quoting it",
  (text) => expect(() => Guarded.rows(text, "it")).toThrow(/^it is not a state(?!.*secret)/)
)

test("a lock file is read through a BOM, CRLF and comments, and a checksum may hold slashes", () => {
  const lines = [
    '\ufeff# provider "a/b/commented" {}',
    'provider "a/b/c" { // }',
    '  version = "1.2.3"',
    '  constraints = ">= 1.0.0"',
    '  hashes = ["h1:x//y=", /* "h1:old", */ "zh:00"]',
    "}"
  ]
  expect(Installed.locked(project({ [Installed.lockFile]: lines.join("\r\n") }))).toEqual([
    { address: "a/b/c", type: "c", version: "1.2.3", hashes: ["h1:x//y=", "zh:00"] }
  ])
})
