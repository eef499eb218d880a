/** Reads a CustomResourceDefinition, and chooses among the versions in which Kubernetes serves each kind. */
import { type Description, type GroupVersionKind, type Operation, refuse, type Type } from "../Description.ts"
import { typeOf } from "./Declared.ts"
import { node, nodes, text } from "./Node.ts"
import * as Shapes from "./Shapes.ts"

const baseOf = ({ group, version }: GroupVersionKind): string =>
  group === "" ? `/api/${version}` : `/apis/${group}/${version}`

const all = (names: string, schema: object) => Object.fromEntries(names.split(" ").map((name) => [name, schema]))

const string = { type: "string" }

/** What the server gives every object, whatever its CRD says. */
const envelope = {
  ...all("apiVersion kind", string),
  metadata: {
    properties: {
      ...all("name generateName namespace uid resourceVersion creationTimestamp deletionTimestamp", string),
      ...all("labels annotations", { additionalProperties: string }),
      ...all("generation finalizers ownerReferences", {})
    }
  }
}

/** The operations that an API server gives it, in each version that is served. */
export const read = (source: Shapes.Source): Description => {
  const { group, scope, names, versions } = node(source.root.spec)
  const { kind, plural } = node(names)
  if (typeof group !== "string" || typeof kind !== "string" || typeof plural !== "string")
    return refuse(source.file, "a CustomResourceDefinition needs spec.group, spec.names.kind and spec.names.plural.")
  const collection = `${scope === "Cluster" ? "" : "/namespaces/{namespace}"}/${plural}`
  const operations = nodes(versions)
    .filter(({ served }) => served !== false)
    .flatMap(({ name, schema }): ReadonlyArray<Operation> => {
      const given = node(node(schema).openAPIV3Schema)
      const root = { ...given, properties: { ...node(given.properties), ...envelope } }
      const shape = Shapes.make(source, [[kind, root]]).of(root)
      const kubernetes = { group, version: text(name) ?? "", kind }
      const common = { base: "", parameters: [], mediaTypes: [], request: shape, response: shape, kubernetes }
      const path = baseOf(kubernetes) + collection
      return [
        { ...common, method: "POST", path },
        ...["GET", "PATCH", "DELETE"].map((method) => ({ ...common, method, path: `${path}/{name}` }))
      ]
    })
  return { format: "Kubernetes", types: new Map(), operations, warnings: source.warnings }
}

const rank = (version: string): { readonly stage: number; readonly order: number } => {
  const [, major = 0, stage = "", minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? []
  return { stage: ["alpha", "beta", ""].indexOf(stage), order: Number(major) * 1000 + Number(minor) }
}

const released = 2

/**
 * Which versions count: those that are `released`, any with the `preview` ones first, or any with the released ones
 * first, which is the `usual` order of Kubernetes.
 */
export type Choice = "released" | "preview" | "usual"

/** Only the operations on kinds, each kind in one version, and the kinds as the description's types. */
export const choose = (description: Description, choice: Choice): Description => {
  const idOf = ({ group, kind }: GroupVersionKind): string => `${kind}.${group || "core"}`
  const score = (version: string): number => {
    const { stage, order } = rank(version)
    return (choice === "preview" && stage === released ? -1 : stage) * 1e6 + order
  }
  const candidates = description.operations.flatMap((operation) => {
    const { kubernetes, path } = operation
    if (!kubernetes || (choice === "released" && rank(kubernetes.version).stage !== released)) return []
    const base = baseOf(kubernetes)
    const isOwn = path.startsWith(`${base}/`) && !path.startsWith(`${base}/watch/`)
    return isOwn ? [{ ...operation, kubernetes, base, path: path.slice(base.length) }] : []
  })
  const versions = new Map(
    candidates
      .map(({ kubernetes }) => kubernetes)
      .sort((a, b) => score(a.version) - score(b.version))
      .map((one) => [idOf(one), one.version])
  )
  const operations = candidates.filter(({ kubernetes }) => versions.get(idOf(kubernetes)) === kubernetes.version)
  const types = new Map<string, Type>()
  for (const { method, path, response, kubernetes } of operations) {
    if (method === "GET" && path.endsWith("/{name}") && response)
      types.set(idOf(kubernetes), typeOf(idOf(kubernetes), response))
  }
  return { ...description, types, operations, signIn: { scheme: "bearer" } }
}
