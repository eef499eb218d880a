/**
 * `npm run test:truth`: 100,000 cases in process, or with TRUTH_KIT through the kit. It prints the shortest failure of
 * each kind, and counts the rest.
 */
import * as Batch from "./Batch.ts"

const seeds = Batch.seeds(0, 100_000)
const kit = process.env.TRUTH_KIT !== undefined
const started = performance.now()
const failures: Array<string> = []
for (let at = 0; at < seeds.length; at += 500) {
  failures.push(...(await Batch.run(seeds.slice(at, at + 500), { kit })).failures)
  console.log(`${Math.min(at + 500, seeds.length)} played, ${failures.length} failed`)
}

const seedOf = (report: string) => /\d+/.exec(report)?.[0]
const kinds = new Map<string, Array<string>>()
for (const report of failures) {
  // The problem, and the fault that came last before it.
  const problem = /^Seed \d+: (.* fails for no reason: [^:\n]+|[^:\n]+)/.exec(report)?.[1]?.replace(/\d+/g, "")
  const kind = `${problem}, ${report.match(/(?<=(?:GET|POST|PATCH|DELETE|list) \()\w+/g)?.at(-1) ?? "no fault"}`
  kinds.set(kind, [...(kinds.get(kind) ?? []), report])
}
for (const reports of kinds.values()) console.log(`${reports.toSorted((a, b) => a.length - b.length)[0]}\n`)
for (const [kind, all] of kinds) console.log(`${all.length}: ${kind} (seeds ${all.slice(0, 8).map(seedOf).join(", ")})`)
const seconds = Math.round((performance.now() - started) / 1000)
console.log(`${failures.length} of ${seeds.length} cases failed, from seed ${seeds[0]}, in ${seconds} s.`)
process.exitCode = failures.length === 0 ? 0 : 1
