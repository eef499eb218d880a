import { spawnSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { expect, test } from "vitest"
import { root, scratch } from "../support/Build.ts"

const run = (entry: string, env: Record<string, string> = {}) => {
  const cwd = scratch()
  writeFileSync(join(cwd, ".env"), "ACME_TOKEN=hunter22\n")
  writeFileSync(join(cwd, ".acmerc.yaml"), "retries: 5\n")
  // Node lists the built-in modules that it has loaded.
  const probe = `process.on("exit", () => console.log("gRPC:", process.moduleLoadList.includes("NativeModule http2")))`
  writeFileSync(join(cwd, "probe.cjs"), probe)
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href
  return spawnSync(process.execPath, ["--require", "./probe.cjs", "--import", tsx, join(root, entry)], {
    cwd,
    env: { TSX_TSCONFIG_PATH: join(root, "tsconfig.json"), ...env },
    encoding: "utf8"
  })
}

test("the resolver-only example reads every source, and loads no gRPC", () => {
  const { status, stdout, stderr } = run("examples/resolver-only/main.ts", { ACME_REGION: "us" })
  expect(status, stderr).toBe(0)
  expect(stdout).toBe(`With an empty block
  region: us (ACME_REGION)
  endpoint: https://us.acme.example (default)
  token: <redacted> (.env:1)
  retries: 5 (.acmerc.yaml:1)
  use_beta: not set
  disable_beta: not set
  tint may not be used, because use_beta is not set
With a region that is not known yet
  region: unknown, waits for region
  endpoint: unknown, waits for endpoint, region
  token: <redacted> (.env:1)
  retries: 5 (.acmerc.yaml:1)
  use_beta: true (provider block)
  disable_beta: not set
  tint may be used, because use_beta is true in the provider block
gRPC: false
`)
})

test("the same probe sees gRPC in the module that imports it", () => {
  expect(run("src/server/plugin/Grpc.ts").stdout).toBe("gRPC: true\n")
})
