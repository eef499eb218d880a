import { symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Source } from "plansafe"
import { describe, expect, test } from "vitest"
import { checkout, dotenv, near, optedIn, readIn } from "./Checkout.ts"
import type { Files } from "./Folder.ts"

const config = ProviderConfig.make(
  {
    region: Attribute.optional(Schema.String, { env: "ACME_REGION" }),
    tier: Attribute.optional(Schema.String, { env: "ACME_TIER", default: "free" }),
    note: Attribute.optional(Schema.String, { env: "ACME_NOTE" }),
    retries: Attribute.optional(Schema.Int, { default: 3 }),
    use_beta: Attribute.optional(Schema.Boolean),
    no_beta: Attribute.optional(Schema.Boolean, { env: "ACME_NO_BETA" })
  },
  { sources: [Source.dotenv(), Source.files("acme")] }
)
config.gate("beta", { enable: "use_beta", disable: "no_beta", default: "closed" })
const provider = Provider.make("acme", { config })

describe.each([
  ["git-crypt's", Buffer.concat([Buffer.from("\0GITCRYPT\0"), Buffer.from([0x9c, 0xff, 0x0a, 0x41])])],
  ["age's", "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl"],
  ["Ansible Vault's", "$ANSIBLE_VAULT;1.1;AES256\n6638"],
  ["a broken link", undefined]
])("while .env is %s", (_, content) => {
  const read = (env: Record<string, string>, files: Files = {}) => {
    const top = checkout(content ? { ...files, [dotenv]: content } : files)
    if (!content) symlinkSync("gone", join(top, dotenv))
    return readIn(top, { ...optedIn, provider, env })
  }

  test("no default or lower source stands in, and a region is not left unset", async () => {
    const named = (variables: string) => [expect.stringContaining(`or set ${variables} in the environment`)]
    expect((await read({})).errors).toEqual(named("ACME_REGION and ACME_TIER"))
    expect((await read({ ACME_REGION: "a", ACME_TIER: "b" }, { [near]: "note: c" })).errors).toEqual(named("ACME_NOTE"))
  })

  test("each way out works", async () => {
    const { gate, wayIn, errors, warnings } = await read({ ACME_REGION: "a", ACME_TIER: "b" })
    expect([gate?.state, wayIn, errors]).toEqual(["closed", "make .env readable", []])
    expect(warnings).toEqual([expect.stringMatching(/^\.env was not read, because it is/)])
    expect((await read({ ACME_IGNORE_LOCAL_FILES: "true" })).errors).toEqual([])
  })
})
