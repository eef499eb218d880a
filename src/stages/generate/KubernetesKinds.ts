/** What every Kubernetes kind has in common, and no description says. */
import { innermost, type Operation } from "../Description.ts"
import type { Draft, Holds } from "./AttributeDraft.ts"
import { code } from "./Code.ts"
import type { Subject } from "./Properties.ts"

/** The members of `metadata` that are a template's to set. */
const templated = ["name", "namespace", "labels", "annotations"]

const envelope = ["apiVersion", "kind", "metadata", "status"]

export const known =
  (kind: string): Subject["known"] =>
  (schemas, { name, shape }) => {
    if (schemas.includes(kind) && envelope.includes(name)) return { omit: true }
    if (schemas.includes("ObjectMeta")) return { omit: !templated.includes(name) }
    if (schemas.includes("Secret") && name === "data") return { sensitive: true }
    if (schemas.includes("Secret") && name === "stringData") return { omit: true }
    const { name: held, facts } = innermost(shape).shape
    if (held === "Quantity") return { options: { compare: code("quantity") } }
    return facts.format === "int-or-string" ? { mapping: { encode: code("intOrString") } } : {}
  }

const text: Holds = { kind: "String" }

const draft = (at: string, mode: Draft["mode"], holds: Holds, options: Draft["options"]): Draft => ({
  name: at.replace("metadata.", ""),
  at: at.split("."),
  mode,
  holds,
  options,
  mapping: {},
  sent: {}
})

/** The attributes that stand for `metadata` and `status`. */
export const metadata = ({ path, response }: Operation): ReadonlyArray<Draft> => [
  ...(path.includes("{namespace}")
    ? [
        draft("metadata.namespace", "optional", text, {
          description: "Its namespace.",
          default: "default",
          replace: true
        })
      ]
    : []),
  draft("metadata.name", "required", text, { description: "Its name.", replace: true }),
  ...["labels", "annotations"].map((name) =>
    draft(
      `metadata.${name}`,
      "optional",
      { kind: "map", element: text },
      {
        description: `Its ${name}. Those that Kubernetes adds are left alone.`,
        ignoreExtraKeys: code("isSystemKey")
      }
    )
  ),
  draft("metadata.uid", "computed", text, { description: "The id that the server gave it." }),
  ...(response?.properties.has("status")
    ? [
        draft(
          "status",
          "computed",
          { kind: "Unknown" },
          { description: "What was last observed of it.", volatile: true }
        )
      ]
    : [])
]

/** The functions that generated source calls, by name. */
export const functions: Readonly<Record<string, string>> = {
  isSystemKey: String.raw`/** Whether Kubernetes itself sets a label or an annotation. */
export const isSystemKey = (key: string): boolean => /^(?!app\.)([^/]+\.)?(kubernetes|k8s)\.io\/|^deprecated\.daemonset\./.test(key)`,
  intOrString: String.raw`/** Digits go as a number, since the server takes a string for a name or a percentage. */
export const intOrString = (json: unknown): unknown => {
  if (typeof json === "string") return /^-?\d+$/.test(json) ? Number(json) : json
  if (typeof json !== "object" || json === null) return json
  if (Array.isArray(json)) return json.map(intOrString)
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, intOrString(value)]))
}`,
  quantity: String.raw`/** The server respells a quantity: 0.5 comes back as 500m, and 1024Mi as 1Gi. */
export const quantity = (text: string): string => {
  const [, digits, prefix = "", binary] = /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)([numkKMGTPE]?)(i?)$/.exec(text) ?? []
  const power = prefix === "" ? 0 : "num KMGTPE".indexOf(prefix.replace("k", "K")) - 3
  return digits === undefined ? text : (Number(digits) * (binary ? 1024 : 1000) ** power).toPrecision(15)
}`
}
