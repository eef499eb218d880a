import { execFileSync, spawn } from "node:child_process"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"

import { checkout, dotenv, near, optedIn, read, readIn, resolving, root } from "./Checkout.ts"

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

  test("a .env that git-crypt left encrypted is a warning, and opens no gate", async () => {
    const bytes = Buffer.concat([Buffer.from("\0GITCRYPT\0"), Buffer.from([0x9c, 0xff, 0x0a, 0x41])])
    const { value, gate, wayIn, errors, warnings } = await read({ [dotenv]: bytes, [near]: "host: a" }, optedIn)
    expect([value("host"), gate?.state, errors]).toEqual(["a", "closed", []])
    expect(wayIn).toBe("make .env readable")
    expect(warnings).toEqual([expect.stringMatching(/^\.env was not read, because it is encrypted by git-crypt/)])
  })

  test("a reference to a variable in YAML gets the warning that it gets in .env, unless it is in single quotes", async () => {
    const reference = "$".concat("{MY_KEY}")
    const { warnings } = await read({
      [dotenv]: `ACME_HOST=${reference}`,
      [near]: `host: ${reference}\ndsn: "a${reference}"\npassword: '${reference}'`
    })
    const why = "refers to a variable or a command, which is not expanded. Write the value out, or use single quotes."
    const places = ["ACME_HOST at .env:1", "host at .acmerc.yaml:1", "dsn at .acmerc.yaml:2"]
    expect(warnings).toEqual(places.map((place) => `${place} ${why}`))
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
