/** What the Linux kernel has counted for a running process. */
import assert from "node:assert/strict"
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { quote } from "../src/cli/Shell.ts"
import type { Cost } from "./Measure.ts"

/** Processor time so far, over all its threads, in milliseconds. */
export const cpu = (pid: number): number =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6)
    .reduce((sum, one) => sum + one)

/** The most that has ever been resident, in MiB. 0 once it has ended. */
export const peak = (pid: number): number => {
  try {
    return Number(/^VmHWM:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024
  } catch {
    return 0
  }
}

/** With those of its descendants that are still running. */
const family = (pid: number): ReadonlyArray<number> => {
  try {
    const threads = readdirSync(`/proc/${pid}/task`)
    const children = threads.flatMap(
      (one) => readFileSync(`/proc/${pid}/task/${one}/children`, "utf8").match(/\d+/g) ?? []
    )
    return [pid, ...children.map(Number).flatMap(family)]
  } catch {
    return [pid]
  }
}

export interface Meter extends AsyncDisposable {
  /** A script to launch in the program's place. */
  readonly executable: string
  /** The processor time of all the launches that `work` causes, and the peak memory of the largest process in them. */
  during(work: () => Promise<unknown>): Promise<Cost>
}

/** Bash reports a child's time once it has ended. The kernel keeps the peak only while the process lives, so that is polled. */
export const meter = (program: string): Meter => {
  const folder = mkdtempSync(join(tmpdir(), "plansafe-meter-"))
  const [executable, pids, times] = [join(folder, "metered"), join(folder, "pids"), join(folder, "times")]
  const script = [
    "#!/bin/bash",
    `(echo $BASHPID >> ${quote(pids)}; exec ${quote(program)} "$@")`,
    "status=$?",
    `LC_ALL=C times >> ${quote(times)}`,
    "exit $status"
  ]
  writeFileSync(executable, script.join("\n"), { mode: 0o755 })
  const linesOf = (file: string): ReadonlyArray<string> => readFileSync(file, "utf8").split("\n").filter(Boolean)
  return {
    executable,
    during: async (work) => {
      for (const file of [pids, times]) writeFileSync(file, "")
      let memory = 0
      const watch = setInterval(() => {
        memory = Math.max(memory, ...linesOf(pids).map(Number).flatMap(family).map(peak))
      }, 2)
      await work().finally(() => clearInterval(watch))
      // `times` prints the shell's own line first, and then its children's.
      const children = linesOf(times).filter((_, index) => index % 2 === 1)
      assert.ok(memory > 0 && children.length === linesOf(pids).length, `A launch of ${program} was not measured.`)
      const spans = [...children.join(" ").matchAll(/(\d+)m([\d.]+)s/g)]
      return { time: spans.reduce((sum, [, m, s]) => sum + Number(m) * 60_000 + Number(s) * 1000, 0), memory }
    },
    [Symbol.asyncDispose]: () => rm(folder, { recursive: true })
  }
}
