/** Parsed JSON or YAML, read without trust: what has the wrong type counts as absent. */

export type Node = Readonly<Record<string, unknown>>

const nothing: Node = Object.freeze({})

export const isNode = (value: unknown): value is Node =>
  typeof value === "object" && value !== null && !Array.isArray(value)

export const node = (value: unknown): Node => (isNode(value) ? value : nothing)

export const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined)

export const number = (value: unknown): number | undefined => (Number.isFinite(value) ? (value as number) : undefined)

export const list = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

export const nodes = (value: unknown): ReadonlyArray<Node> => list(value).filter(isNode)

export const entries = (value: unknown): ReadonlyArray<readonly [string, Node]> =>
  Object.entries(node(value)).map(([name, inner]) => [name, node(inner)])

const flags = ["x-unstable", "x-beta", "x-alpha", "x-preview", "x-experimental"]
const stages = ["x-state", "x-stability", "x-stability-level", "x-maturity", "x-release-stage"]

/** Whether an operation, a schema or a property is marked as not yet stable. */
export const isPreview = (marked: Node): boolean =>
  flags.some((flag) => Boolean(marked[flag]) && marked[flag] !== "false") ||
  stages.some((stage) => /alpha|beta|preview|experimental|unstable/i.test(text(marked[stage]) ?? ""))
