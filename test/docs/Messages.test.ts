/** The operators' page keeps up with the messages in the sources. */
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { root } from "../support/Build.ts"
import { read } from "./Blocks.ts"

/** The `plansafe` command and the test library speak to authors, and a usage error comes with its own help. */
const sources = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts") && !/^(cli|testing|stages|server.command)\b/.test(file))
  .map((file) => ({ file, code: read(`src/${file}`) }))

const literal = /\s*(?:"(?<plain>[^"\n]+)"|`(?<template>[^`]+)`)/.source

/** What precedes a summary: a call that takes one first, or a constant or a callback that words one for such a call. */
const summary =
  /\b(?:error|warning|failure|explain|answer(?:<.*>)?)\(|const (?:summary|unresolved|invalid) =(?:.*=>)?|errors\(.*=> \[/

/** The literals that follow `before`, with a NUL for each substitution. */
const after = (before: RegExp, code: string): ReadonlyArray<string> =>
  // A template inside a substitution would end the literal early, so the substitutions go first, from the inside out.
  [...withoutSubstitutions(code).matchAll(new RegExp(`(?:${before.source})${literal}`, "g"))].map(
    ({ groups }) => groups?.plain ?? groups?.template ?? ""
  )

const withoutSubstitutions = (code: string): string => {
  const next = code.replace(/\$\{(?:[^{}]|(?<!\$)\{[^{}]*\})*\}/g, "\0")
  return next === code ? code : withoutSubstitutions(next)
}

const entries = Array.from(read("docs/messages.md").matchAll(/`([^`\n]+)`/g), ([, entry = ""]) => entry)

const unlisted = (messages: ReadonlyArray<string>): ReadonlyArray<string> =>
  messages.filter((message) => {
    const pattern = new RegExp(`^${message.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll("\0", ".+")}$`)
    return !entries.some((entry) => pattern.test(entry))
  })

test("every summary is on the page", () => {
  const summaries = sources.flatMap(({ code }) => after(summary, code))
  expect(summaries.length).toBeGreaterThan(60)
  expect(unlisted(summaries)).toEqual([])
})

test("no summary is passed in a way that this test cannot follow", () => {
  // What is scrubbed first is a warning in the words of a provider's author.
  const hidden =
    /Diagnostic\.(?:error|warning|failure)\((?!\s*(?:["`]|summary,|(?:call\.)?scrub\(summary\)|invalid\()).*/g
  expect(sources.flatMap(({ file, code }) => (code.match(hidden) ?? []).map((call) => `${file}: ${call}`))).toEqual([])
})

test("the start of every error that the server throws is on the page", () => {
  const thrown = sources
    .filter(({ file }) => /^server.(plugin|protocol)\b/.test(file))
    .flatMap(({ code }) => after(/new (?:Error\(|Damaged\(\{\s*message:)/, code))
  const starts = thrown.map((message) => /^.*?\.(?= |\\n|$)/.exec(message)?.[0] ?? `${message}\0`)
  expect(starts.length).toBeGreaterThan(4)
  expect(unlisted(starts)).toEqual([])
})

test("a new summary is caught", () => {
  const code = `Diagnostic.warning(\n\`\${Prose.list(\`\${name}\`)} has melted\`, detail)
    const summary = "Too hot"
    Diagnostic.error(\`Missing \${name}\`, detail)`
  expect(unlisted(after(summary, code))).toEqual(["\0 has melted", "Too hot"])
})
