import { availableParallelism } from "node:os"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

// The first test that asks for a packaged provider waits for its compile.
const slow = (name: string, groupOrder: number) => ({
  extends: true as const,
  test: {
    name,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // These often wait for a server or a child, so one more worker keeps the processors busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { groupOrder },
    include: [`test/**/*.${name}.test.ts`]
  }
})

export default defineConfig({
  resolve: {
    alias: [
      { find: /^plansafe$/, replacement: at("src/index.ts") },
      { find: /^plansafe\/http$/, replacement: at("src/rest/index.ts") },
      { find: /^plansafe\/server$/, replacement: at("src/server/index.ts") },
      { find: /^plansafe\/testing$/, replacement: at("src/testing/index.ts") },
      { find: /^plansafe\/config-schemas\/(.+)$/, replacement: at("config-schemas/$1.ts") }
    ]
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    globalSetup: "test/support/Setup.ts",
    setupFiles: "test/support/Restore.ts",
    // Loading Effect and the library anew for each file would take longer than most files' tests.
    isolate: false,
    maxWorkers: "100%",
    // esbuild is a Go program. With fewer collections, a build takes a sixth less of the processor.
    env: { GOGC: "400" },
    coverage: { provider: "v8", include: ["src/**/*.ts"], reporter: ["text-summary", "html"] },
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["test/**/*.test.ts"], exclude: ["**/*.{long,all}.test.ts"] }
      },
      slow("long", 1),
      slow("all", 2)
    ]
  }
})
