import { execFileSync, spawn } from "node:child_process"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"

import { checkout, dotenv, near, read, readIn, resolving, root, user } from "./Checkout.ts"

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

  test.each([
    [near, `host: \${KEY}`, "refers to a variable"],
    [near, `host: "a\${KEY}"`, "refers to a variable"],
    ["repo/.acmerc.json", `{"host": "\${KEY}"}`, "refers to a variable"],
    [near, "host: #9fT\ndsn: a", "is cut short by a #"],
    [near, "host: ENC[AES256_GCM,data:a]", "is encrypted"],
    [near, "hots: a", "is spelt hots"],
    [near, "ACME_HOST: a", "is spelt ACME_HOST"],
    [near, "endpoint: a", "is spelt endpoint"],
    [near, "acme:\n  host: a", "is under the key acme"],
    [near, "provider:\n  acme:\n    host: a", "is under the key acme"],
    [near, "default:\n  host: a", "is under the key default"],
    [near, "profiles:\n  default:\n    host: a", "is in the profile default"]
  ])("%s with %j is an error only if that value is in use", async (path, content, why) => {
    expect((await read({ [path]: content, [user]: "host: b" })).errors).toEqual([expect.stringMatching(`^host ${why}`)])
    expect((await read({ [path]: content }, { env: { ACME_HOST: "b" } })).errors).toEqual([])
  })

  test("single quotes in YAML, and a comment after an empty key, are taken as they stand", async () => {
    const { value, errors } = await read({ [near]: `host: '\${KEY}'\ndsn: # none\nuse_beta: #true\npassword: '#9fT'` })
    expect([value("host"), value("dsn"), value("password"), errors]).toEqual([`\${KEY}`, null, "#9fT", []])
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
