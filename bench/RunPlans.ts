/**
 * `RunPlans.ts PLANSAFE CLI ROUNDS NAME=MIRROR...` times a plan of one new object for each provider, under `plansafe run` and bare,
 * and prints the samples. It is started in a network namespace, where the stand-in for AWS is all that can be reached.
 */
import assert from "node:assert/strict"
import { execFile } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import * as AwsStandIn from "../test/support/AwsStandIn.ts"
import { alternate, time } from "./Measure.ts"

const objects: Readonly<Record<string, string>> = {
  postgresql: 'provider "postgresql" { host = "127.0.0.1" }\nresource "postgresql_database" "a" { name = "a" }',
  vault:
    'provider "vault" { address = "http://127.0.0.1:8200" }\nresource "vault_policy" "a" {\nname = "a"\npolicy = "#"\n}',
  helm: 'resource "helm_release" "a" {\nname = "a"\nchart = "./chart"\n}',
  aws: 'resource "aws_iam_group" "a" { name = "a" }'
}

const [plansafe = "", cli = "", rounds, ...given] = process.argv.slice(2)
const mirrors = given.map((pair) => pair.split(/=(.*)/))
const cwd = mkdtempSync(join(tmpdir(), "plansafe-bench-run-"))
process.on("exit", () => rmSync(cwd, { recursive: true, force: true }))
mkdirSync(join(cwd, "chart"))
writeFileSync(join(cwd, "chart/Chart.yaml"), "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
writeFileSync(join(cwd, "main.tf"), mirrors.map(([name = ""]) => objects[name]).join("\n"))

await using aws = await AwsStandIn.start()
const env = {
  PATH: process.env.PATH,
  HOME: cwd,
  CHECKPOINT_DISABLE: "1",
  ...aws.env,
  ...AwsStandIn.keysOf("111111111111")
}
const run = ([program = "", ...args]: ReadonlyArray<string>) => promisify(execFile)(program, args, { cwd, env })
await run([cli, "init", ...mirrors.map(([, mirror]) => `-plugin-dir=${mirror}`)])

const bare = [cli, "plan", "-no-color"]
const wrapped = [process.execPath, plansafe, "run", "--", ...bare]
const times = await alternate(Number(rounds), [wrapped, bare], (command) =>
  time(async () => {
    const { stdout, stderr } = await run(command)
    assert.match(stdout, new RegExp(`Plan: ${mirrors.length} to add`))
    if (command === wrapped) assert.match(stderr, /^plansafe: wrapped: [^;]*$/)
  })
)
console.log(JSON.stringify({ ours: times(wrapped), beside: times(bare) }))
