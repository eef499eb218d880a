/** Checks of a configuration: invariants at `validate`, and rules once the provider is configured. */

import { abridge } from "../../model/diagnostic/Abridge.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Scrubber from "../../model/diagnostic/Scrubber.ts"
import * as Findings from "../../model/rules/Findings.ts"
import * as Waivers from "../../model/rules/Waivers.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import * as Invariants from "../../model/schema/Invariants.ts"
import type { Rule } from "../../model/schema/References.ts"
import * as Secrets from "../../model/schema/Secrets.ts"
import * as Walk from "../../model/schema/Walk.ts"
import type * as Draft from "../../model/value/Draft.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import type { Call } from "./Call.ts"
import type { Definition } from "./Definition.ts"

/** Runs in a process that may never be configured, so it knows no setting, gate or prior state. */
export const invariants = (
  type: string,
  { root, own }: Definition,
  config: Value.Value,
  writeOnlyAllowed: boolean
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const all: Array<{ readonly kind: string; readonly diagnostic: Diagnostic.Diagnostic }> = []
  Walk.visit(root, config, (site) => {
    const { field, value, path, secret } = site
    // Most attributes of most objects are unset, and then only a required one or a block can be wrong.
    if (site.hidden || (value === null && field.mode !== "required" && !Field.isBlock(field))) return false
    const name = (): string => Path.format(path) || type
    const line = secret ? undefined : path
    const add = (diagnostic: Diagnostic.Diagnostic) =>
      all.push({ kind: `${diagnostic.severity} ${Path.names(path)}`, diagnostic })
    let scrub: ((text: string) => string) | undefined
    for (const problem of path.length === 0 ? [] : Invariants.ofField(site)) {
      if (secret) scrub ??= Scrubber.scrubber(Secrets.textsIn(value))
      const reason = scrub?.(problem.reason) ?? problem.reason
      const subject = Path.format(problem.path)
      add(Diagnostic.error(`Invalid ${subject}`, Prose.sentence(`${subject} ${reason}`), line && problem.path))
    }
    if (!Walk.isWritten(field, value)) return false
    const { deprecated, writeOnly } = field.options
    if (deprecated !== undefined && !Value.isUnknown(value))
      add(Diagnostic.warning(`${name()} is deprecated`, deprecated, line))
    if (writeOnly && !writeOnlyAllowed) {
      const detail = `${name()} is write-only, which this CLI does not support. Use Terraform 1.11, OpenTofu 1.11 or later.`
      add(Diagnostic.error(`${name()} needs a newer CLI`, detail))
    }
    return true
  })
  const found = [
    ...abridge(
      all,
      ({ kind }) => kind,
      ({ diagnostic }) => diagnostic
    )
  ]
  const waivers = Waivers.fromValue(Value.get(config, Waivers.attribute))
  if (waivers.names.length > 0)
    found.push(...Waivers.check(waivers, Waivers.catalog(root), `of ${type}`, [Waivers.attribute]))
  if (found.some(Diagnostic.isError) || !Field.rules(own).some((rule) => rule.invariant)) return found
  const setting = (): Value.Unknown => Value.unknown
  const value = Defaults.fill(own.shape, config, setting)
  const findings = Findings.find({
    root: own,
    value,
    written: config,
    prior: null,
    select: (rule) => rule.invariant,
    setting
  })
  return [...found, ...Waivers.report(findings, undefined).diagnostics]
}

export interface Report extends Waivers.Report {
  /** See `Waivers.reliedOn`. */
  readonly reliedOn: ReadonlyArray<ReadonlyArray<string>>
}

const isAboutPresence = ({ kind }: Rule<never>): boolean =>
  ["conflicts", "exactly-one", "at-least-one", "required-with", "required-if"].includes(kind)

/**
 * `prior` is null for a new object. A failing value that `prior` already has passes, unless the plan is `replacing`.
 *
 * Beside a prior state, `config` may not be what the operator wrote: `ignore_changes` copies values into it, or takes
 * computed ones out. So a rule about which attributes are set is left to a call that has the real configuration: an
 * invariant to `validate`, and in a replacement an old failure to the plan of the create.
 */
export const rules = (
  call: Call,
  config: Value.Value,
  filled: Draft.Draft,
  prior: Value.Value,
  replacing = false
): Report => {
  const { definition, runtime } = call
  const find = (old: Value.Value, select: Findings.Case["select"]) =>
    Findings.find({
      root: definition.own,
      value: filled,
      written: config,
      prior: old,
      select,
      setting: runtime.revealed
    })
  const applies = (rule: Rule<never>): boolean => prior === null || !(rule.invariant && isAboutPresence(rule))
  const findings = replacing
    ? [
        ...find(null, (rule) => !isAboutPresence(rule)),
        ...find(prior, (rule) => isAboutPresence(rule) && applies(rule))
      ]
    : find(prior, applies)
  return waive(call, config, findings)
}

/** Errors for the findings that nothing waives, and warnings for the rest. */
export const waive = (
  { type, definition, runtime }: Call,
  config: Value.Value,
  findings: ReadonlyArray<Findings.Finding>
): Report => {
  if (findings.length === 0) return { diagnostics: [], undecided: [], reliedOn: [] }
  const own = Waivers.fromValue(Value.get(config, Waivers.attribute))
  const holder = definition.kind.gives === "nothing" ? "config" : definition.kind.keyword
  const ofProvider = Waivers.forType(runtime.waivers, type)
  const lists = [{ ...own, origin: `this ${holder} block` }, ofProvider]
  return {
    ...Waivers.report(findings, { lists, own: own.names, holder }),
    reliedOn: Waivers.reliedOn(findings, own, ofProvider)
  }
}
