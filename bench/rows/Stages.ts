import assert from "node:assert/strict"
import { spawnSync } from "node:child_process"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import type { Row } from "../Row.ts"

const main = fileURLToPath(new URL("../../src/cli/main.ts", import.meta.url))
const reportPeak = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))'

/** The command runs from its sources, so the figures include tsx. */
export const stages: Row = async (_, rounds) => {
  const shared = process.env.PLANSAFE_SHARED
  if (!shared) {
    console.error("Skipped: set PLANSAFE_SHARED to the folder with apis/google/compute.v1.json and compute.beta.json.")
    return []
  }
  const files = ["v1", "beta"].map((version) => join(shared, `apis/google/compute.${version}.json`))
  const runs = Array.from({ length: rounds }, () => {
    const start = performance.now()
    const args = ["--import", "tsx", "--import", reportPeak, main, "stages", ...files]
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" })
    assert.match(stdout, /^Beta-only properties/m, stderr)
    return { ms: performance.now() - start, bytes: Number(stderr) * 1024 }
  })
  const work = "plansafe stages on Compute's v1 and beta"
  return [
    { work, unit: "ms", ours: runs.map(({ ms }) => ms), atMost: 3000 },
    { work: `Peak memory in ${work}`, unit: "MB", ours: runs.map(({ bytes }) => bytes / 1e6), atMost: 500 }
  ]
}
