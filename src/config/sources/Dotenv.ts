/** `Source.dotenv`: the settings' variables from a `.env` file. A line that may be misread gives no value. */
import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import { type Content, entriesOf, plainName, type Sought, undecodable } from "../Files.ts"
import * as Raw from "../Raw.ts"
import * as Tier from "../Tier.ts"
import { doubt, flaw, killing, type Line, linesOf, type Parse, skipped, valueOn } from "./DotenvLines.ts"
import * as KillSwitches from "./KillSwitches.ts"
import type { Loading, Source } from "./Loader.ts"
import { meant } from "./Misspellings.ts"
import * as Variables from "./Variables.ts"

const tierOf = (path: string, text: string, parse: Parse, { files, vocabulary }: Loading): Tier.Tier => {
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
  const diagnostics: Array<Diagnostic.Diagnostic> = []
  for (const name of names) {
    const last = lines.get(name) ?? lines.get(folded.get(name.toUpperCase()) ?? name)
    if (last === undefined) continue
    const value = values[last.key] ?? ""
    if (name === vocabulary.ignoreLocal) {
      const detail = `${originOf(name, last).description} has no effect in a file. Set it in the environment, and remove it here.`
      if (!Raw.isFalse(value) && value !== "") diagnostics.push(Diagnostic.error(`Invalid ${name}`, detail))
    } else if (vocabulary.killSwitches.has(name)) {
      const own = all.filter(({ key }) => key.toUpperCase() === name.toUpperCase())
      const { line, text } = killing(own, parse) ?? { line: last, text: value }
      const origin = originOf(name, line)
      const undone = line !== last && Raw.isFalse(value) && `is not undone by line ${last.number}: keep one of the two`
      const why = line.typed === undefined ? skipped(line) : undone
      const detail = `${origin.description} ${why}. As a kill switch, it counts as true.`
      if (why) diagnostics.push(Diagnostic.warning(`${name} in ${path} may be misread`, detail))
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
      text: () => valueOn(line, parse),
      origin: () => originOf(line.key, line)
    }))
  const misspelt = Variables.misspelt(others, vocabulary)
  return Variables.tier(
    (name) => variables.get(name),
    { ...misspelt, diagnostics: [...diagnostics, ...misspelt.diagnostics] },
    (name) => `${name} in ${path}`,
    vocabulary.killSwitches
  )
}

/** How a whole file starts under age, GnuPG, Ansible Vault or transcrypt. */
const armour =
  /^\s*(-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)-----|age-encryption\.org\/|\$ANSIBLE_VAULT;|U2FsdGVkX1)/

type Unread = Exclude<Content, { readonly text: string }>

const read = async (path: string, loading: Loading, signal: AbortSignal): Promise<Tier.Tier | Unread> => {
  const content = await loading.files.readPatiently(path, signal)
  if (!("text" in content)) return content
  if (armour.test(content.text)) return { problem: "is encrypted", absent: false, sealed: true }
  const { parse } = (await import("dotenv")).default
  // The default parser takes quadratic time on blank lines.
  return tierOf(path, content.text, (text) => parse(text, { fast: true }), loading)
}

/** What came of one file. */
interface Visit extends Sought {
  readonly tiers: ReadonlyArray<Tier.Tier>
}

/** The file's settings go unused, and it can only close a gate. */
const passOver = async (path: string, loading: Loading, signal: AbortSignal): Promise<Visit> => {
  if (!existsSync(loading.files.locate(path))) return { path, state: "not found", tiers: [] }
  if (loading.killSwitches.size === 0) return { path, state: "ignored", tiers: [] }
  const found = await read(path, loading, signal)
  if ("lookup" in found) return { path, state: "ignored", tiers: [KillSwitches.only(found, loading)] }
  return { path, state: "ignored", tiers: found.absent ? [] : [KillSwitches.assumed("dotenv", path, loading)] }
}

const unusable = (path: string, detail: string, loading: Loading): Visit => {
  const waiting = Tier.waiting({ source: "dotenv", label: path, description: path }, [], true)
  const diagnostics = [Diagnostic.error(`Cannot read ${path}`, detail)]
  return { path, state: "unreadable", tiers: [{ ...KillSwitches.only(waiting, loading), diagnostics }] }
}

const visit = async (path: string, loading: Loading, signal: AbortSignal): Promise<Visit> => {
  const found = await read(path, loading, signal)
  if ("lookup" in found) return { path, state: "read", tiers: [found] }
  const { problem } = found
  if (found.sealed) {
    const tier = { ...KillSwitches.notRead("dotenv", path, `it ${problem}`, loading), sealed: { path, problem } }
    return { path, state: "unreadable", tiers: [tier] }
  }
  if (found.absent) return { path, state: "not found", tiers: [tierOf(path, "", () => ({}), loading)] }
  return unusable(path, `${path} ${problem}. Correct or remove it.`, loading)
}

const visitAll = async (path: string, loading: Loading, signal: AbortSignal): Promise<ReadonlyArray<Visit>> => {
  const { files, vocabulary } = loading
  const location = files.locate(path)
  const copies = entriesOf(dirname(location))
    .filter((entry) => entry !== basename(location) && plainName(entry) === plainName(basename(location)))
    .map((copy) => join(dirname(path), copy))
  if (files.ignoreLocal && files.inCheckout(path))
    return Promise.all([path, ...copies].map((one) => passOver(one, loading, signal)))
  const isOurs = ({ key }: Line): boolean =>
    vocabulary.names.has(key.toUpperCase()) || meant(key, vocabulary).length > 0
  const misplaced = copies.flatMap((copy) => {
    const content = files.read(copy)
    return "text" in content && linesOf(content.text, {}).some(isOurs)
      ? [unusable(copy, `${copy} is not read under that name. Rename it to ${path}, or remove it.`, loading)]
      : []
  })
  return [await visit(path, loading, signal), ...misplaced]
}

/** Reads the settings' variables from a `.env` file in the working directory, if there is one. */
export const dotenv = (path = ".env"): Source => ({
  kind: "dotenv",
  names: [path],
  needs: [],
  load: (loading) =>
    Effect.promise(async (signal) => {
      const visits = await visitAll(path, loading, signal)
      return {
        tiers: [...loading.above, ...visits.flatMap(({ tiers }) => tiers)],
        sought: visits.map(({ path, state }) => ({ path, state }))
      }
    })
})
