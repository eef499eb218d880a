import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { after, test } from "node:test"
import { replanWithUnknowns, Scenario } from "plansafe/testing"
import provider from "./provider.ts"

const directory = mkdtempSync(join(tmpdir(), "acme-"))
after(() => rmSync(directory, { recursive: true }))

// In process, unless TEST_CLI is terraform or tofu. With TEST_EXECUTABLE too, the CLI runs that packaged provider.
const options = {
  cli: process.env.TEST_CLI,
  executable: process.env.TEST_EXECUTABLE,
  env: { ACME_DIRECTORY: directory }
}
const note = "acme_note.first"

// After each step the next plan must be empty, and at the end everything is destroyed.
test("a note is created and updated", () =>
  Scenario.run(
    provider,
    [
      { resources: { [note]: { text: "Hello" } }, expect: { changes: { [note]: "create" } } },
      { resources: { [note]: { text: "Bye", reason: "Leaving" } }, expect: { state: { [note]: { text: "Bye" } } } }
    ],
    options
  ))

test("pinning needs the opt-in", () => {
  const resources = { [note]: { text: "Hello", pinned: true } }
  return Scenario.run(
    provider,
    [
      { resources, expect: { errors: ["pinned needs beta features"] } },
      { provider: { use_beta: true }, resources, expect: { state: { [note]: { pinned: true } } } }
    ],
    options
  )
})

test("a note is not looked for in another folder", () => {
  const resources = { [note]: { text: "Hello" } }
  const elsewhere = { provider: { directory: join(directory, "other") }, resources }
  return Scenario.run(
    provider,
    [{ resources }, { ...elsewhere, expect: { errors: ["directory changed"] } }, { resources }],
    options
  )
})

test("any input may be unknown until apply", async () => {
  await replanWithUnknowns(provider, {
    provider: { directory, use_beta: true },
    resources: { [note]: { text: "Hello", pinned: true } }
  })
})
