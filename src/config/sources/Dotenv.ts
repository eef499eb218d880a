/** `Source.dotenv`: the settings' variables from a `.env` file. A line that may be misread gives no value. */
import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import { type Content, misnamed, undecodable } from "../Files.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"
import { doubt, flaw, killing, type Line, linesOf, type Parse, skipped } from "./DotenvLines.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"
import { meant } from "./Misspellings.ts"
import * as Variables from "./Variables.ts"

const tierOf = (path: string, text: string, parse: Parse, { files, vocabulary, report }: Loading): Tier.Tier => {
  const values = parse(text)
  const all = linesOf(text, values)
  const lines = new Map<string, Line>()
  for (const line of all) if (line.typed !== undefined || !lines.has(line.key)) lines.set(line.key, line)
  const folded = new Map(Array.from(lines.keys(), (key) => [key.toUpperCase(), key]))
  const names = [...vocabulary.names]
  const fromCheckout = files.inCheckout(path)
  const originOf = (name: string, { number }: Line): Tier.Origin => {
    const label = `${path}:${number}`
    return { source: "dotenv", label, description: `${name} at ${label}`, holder: path, fromCheckout }
  }
  const variables = new Map<string, Variables.Variable>()
  for (const name of names) {
    const last = lines.get(name) ?? lines.get(folded.get(name.toUpperCase()) ?? name)
    if (last === undefined) continue
    const value = values[last.key] ?? ""
    if (name === vocabulary.ignoreLocal) {
      const detail = `${originOf(name, last).description} has no effect in a file. Set it in the environment, and remove it here.`
      if (!Raw.isFalse(value) && value !== "") report(Diagnostic.error(`Invalid ${name}`, detail))
    } else if (vocabulary.killSwitches.has(name)) {
      const own = all.filter(({ key }) => key.toUpperCase() === name.toUpperCase())
      const { line, text } = killing(own, parse) ?? { line: last, text: value }
      const origin = originOf(name, line)
      const undone = line !== last && Raw.isFalse(value) && `is not undone by line ${last.number}: keep one of the two`
      const why = line.typed === undefined ? skipped(line) : undone
      const detail = `${origin.description} ${why}. As a kill switch, it counts as true.`
      if (why) report(Diagnostic.warning(`${name} in ${path} may be misread`, detail))
      variables.set(name, { text, origin })
    } else {
      const { typed } = last
      const problem =
        typed === undefined ? skipped(last) : (flaw(last, value, names) ?? undecodable(value) ?? doubt(typed, value))
      variables.set(name, { text: value, origin: originOf(name, last), problem })
    }
  }
  const read = new Set(names.map((name) => name.toUpperCase()))
  const others = all
    .filter(({ key, within }) => within === undefined && !read.has(key.toUpperCase()))
    .map((line) => ({
      name: line.key,
      text: () => (line.typed === undefined ? "true" : (parse(`A=${line.typed}`).A ?? "")),
      origin: () => originOf(line.key, line)
    }))
  return Variables.tier(
    (name) => variables.get(name),
    Variables.misspelt(others, vocabulary, report),
    (name) => `${name} in ${path}`,
    vocabulary.killSwitches
  )
}

/** How a whole file starts under age, GnuPG, Ansible Vault or transcrypt. */
const armour =
  /^\s*(-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)-----|age-encryption\.org\/|\$ANSIBLE_VAULT;|U2FsdGVkX1)/

type Unread = Exclude<Content, { readonly text: string }>

const read = async (path: string, loading: Loading, signal: AbortSignal): Promise<Tier.Tier | Unread> => {
  const found = await loading.files.readPatiently(path, signal)
  const content =
    "text" in found && armour.test(found.text) ? { problem: "is encrypted", absent: false, encrypted: true } : found
  loading.sought(path, "text" in content ? "read" : content.absent ? "not found" : "unreadable")
  if (!("text" in content)) return content.absent ? tierOf(path, "", () => ({}), loading) : content
  const { parse } = (await import("dotenv")).default
  // The default parser takes quadratic time on blank lines.
  return tierOf(path, content.text, (text) => parse(text, { fast: true }), loading)
}

/** Of a file whose settings go unused. */
const killSwitchesIn = async (
  path: string,
  loading: Loading,
  signal: AbortSignal
): Promise<ReadonlyArray<Tier.Tier>> => {
  const isThere = existsSync(loading.files.locate(path))
  loading.sought(path, isThere ? "ignored" : "not found")
  if (!isThere || loading.killSwitches.size === 0) return []
  const found = await read(path, KillSwitches.silently(loading), signal)
  return ["lookup" in found ? KillSwitches.only(found, loading) : KillSwitches.assumed("dotenv", path, loading)]
}

const tiersOf = async (path: string, loading: Loading, signal: AbortSignal): Promise<ReadonlyArray<Tier.Tier>> => {
  const { files, report, vocabulary } = loading
  const location = files.locate(path)
  const copies = misnamed(dirname(location), [basename(location)]).map((copy) => join(dirname(path), basename(copy)))
  if (files.ignoreLocal && files.inCheckout(path))
    return (await Promise.all([path, ...copies].map((one) => killSwitchesIn(one, loading, signal)))).flat()
  const unusable = (name: string, detail: string): Tier.Tier => {
    report(Diagnostic.error(`Cannot read ${name}`, detail))
    return KillSwitches.only(Tier.waiting({ source: "dotenv", label: name, description: name }, [], true), loading)
  }
  const misplaced = copies.flatMap((copy) => {
    const content = files.read(copy)
    const isOurs = ({ key }: Line): boolean =>
      vocabulary.names.has(key.toUpperCase()) || meant(key, vocabulary).length > 0
    return "text" in content && linesOf(content.text, {}).some(isOurs)
      ? [unusable(copy, `${copy} is not read under that name. Rename it to ${path}, or remove it.`)]
      : []
  })
  const found = await read(path, loading, signal)
  if ("lookup" in found) return [found, ...misplaced]
  if (!found.encrypted) return [unusable(path, `${path} ${found.problem}. Correct or remove it.`)]
  report(KillSwitches.notRead("dotenv", path, `it ${found.problem}`, loading))
  return [{ ...KillSwitches.assumed("dotenv", path, loading), encrypted: path }]
}

/** Reads the settings' variables from a `.env` file in the working directory, if there is one. */
export const dotenv = (path = ".env"): Source => ({
  kind: "dotenv",
  names: [path],
  needs: [],
  load: (loading) => Effect.promise(async (signal) => [...loading.above, ...(await tiersOf(path, loading, signal))])
})
