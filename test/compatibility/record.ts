/** Writes a release's state files and private state, and overwrites nothing. See stored/README.md. */
import assert from "node:assert/strict"
import { constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import * as Effect from "effect/Effect"
import { unknown } from "plansafe"
import { Harness } from "plansafe/testing"
import type { Reply } from "../../src/kinds/runtime/Reply.ts"
import { isError } from "../../src/model/diagnostic/Diagnostic.ts"
import * as Marks from "../../src/server/wrap/Marks.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { open } from "./Opened.ts"
import Farm from "./providers/Farm.ts"
import Zoo from "./providers/Zoo.ts"

const [release = "", wrapper = "", ...clis] = process.argv.slice(2)
const folder = join(import.meta.dirname, "stored", release)
const { zoo, farm, random } = await import(join(folder, "configuration.ts"))

const keep = (name: string, cli: string, directory: string) => {
  mkdirSync(join(folder, name), { recursive: true })
  const file = join(folder, name, `${basename(cli)}.tfstate`)
  copyFileSync(join(directory, "terraform.tfstate"), file, constants.COPYFILE_EXCL)
}

const kinds: Record<string, string | undefined> = {}
const wrapped: Record<string, string | undefined> = {}
for (const cli of clis) {
  for (const [provider, configuration] of [
    [Zoo, zoo],
    [Farm, farm]
  ]) {
    await using harness = await Harness.open(provider, { cli })
    const { ok, diagnostics } = await harness.apply(configuration)
    assert.ok(ok, JSON.stringify(diagnostics))
    keep(provider.name, cli, harness.directory)
    kinds.home ??= harness.state()["zoo_keeper.beta"]?.private
    kinds.created ??= harness.state()["farm_barn.full"]?.private
  }
  await using workspace = await Workspace.make({ cli, providers: { random: wrapper }, env: random.env })
  workspace.write(random.text)
  assert.equal((await workspace.apply()).code, 0)
  keep("random", cli, workspace.directory)
  wrapped.object = workspace.state()["random_pet.gated"]?.private
}

const replied = async <A extends { readonly private: Uint8Array }>(kind: string, reply: Reply<A>) => {
  const answer = await Effect.runPromise(reply)
  assert.deepEqual(answer.diagnostics.filter(isError), [])
  kinds[kind] = Buffer.from(answer.private).toString()
  return answer
}
const none = { private: new Uint8Array(), deferralAllowed: false }
const keeper = (use_beta: unknown) => open(Zoo, { ...zoo.provider, use_beta }, "zoo_keeper.it")
await replied("imported", (await keeper(true)).calls.import({ id: "night", ...none }))

for (const [kind, use_beta] of [
  ["closed", false],
  ["undecided", unknown]
] as const) {
  const { calls, value } = await open(Zoo, { ...zoo.provider, use_beta }, "zoo_enclosure.it")
  await replied(kind, calls.read({ ...none, state: value({ id: "cats", name: "cats", camera: false }) }))
}

const waived = { ...zoo.provider, use_beta: unknown, ignore_validation: ["species:one-of"] }
const enclosure = await open(Zoo, waived, "zoo_enclosure.it")
const config = enclosure.value({ name: "new", camera: true, species: ["yak"] })
await replied("successor", enclosure.calls.plan({ ...none, prior: null, config }))

const { calls, value } = await open(Farm, { ...farm.provider, season: "autumn" }, "farm_barn.it")
const prior = value({ id: "barn-grey", name: "grey", season: "spring" })
await replied("hooked", calls.plan({ ...none, prior, config: value({ name: "grey" }) }))
await replied("sdkv2", calls.read({ ...none, state: prior, private: Buffer.from('{"schema_version":"1"}') }))

const marked = (marks: Marks.Marks, own: string) => Buffer.from(Marks.put(marks, Buffer.from(own))).toString()
wrapped.sdkv2 = marked({ target: { realm: "north" } }, "null")
wrapped.successor = marked({ gates: ["beta"], waivers: ["random_pet.length"] }, '{"schema_version":"1"}')

for (const [file, all] of [
  ["private.json", kinds],
  ["random/private.json", wrapped]
] as const)
  writeFileSync(join(folder, file), `${JSON.stringify(all, null, 2)}\n`, { flag: "wx" })
