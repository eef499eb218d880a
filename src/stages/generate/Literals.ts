/** Turns a default from a description or a correction into a value that an attribute can take. */
import { limits } from "../Description.ts"
import { isNode, node } from "../readers/Node.ts"
import type { Holds } from "./AttributeDraft.ts"

/** The service's JSON as an attribute's value. Undefined if it does not fit. */
export const fromJson = (holds: Holds, json: unknown, depth = 0): unknown => {
  const whole = <A>(parts: ReadonlyArray<A>, value: unknown) => (parts.includes(undefined as A) ? undefined : value)
  switch (holds.kind) {
    case "list":
    case "set": {
      const elements = Array.isArray(json) ? json.map((one) => fromJson(holds.element, one)) : [undefined]
      return whole(elements, elements)
    }
    case "oneOf": {
      const forms = holds.fields.map(({ name, holds, mapping }) => {
        const isIt = Object.entries(node(mapping.when)).every(([key, value]) => node(json)[key] === value)
        return [name, isIt ? fromJson(holds, json) : null] as const
      })
      return forms.some(([, value]) => value) ? Object.fromEntries(forms) : undefined
    }
    case "map":
    case "object": {
      if (!isNode(json)) return undefined
      const members: ReadonlyArray<readonly [string, unknown]> =
        "element" in holds
          ? Object.entries(json).map(([name, one]) => [name, fromJson(holds.element, one)])
          : holds.fields.map(({ name, at: [key = ""], mode, holds, options }) => {
              const given = Object.hasOwn(json, key) ? (json[key] ?? null) : null
              if (given !== null) return [name, fromJson(holds, given)]
              return [name, mode === "required" ? undefined : (options.default ?? null)]
            })
      return whole(
        members.map(([, value]) => value),
        Object.fromEntries(members)
      )
    }
    case "json":
    case "Unknown": {
      // A YAML alias can make a value that holds itself.
      const parts = typeof json === "object" && json !== null ? Object.values(json) : []
      if (depth > limits.nesting || parts.some((part) => fromJson(holds, part, depth + 1) === undefined))
        return undefined
      return holds.kind === "json" && depth === 0 ? JSON.stringify(json) : json
    }
    case "String":
      return typeof json === "string" || typeof json === "number" ? String(json) : undefined
    case "Boolean":
      return typeof json === "boolean" ? json : undefined
    case "Number":
      return Number.isFinite(json) ? json : undefined
    default:
      return Number.isSafeInteger(json) ? (holds.kind === "BigInt" ? BigInt(json as number) : json) : undefined
  }
}
