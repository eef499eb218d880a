import { execFileSync, spawn } from "node:child_process"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"

import { checkout, dotenv, near, optedIn, read, readIn, resolving, root, user } from "./Checkout.ts"

describe("files as they are saved", () => {
  const little = (content: string) => Buffer.from(`\uFEFF${content}\r\n`, "utf16le")
  const kinds = [
    [dotenv, "ACME_HOST=Zoë", "host"],
    [near, "host: Zoë", "host"],
    ["repo/.acmerc.json", '{"host": "Zoë"}', "host"],
    ["repo/live/eu/password.txt", "Zoë", "password"]
  ] as const

  test.each(kinds)("%s is read with any byte order mark", async (path, content, name) => {
    for (const bytes of [Buffer.from(`\uFEFF${content}`), little(content), little(content).swap16()]) {
      const { value, errors, warnings } = await read({ [path]: bytes })
      expect([value(name), errors, warnings]).toEqual(["Zoë", [], []])
    }
  })

  test.each(kinds)("Latin-1 in %s is an error only in a value that is used", async (path, content, name) => {
    const files = { [path]: Buffer.from(content, "latin1") }
    expect((await read(files)).errors).toEqual([expect.stringMatching(`^${name} .*save its file as UTF-8`)])
    expect((await read(files, { block: { [name]: "a" } })).errors).toEqual([])
  })

  test("Latin-1 in a comment is passed over", async () => {
    const files = { [dotenv]: Buffer.from("DSN=a # Zoë", "latin1"), [near]: Buffer.from("# Zoë\nhost: b", "latin1") }
    const { value, errors, warnings } = await read(files)
    expect([value("dsn"), value("host"), errors, warnings]).toEqual(["a", "b", [], []])
  })

  test.each(["'HOST=db;PASSWORD=x'", '"HOST=db PASSWORD=x"', "HOST=db;PASSWORD=x", "mysql://db?PASSWORD=x"])(
    "DSN=%s is no error",
    async (typed) => {
      const { value, errors } = await read({ [dotenv]: `DSN=${typed}` })
      expect([value("dsn"), value("password"), errors]).toEqual([typed.replace(/["']/g, ""), null, []])
    }
  )

  test("an encrypted .env opens no gate, and no lower source stands in for its host", async () => {
    const bytes = Buffer.concat([Buffer.from("\0GITCRYPT\0"), Buffer.from([0x9c, 0xff, 0x0a, 0x41])])
    for (const content of [bytes, "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl", "$ANSIBLE_VAULT;1.1;AES256\n6638"]) {
      const { errors } = await read({ [dotenv]: content, [near]: "host: a" })
      expect(errors).toEqual([expect.stringContaining("Unlock the file, or set ACME_HOST")])
    }
    const { value, gate, wayIn, errors, warnings } = await read(
      { [dotenv]: bytes },
      { ...optedIn, env: { ACME_HOST: "a" } }
    )
    expect([value("host"), gate?.state, errors]).toEqual(["a", "closed", []])
    expect(wayIn).toBe("make .env readable")
    expect(warnings).toEqual([expect.stringMatching(/^\.env was not read, because it is encrypted by git-crypt/)])
  })

  test.each([
    [near, `host: \${KEY}`, "refers to a variable"],
    [near, `host: "a\${KEY}"`, "refers to a variable"],
    ["repo/.acmerc.json", `{"host": "\${KEY}"}`, "refers to a variable"],
    [near, "host: #9fT\ndsn: a", "is cut short by a #"],
    [near, "host: ENC[AES256_GCM,data:a]", "is encrypted"],
    [near, "hots: a", "is spelt hots"],
    [near, "ACME_HOST: a", "is spelt ACME_HOST"],
    [near, "endpoint: a", "is spelt endpoint"],
    [near, "acme:\n  host: a", "is under the key acme"]
  ])("%s with %j is an error only if that value is in use", async (path, content, why) => {
    expect((await read({ [path]: content, [user]: "host: b" })).errors).toEqual([expect.stringMatching(`^host ${why}`)])
    expect((await read({ [path]: content }, { env: { ACME_HOST: "b" } })).errors).toEqual([])
  })

  test("single quotes in YAML, and a comment after an empty key, are taken as they stand", async () => {
    const { value, errors } = await read({ [near]: `host: '\${KEY}'\ndsn: # none\nuse_beta: #true\npassword: '#9fT'` })
    expect([value("host"), value("dsn"), value("password"), errors]).toEqual([`\${KEY}`, null, "#9fT", []])
  })

  test.each([
    ["repo/live/eu/.acmerc", "host: a"],
    ["repo/.acmerc", '// ours\n{"host": "a",}'],
    ["repo/live/eu/.config/acmerc.yaml", "host: a"],
    ["repo/.config/acmerc", "host: a"],
    ["home/.acmerc.yml", "host: a"]
  ])("%s is read", async (path, content) => {
    const { value, errors, warnings } = await read({ [path]: content })
    expect([value("host"), errors, warnings]).toEqual(["a", [], []])
  })

  test.each([
    ...[".acmerc.YAML", ".acmerc.yaml.txt", ".ACMERC", "acmerc.yml", ".acmerc.json.json", ".config/Acmerc.json"].map(
      (name) => `repo/${name}`
    ),
    "home/.config/acme/config.yaml.txt",
    "repo/live/eu/.env.txt",
    "repo/live/eu/.ENV"
  ])("%s is an error that says to rename it, and opens no gate", async (path) => {
    const { errors, gate } = await read({ [path]: "ACME_HOST: a" }, optedIn)
    expect([errors, gate?.state]).toEqual([[expect.stringContaining("Rename it to")], "undecided"])
  })

  test("samples, backups and other tools' files are passed over", async () => {
    const names = [
      "repo/.acmerc.yaml.bak",
      "repo/acmerc",
      "repo/live/eu/.env.example",
      "home/.acmerc",
      "etc/acme/config"
    ]
    const files = { ...Object.fromEntries(names.map((name) => [name, "ACME_HOST=a"])), "repo/live/eu/.env.txt": "A=b" }
    expect(await read(files)).toMatchObject({ errors: [], warnings: [] })
  })
})

describe.skipIf(process.platform === "win32")("a named pipe", () => {
  const piped = (path: string) => {
    const top = checkout({})
    execFileSync("mkfifo", [join(top, path)])
    return top
  }

  test.each([
    [root, "is not a regular file"],
    [dotenv, "is a pipe that nothing writes to"]
  ])("with no writer as %s is an error", async (path, why) => {
    expect((await readIn(piped(path))).errors).toEqual([expect.stringContaining(why)])
  })

  test("as .env does not stop the process from being interrupted", async () => {
    const raced = await Effect.runPromise(Effect.race(resolving(piped(dotenv)), Effect.as(Effect.sleep(1), "stopped")))
    expect(raced).toBe("stopped")
  })

  test("as .env is read to its end if it has a writer", async () => {
    const top = piped(dotenv)
    const writer = spawn("sh", ["-c", '{ echo ACME_HOST=a; sleep 0.1; echo DSN=b; } > "$0"', join(top, dotenv)])
    const { value, errors } = await readIn(top).finally(() => writer.kill())
    expect([value("host"), value("dsn"), errors]).toEqual(["a", "b", []])
  })
})
