/** Random declarations, sources and provider blocks. */
import * as Schema from "effect/Schema"
import * as fc from "fast-check"
import { Attribute, Block, type Fields, ProviderConfig, Rule, Source, unknown } from "plansafe"

type Body = Record<string, unknown>

interface Node {
  readonly field: Fields[string]
  /** A value for a block or a file. `hole` may put something else in the place of each part. */
  readonly value: (hole: Hole) => unknown
}
type Hole = (make: () => unknown) => unknown

const uniform = (count: number) => fc.noBias(fc.nat(count - 1))

export const scenario = (gen: fc.GeneratorValue) => {
  const below = (count: number) => gen(uniform, count)
  const chance = (oneIn: number) => below(oneIn) === oneIn - 1
  const pick = <A>(options: ReadonlyArray<A>) => options[below(options.length)] as A
  const env: Record<string, string> = {}
  const dotenv: Array<string> = []
  let serial = 0

  const scalar = (schema: Schema.Top, draw: () => unknown, fallback: unknown, options: object = {}): Node => {
    const name = `V${serial++}`
    if (chance(6)) env[name] = String(draw())
    if (chance(8)) dotenv.push(`${name}=${draw()}`)
    const all = { env: name, ...(chance(3) && { default: fallback }), ...options }
    return { field: Attribute.optional(schema as never, all as never), value: (hole) => hole(draw) }
  }
  const text = (options?: object) => scalar(Schema.String, () => `text${below(3)}`, "default", options)
  const flag = () => scalar(Schema.Boolean, () => chance(2), chance(2))
  const word = (words: ReadonlyArray<string>) => scalar(Schema.String, () => pick(words), words[0])
  const body = (nodes: Record<string, Node>, hole: Hole, oneIn = 2): Body =>
    Object.fromEntries(
      Object.entries(nodes).flatMap(([name, { value }]) => (chance(oneIn) ? [[name, value(hole)]] : []))
    )
  const fieldsOf = (nodes: Record<string, Node>) =>
    Object.fromEntries(Object.entries(nodes).map(([name, { field }]) => [name, field]))

  const node = (depth: number): Node => {
    const kind = pick(["text", "secret", "single", "one", "group", "list", "map", "object"] as const)
    if (depth === 0 || kind === "text" || kind === "secret") return text({ sensitive: kind === "secret" })
    const inner = { x: text(), y: node(kind === "object" ? 0 : depth - 1) }
    const one = (hole: Hole) => body(inner, hole)
    const field =
      kind === "object"
        ? Attribute.optional(Attribute.object(fieldsOf(inner)))
        : Block[kind as "single"](fieldsOf(inner))
    if (kind === "list")
      return { field, value: (hole) => hole(() => Array.from({ length: below(3) }, () => one(hole))) }
    return { field, value: (hole) => hole(() => (kind === "map" ? { k: one(hole) } : one(hole))) }
  }

  const nodes = {
    a: node(2),
    b: node(2),
    c: node(1),
    plain: text(),
    derived: text(),
    twice: text(),
    token: text({ file: "token_file" }),
    token_file: word(["token.txt"]),
    name: text({ formerly: "old_name" }),
    old_name: { field: Attribute.optional(Schema.String), value: (hole: Hole) => hole(() => "text0") },
    use_oidc: flag(),
    enable: flag(),
    disable: flag(),
    profile: word(["p", "q"]),
    path: word([".acmerc.json", "other.json"]),
    team: word(["red", "blue"])
  }
  const { profile: _, path: __, team: ___, ...inFiles } = nodes
  const some = () => body(inFiles, (make) => make(), 7)
  const file = () =>
    JSON.stringify({ ...some(), ...(chance(4) && { profile: "q" }), profiles: { p: some(), q: some() } })
  const teams: Record<string, Body> = { red: some(), blue: some() }
  const sources = [
    Source.dotenv(),
    Source.files("acme", { path: "path", profile: "profile" }),
    Source.make({ name: "teams", needs: ["team"], load: ({ team }) => teams[String(team)] ?? {} })
  ].filter(() => !chance(4))
  const auth = {
    token: { needs: ["token"] },
    oidc: { selectedBy: ["use_oidc"], takes: ["name"] },
    ...(chance(2) && { nested: { selectedBy: ["c"], takes: ["c"] } }),
    ambient: {}
  }
  const defaults = {
    derived: (settings: Body) => `default(${settings.plain === "text0" ? settings.name : settings.plain})`,
    twice: (settings: Body) => `default(${settings.derived})`
  }
  const options = { sources, defaults, alternatives: { auth }, rules: chance(4) ? [Rule.conflicts(["a", "b"])] : [] }
  const config = ProviderConfig.make(fieldsOf(nodes), options as object)
  const gate = config.gate("beta", { enable: "enable", disable: "disable", default: pick(["open", "closed"]) } as never)

  class Open {
    readonly fillings: ReadonlyArray<unknown>
    constructor(make: () => unknown) {
      this.fillings = [null, make(), chance(2) ? make() : null]
    }
  }
  const shape = body(nodes, (make) => (chance(4) ? new Open(make) : make()), 3)
  const fill = (value: unknown, filling: number | undefined): unknown => {
    if (value instanceof Open) return filling === undefined ? unknown : fill(value.fillings[filling], filling)
    if (Array.isArray(value)) return value.map((inner) => fill(inner, filling))
    if (typeof value !== "object" || value === null) return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner, filling)]))
  }
  const files = {
    ".env": dotenv.join("\n"),
    ".acmerc.json": file(),
    "other.json": file(),
    "token.txt": "text0\n",
    ...(chance(2) && { ".config/acme/config.yaml": file() }),
    ...(chance(2) && { "etc/acme/config.json": file() })
  }
  const block = fill(shape, undefined) as Body
  return { config, gate, machine: { env, files }, block, filled: [0, 1, 2].map((at) => fill(shape, at) as Body) }
}
