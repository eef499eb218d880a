/** The text of the generated modules. */
import { conventions } from "../../rest/Names.ts"
import type { Pair } from "../Description.ts"
import { type Draft, fieldsOf, type Holds } from "./AttributeDraft.ts"
import { type Code, call, camel, code, literal, print, unique } from "./Code.ts"
import * as KubernetesKinds from "./KubernetesKinds.ts"
import type { Outline } from "./Outline.ts"

export const header = "// Written by plansafe generate. Do not edit: put changes in corrections.ts, and run it again.\n"

/** Those of `names` that source uses outside its strings, other than as a key or a member. */
const used = (source: string, names: ReadonlyArray<string>): ReadonlyArray<string> => {
  const bare = source.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, '""')
  return names.filter((name) => new RegExp(`(?<![\\w.])${name}\\b(?!:)`).test(bare))
}

/** `from` gives the names that each module has. */
const moduleOf = (statements: ReadonlyArray<string>, from: Readonly<Record<string, ReadonlyArray<string>>>): string => {
  const body = statements.join("\n\n")
  const imports = Object.entries(from).flatMap(([path, names]) => {
    const needed = used(body, names).join(", ")
    return needed ? `import ${path.startsWith("effect/") ? `* as ${needed}` : `{ ${needed} }`} from "${path}"\n` : []
  })
  return `${header}${imports.join("")}\n${body}\n`
}

const everyField = (fields: ReadonlyArray<Draft>): ReadonlyArray<Draft> =>
  fields.flatMap((one) => [one, ...everyField(fieldsOf(one.holds))])

/** One resource. Each nested object is a constant that is named for its schema, and is declared once. */
export const resource = ({ name, fields, options, unmixed }: Outline, client: string): string => {
  const all = everyField(fields)
  const fit = (style: keyof typeof conventions) =>
    all.filter((one) => conventions[style](one.name) === one.at.join(".")).length
  const style = (["camel", "pascal", "kebab"] as const).reduce<keyof typeof conventions>(
    (best, one) => (fit(one) > fit(best) ? one : best),
    "snake"
  )

  const [constants, taken] = [new Map<string, string>(), new Set<string>()]
  const constant = (schema: string, ending: string, text: string): Code => {
    const known = constants.get(text) ?? unique(`${camel(schema.replace(/.*\./s, "")) || "inner"}${ending}`, taken)
    constants.set(text, known)
    return code(known)
  }
  const holdsOf = (holds: Holds): Code => {
    if ("element" in holds) return call(`Attribute.${holds.kind}`, holdsOf(holds.element))
    if (!("fields" in holds)) return code(`Schema.${holds.kind === "json" ? "String" : holds.kind}`)
    return constant(holds.schema, "Object", call(`Attribute.${holds.kind}`, declared(holds.fields)).text)
  }
  const declared = (drafts: ReadonlyArray<Draft>): object =>
    Object.fromEntries(drafts.map((one) => [one.name, call(`Attribute.${one.mode}`, holdsOf(one.holds), one.options)]))
  const namesOf = (drafts: ReadonlyArray<Draft>): object | undefined => {
    const entries = drafts.flatMap(({ name, at, mapping, holds }): ReadonlyArray<readonly [string, unknown]> => {
      if (at.length === 0) return [[name, null]]
      const place = mapping.when ? "." : at.some((key) => key === "" || key.includes(".")) ? at : at.join(".")
      const rest = { ...mapping, names: namesOf(fieldsOf(holds)) }
      const entry = { at: place === conventions[style](name) ? undefined : place, ...rest }
      if (Object.values(rest).some((one) => one !== undefined)) return [[name, entry]]
      return entry.at === undefined ? [] : [[name, typeof place === "string" ? place : entry]]
    })
    return entries.length > 0 ? Object.fromEntries(entries) : undefined
  }

  const attributes = print(declared(fields))
  const given = {
    ...options,
    client: code(client),
    case: style === "snake" ? undefined : style,
    names: namesOf(fields)
  }
  return moduleOf(
    [
      ...Array.from(constants, ([text, known]) => `const ${known} = ${text}`),
      `export const fields = ${attributes}`,
      `export const resource = ${call(unmixed ? "Rest.unmixed" : "Rest.resource", name, code("fields"), given).text}`
    ],
    {
      "effect/Redacted": ["Redacted"],
      "effect/Schema": ["Schema"],
      plansafe: ["Attribute", "Rule"],
      "plansafe/http": ["Rest"],
      "../api.ts": [client, "beta", "experimental", ...Object.keys(KubernetesKinds.functions)]
    }
  )
}

/** The gates, the clients and the functions that the resources share, with the name of each resource's client. */
export const api = (
  pair: Pair,
  outlines: ReadonlyArray<Outline>
): { text: string; clients: ReadonlyMap<Outline, string> } => {
  const [stable = "", beta = ""] = [pair.v1.origin, pair.beta.origin]
  const betaOrigin =
    stable && beta && stable !== beta ? `(origin === ${literal(stable)} ? ${literal(beta)} : origin)` : "origin"
  const url = (origin: string, base: string | undefined) =>
    base === undefined ? undefined : code(base ? `${origin} + ${literal(base)}` : origin)
  const [declared, taken, clients] = [new Map<string, string>(), new Set<string>(), new Map<Outline, string>()]
  for (const outline of outlines) {
    const { bases } = outline
    const text = `connect((origin) => (${print({ stable: url("origin", bases.stable), beta: url(betaOrigin, bases.beta) })}))`
    const name =
      declared.get(text) ?? unique(camel(`${bases.stable.replace(/^\/apis?\b|\.k8s\.io/g, "")} client`), taken)
    declared.set(text, name)
    clients.set(outline, name)
  }
  const gates = outlines.filter(({ gated }) => gated.length > 0).map(({ bases }) => bases.beta !== undefined)
  const statements = [
    ...(gates.includes(true) ? ['export const beta = config.gate("beta", consent)'] : []),
    ...(gates.includes(false)
      ? [`export const experimental = config.feature("${gates.includes(true) ? "experimental" : "beta"}", consent)`]
      : []),
    ...Array.from(declared, ([text, name]) => `export const ${name} = ${text}`),
    ...(pair.v1.format === "Kubernetes" ? Object.values(KubernetesKinds.functions) : [])
  ]
  return { text: moduleOf(statements, { "../config.ts": ["config", "connect", "consent"] }), clients }
}

export const index = (outlines: ReadonlyArray<Outline>): string => {
  const taken = new Set<string>()
  const names = outlines.map(({ name }) => [name, unique(`${camel(name)}Resource`, taken)] as const)
  const imports = names.map(([name, known]) => `import { resource as ${known} } from "./resources/${name}.ts"\n`)
  return `${header}${imports.join("")}\nexport const resources = ${print(names.map(([, known]) => code(known)))}\n`
}
