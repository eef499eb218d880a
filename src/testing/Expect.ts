/** Compares what happened with what a step expects, and words each difference. */
import { AssertionError } from "node:assert"
import { inspect, isDeepStrictEqual } from "node:util"
import * as BigDecimal from "effect/BigDecimal"
import * as Equal from "effect/Equal"
import * as Redacted from "effect/Redacted"
import { nearest } from "../model/diagnostic/Suggestion.ts"
import type * as Field from "../model/schema/Field.ts"
import * as Walk from "../model/schema/Walk.ts"
import * as Path from "../model/value/Path.ts"
import { isUnknown } from "../model/value/Value.ts"
import { isRecord } from "./Config.ts"
import type { Diagnostic } from "./Engine.ts"

export type Pattern = string | RegExp

/** Both values are as a message may show them. */
export interface Difference {
  readonly place: string
  readonly expected: string
  readonly actual: string
}

const word = (text: string): object => ({ [inspect.custom]: () => text })

const isSecret = (shape: Field.Shape, key: string): boolean =>
  shape.kind === "object" && shape.fields.get(key)?.options.sensitive === true

/** A test against a real service handles real secrets, and its output ends up in a CI log. */
const masked = (shape: Field.Shape, plain: unknown, secret: boolean): unknown => {
  if (isUnknown(plain)) return word("unknown")
  if (secret && plain !== null) return word("(sensitive)")
  if (BigDecimal.isBigDecimal(plain)) return word(BigDecimal.format(plain))
  if (Array.isArray(plain)) return plain.map((member, index) => masked(Walk.member(shape, index), member, false))
  if (!isRecord(plain)) return plain
  if (shape.kind === "one") return masked(shape.element, plain, false)
  return Object.fromEntries(
    Object.entries(plain).map(([key, member]) => [key, masked(Walk.member(shape, key), member, isSecret(shape, key))])
  )
}

const show = (plain: unknown): string => inspect(plain, { depth: null, breakLength: Infinity, compact: true })

/** Whether each expected member has one of its own among those found. A pattern may fit several. */
const pairUp = (
  expected: ReadonlyArray<unknown>,
  actual: ReadonlyArray<unknown>,
  fits: (member: unknown, found: unknown) => boolean
): boolean => {
  const owners = new Map<number, unknown>()
  const place = (member: unknown, tried: Set<number>): boolean =>
    actual.some((found, at) => {
      if (tried.has(at) || !fits(member, found)) return false
      return (!owners.has(at) || place(owners.get(at), tried.add(at))) && owners.set(at, member)
    })
  return expected.every((member) => place(member, new Set()))
}

/** An object may have further attributes. A map or a list must be whole, and a set may be in any order. */
export const differences = (
  shape: Field.Shape,
  expected: unknown,
  actual: unknown,
  path: Path.Path,
  secret = false
): ReadonlyArray<Difference> => {
  const unless = (same: boolean): ReadonlyArray<Difference> => {
    const shown = (plain: unknown): string => show(masked(shape, plain, secret))
    return same ? [] : [{ place: Path.format(path), expected: shown(expected), actual: shown(actual) }]
  }
  const inside = (key: string | number, member: unknown, found: unknown): ReadonlyArray<Difference> => {
    if (shape.kind === "object" && !shape.fields.has(String(key))) {
      const meant = nearest(String(key), shape.fields.keys())
      const hint = meant === undefined ? "Declare it, or remove it from the step." : `Did you mean ${meant}?`
      throw new Error(`${Path.format([...path, key])} is expected, but not declared. ${hint}`)
    }
    const next = [...path, Walk.step(shape, key)]
    return differences(Walk.member(shape, key), member, found, next, isSecret(shape, String(key)))
  }
  if (Redacted.isRedacted(expected)) return differences(shape, Redacted.value(expected), actual, path, true)
  // A path into a secret could give away its keys.
  if (secret) return unless(differences(shape, expected, actual, path).length === 0)
  if (expected instanceof RegExp) return unless(typeof actual === "string" && actual.search(expected) >= 0)
  if (isUnknown(expected)) return unless(isUnknown(actual))
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return unless(false)
    return shape.kind === "set"
      ? unless(pairUp(expected, actual, (member, found) => inside(0, member, found).length === 0))
      : expected.flatMap((member, index) => inside(index, member, actual[index]))
  }
  if (!isRecord(expected)) return unless(Equal.equals(expected, actual))
  if (shape.kind === "one") return differences(shape.element, expected, actual, path)
  const keys = (body: object): ReadonlyArray<string> => Object.keys(body).sort()
  if (!isRecord(actual) || (shape.kind !== "object" && !isDeepStrictEqual(keys(actual), keys(expected))))
    return unless(false)
  return Object.entries(expected).flatMap(([key, member]) => inside(key, member, actual[key]))
}

export const format = ({ severity, summary, detail, address }: Diagnostic): string =>
  `${severity}${address ? ` in ${address}` : ""}: ${summary}: ${detail}`

export const matches = ({ summary, detail }: Diagnostic, pattern: Pattern): boolean =>
  typeof pattern === "string" ? `${summary}\n${detail}`.includes(pattern) : `${summary}\n${detail}`.search(pattern) >= 0

/** Each pattern must match a diagnostic of this severity, and each of those a pattern. */
export const diagnostics = (
  severity: Diagnostic["severity"],
  patterns: ReadonlyArray<Pattern>,
  all: ReadonlyArray<Diagnostic>
): ReadonlyArray<string> => {
  const found = all.filter((one) => one.severity === severity)
  return [
    ...patterns
      .filter((pattern) => !found.some((one) => matches(one, pattern)))
      .map((pattern) => `no ${severity} matches ${show(pattern)}`),
    ...found
      .filter((one) => !patterns.some((pattern) => matches(one, pattern)))
      .map((one) => `unexpected ${format(one)}`)
  ]
}

export const changes = (expected: object, actual: object): ReadonlyArray<string> =>
  isDeepStrictEqual({ ...expected }, { ...actual })
    ? []
    : [`the plan's changes are ${show(actual)}, not ${show(expected)}`]

/** Throws an `AssertionError` that lists the problems, if there are any. */
export const insist = (label: string, problems: ReadonlyArray<string>): void => {
  if (problems.length === 0) return
  const message = [`${label}:`, ...problems.map((one) => `- ${one.replace(/\n(?=.)/g, "\n  ")}`)].join("\n")
  throw new AssertionError({ message, operator: "fail", stackStartFn: insist })
}
