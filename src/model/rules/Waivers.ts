/**
 * The `ignore_validation` argument, with which an operator turns off a rule that the service has outgrown. This reads
 * the waivers, refuses those that name nothing, and turns findings (`Findings.ts`) into errors, or into warnings where
 * they are waived.
 */
import { abridge } from "../diagnostic/Abridge.ts"
import * as Diagnostic from "../diagnostic/Diagnostic.ts"
import * as Prose from "../diagnostic/Prose.ts"
import { nearest } from "../diagnostic/Suggestion.ts"
import * as Field from "../schema/Field.ts"
import * as Path from "../value/Path.ts"
import * as Value from "../value/Value.ts"
import * as Findings from "./Findings.ts"

/** The name of the resource argument and of the provider setting. */
export const attribute = "ignore_validation"

type Entry = "waivable" | "vouching" | "invariant" | "gate"

/** What a waiver may try to name. */
export type Catalog = ReadonlyMap<string, Entry>

const enclosing = (name: string): ReadonlyArray<string> =>
  name.split(".").map((_, index, parts) => parts.slice(0, index + 1).join("."))

/** The id of the waiver by which an operator vouches that an object was created with the configured value. */
export const vouching = (name: string): string => `${name}:as-created`

export const catalog = (root: Field.Field): Catalog => {
  const names = new Map<string, Entry>()
  const fields = Field.descendants(root.shape)
  for (const [name, field] of fields) names.set(name, Field.gateOf(field) ? "gate" : "invariant")
  for (const gate of [...root.gates, ...root.features, ...(root.options.gate ? [root.options.gate] : [])])
    for (const name of [gate.name, gate.enable, gate.disable]) if (name) names.set(name, "gate")
  for (const [name, field] of [["", root] as const, ...fields]) {
    for (const rule of field.options.rules ?? []) {
      const id = Findings.idOf(rule, name)
      const about =
        rule.members.length > 0 ? rule.members.map((member) => (name ? `${name}.${member}` : member)) : [name]
      if (rule.invariant) names.set(id, names.get(id) ?? "invariant")
      else for (const waivable of [id, ...about.filter(Boolean).flatMap(enclosing)]) names.set(waivable, "waivable")
    }
  }
  for (const [outer, field] of fields.filter(([, { options }]) => options.replace === true)) {
    const inside = [[outer, field] as const, ...Field.descendants(field.shape, `${outer}.`)]
    for (const name of [...enclosing(outer), ...inside.map(([name]) => name)]) names.set(vouching(name), "vouching")
    for (const [name] of inside.filter(([, { options }]) => options.unread))
      if (names.get(name) === "invariant") names.set(name, "vouching")
  }
  for (const id of root.options.checks ?? []) names.set(id, "waivable")
  return names
}

export interface Waivers {
  readonly names: ReadonlyArray<string>
  /** Whether an unknown could still turn out to be another name. */
  readonly open: boolean
}

export const fromValue = (value: Value.Value): Waivers => ({
  names: Array.from(Value.members(value), ([, name]) => name).filter((name) => typeof name === "string"),
  open: !Value.isKnown(value)
})

/** The provider's waivers as they apply to one type: a name counts bare, or after the type's name and a dot. */
export const forType = (provider: Listed, type: string): Listed => ({
  ...provider,
  names: provider.names.map((name) => (name.startsWith(`${type}.`) ? name.slice(type.length + 1) : name))
})

const refusals = {
  gate: "That is behind a gate, which a waiver cannot open. Remove it from the list, and opt in on the provider.",
  invariant: "It has no rule to waive: its type and other invariants always hold. Remove it from the list."
}

const step = /(?:^|\.)\w+|\[\d+\]|\["(?:[^"\\]|\\.)*"\]/gy

/** The steps of a waiver that reads as a path, each as `Path.format` writes it alone. None if it does not. */
const stepsOf = (name: string): ReadonlyArray<string> => {
  const steps = name.match(step) ?? []
  return steps.join("") === name && /^\w/.test(name) ? steps.map((text) => text.replace(/^\./, "")) : []
}

/** Errors for the waivers that waive nothing. `where` completes "ignore_validation ...". */
export const check = (
  { names }: Waivers,
  known: Catalog,
  where: string,
  line: Path.Path | undefined
): ReadonlyArray<Diagnostic.Diagnostic> => {
  const kindOf = (name: string) =>
    known.get(name) ??
    known.get(
      stepsOf(name)
        .filter((text) => !text.startsWith("["))
        .join(".")
    )
  const useless = [...new Set(names)].filter((name) => kindOf(name) !== "waivable" && kindOf(name) !== "vouching")
  return abridge(useless, kindOf, (name) => {
    const found = kindOf(name)
    const intro = `${attribute} ${where} names ${Prose.quote(name)}.`
    if (found === "gate" || found === "invariant")
      return Diagnostic.error(`${name} cannot be waived`, `${intro} ${refusals[found]}`, line)
    const waivable = [...known].filter(([, kind]) => kind === "waivable").map(([candidate]) => candidate)
    const near = nearest(name, waivable)
    const otherwise =
      waivable.length === 0
        ? "There are no rules here, so remove it."
        : "Remove it. If a rule then fails, its error gives the entry to write."
    const hint = near === undefined ? otherwise : `Did you mean ${Prose.quote(near)}?`
    return Diagnostic.error(`${attribute} names no attribute or rule`, `${intro} ${hint}`, line)
  })
}

/** Waived paths, step by step, so that a lookup does not grow with their number. */
interface Tree {
  waived: boolean
  readonly next: Map<string, Tree>
}

/** A waiver covers what lies beneath it, and every element where it gives no index or key. */
const reaches = (tree: Tree | undefined, [first, ...rest]: Path.Path): boolean => {
  if (tree === undefined || tree.waived || first === undefined) return tree?.waived ?? false
  return reaches(tree.next.get(Path.format([first])), rest) || (typeof first !== "string" && reaches(tree, rest))
}

const covering = (names: ReadonlyArray<string>): ((finding: Findings.Finding) => boolean) => {
  const ids = new Set(names)
  const root: Tree = { waived: false, next: new Map() }
  for (const name of ids) {
    let tree = root
    for (const text of stepsOf(name)) {
      const next = tree.next.get(text) ?? { waived: false, next: new Map() }
      tree.next.set(text, next)
      tree = next
    }
    tree.waived = tree !== root
  }
  return ({ id, paths }) => ids.has(id) || paths.some((path) => reaches(root, path))
}

/**
 * What the provider's waivers must still cover at apply: for each finding that relies on them, the names that would do,
 * with the rule's id first. `own` are those of the resource, which a saved plan fixes.
 */
export const reliedOn = (
  findings: ReadonlyArray<Findings.Finding>,
  own: Waivers,
  provider: Waivers
): ReadonlyArray<ReadonlyArray<string>> => {
  if (own.open || (provider.names.length === 0 && !provider.open)) return []
  const [byOwn, byProvider] = [covering(own.names), covering(provider.names)]
  const relying = findings.filter(
    (one) => !one.rule.invariant && !byOwn(one) && (byProvider(one) || (provider.open && one.verdict !== "undecided"))
  )
  const indexed = provider.names.filter((name) => name.includes("[")).map((name) => [name, covering([name])] as const)
  const choices = relying.map((finding) => [
    finding.id,
    ...finding.paths.map(Path.names).filter(Boolean).flatMap(enclosing),
    ...indexed.filter(([, covers]) => covers(finding)).map(([name]) => name),
    // An unknown waiver may turn out to name the very element. A path without a line could hold a secret key.
    ...(provider.open && finding.line ? finding.paths : []).flatMap((path) =>
      path.map((_, at) => Path.format(path.slice(0, at + 1)))
    )
  ])
  return [...new Map(choices.map((names) => [JSON.stringify(names), [...new Set(names)]])).values()]
}

export interface Report {
  readonly diagnostics: ReadonlyArray<Diagnostic.Diagnostic>
  /** The rules that could still fail at apply. */
  readonly undecided: ReadonlyArray<Findings.Finding>
}

/** Says where a value came from, if not from the block that the diagnostic is shown in. */
export type Origins = (finding: Findings.Finding) => string

/** Waivers with the place that gave them, for a sentence: "the provider block". */
export interface Listed extends Waivers {
  readonly origin: string
}

/** The waivers that apply to one block. */
export interface InForce {
  readonly lists: ReadonlyArray<Listed>
  /** The kind of block in which an error offers a new waiver, and the waivers that its line must keep. */
  readonly holder: string
  readonly own: ReadonlyArray<string>
}

/** Turns failures into errors, or into warnings where they are waived. Without `waivers`, nothing offers one. */
export const report = (
  findings: ReadonlyArray<Findings.Finding>,
  waivers: InForce | undefined,
  origins: Origins = () => ""
): Report => {
  const lists = (waivers?.lists ?? []).map((list) => ({ ...list, covers: covering(list.names) }))
  const waivedIn = (finding: Findings.Finding) =>
    lists.filter(({ covers }) => covers(finding)).map(({ origin }) => origin)
  const open = lists.some((list) => list.open)
  const decided: Array<{ readonly finding: Findings.Finding; readonly waived: boolean }> = []
  const undecided: Array<Findings.Finding> = []
  for (const finding of findings) {
    const waivable = !finding.rule.invariant
    const waived = waivable && waivedIn(finding).length > 0
    if (finding.verdict !== "undecided" && (waived || !(waivable && open))) decided.push({ finding, waived })
    else if (!waived) undecided.push(finding)
  }
  const diagnostics = abridge(
    decided,
    ({ finding, waived }) => `${waived} ${finding.id}`,
    ({ finding, waived }) => {
      const { rule, id, line, verdict } = finding
      const subject = Findings.subjectOf(finding)
      const summary = `Invalid ${subject || "configuration"}`
      const crash = verdict === "threw" ? " The provider's code for this rule threw an error instead of answering." : ""
      const stated = `${Prose.sentence(`${subject || "The configuration"} ${rule.message}`)}${origins(finding)}${crash}`
      if (waivers === undefined || rule.invariant) return Diagnostic.error(summary, stated, line)
      if (waived) {
        const detail = `${stated} ${attribute} waives this rule, so the service decides. The waiver comes from ${Prose.list(waivedIn(finding))}.`
        return Diagnostic.warning(`The rule ${id} is waived`, detail, line)
      }
      const paste = `${attribute} = [${[...waivers.own, id].map(Prose.quote).join(", ")}]`
      const where = `in the ${waivers.holder} block${waivers.own.length > 0 ? ", along with the waivers so far" : ""}`
      const detail = `${stated}\n\nIf the service accepts it, this rule is out of date. Waive it ${where}:\n\n  ${paste}`
      return Diagnostic.error(summary, detail, line)
    }
  )
  return { diagnostics, undecided }
}
