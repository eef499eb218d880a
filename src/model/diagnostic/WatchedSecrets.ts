/**
 * Makes the `Redacted` values that an author's code gets report how they are used. Each stays a real `Redacted`. Turning
 * one into text, as in `PASSWORD '${password}'`, is told apart from showing it in a log, which is what it is for.
 */
import { inspect } from "node:util"
import * as Redactable from "effect/Redactable"
import * as Redacted from "effect/Redacted"
import * as Path from "../value/Path.ts"

/** Gets the secret's path, and the placeholder that takes its place. `converted` throws. */
export interface Listener {
  converted(path: string, placeholder: string): void
  logged(path: string, placeholder: string): void
}

const guarded = new WeakSet<object>()

const define = <A extends object>(target: A, methods: Readonly<Record<PropertyKey, unknown>>): A => {
  for (const key of Reflect.ownKeys(methods)) Object.defineProperty(target, key, { value: methods[key] })
  return target
}

const one = (secret: Redacted.Redacted<unknown>, path: string, listener: Listener): void => {
  const placeholder = String(secret)
  const reporting = (use: keyof Listener) => (): string => {
    listener[use](path, placeholder)
    return placeholder
  }
  const methods = {
    toString: reporting("converted"),
    [inspect.custom]: reporting("logged"),
    [Redactable.symbolRedactable]: reporting("logged")
  }
  // Effect's loggers call JSON.stringify too, with a replacer that drops what toJSON gave. So toJSON reports nothing,
  // and gives a boxed string, whose toString runs only if it is really written.
  const toJSON = (key?: string) => (key === undefined ? methods.toString() : define(Object(placeholder), methods))
  // Cause.pretty calls toString on a failure that has no message.
  define(secret, { ...methods, toJSON, message: placeholder })
}

/** Guards each secret in `values`, at any depth, in place. One that is guarded already keeps its listener. */
export const all = (values: unknown, listener: Listener): void => {
  const path: Array<string | number> = []
  // A schema's transformation can give any object, even one that holds itself.
  const ancestors = new Set<object>()
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || ancestors.has(value)) return
    if (Redacted.isRedacted(value)) {
      if (guarded.has(value)) return
      guarded.add(value)
      one(value, Path.format(path), listener)
      // A schema may have redacted it once more. The keys inside a secret are no part of its name.
      const inner = Redacted.value(value)
      if (Redacted.isRedacted(inner)) visit(inner)
      return
    }
    ancestors.add(value)
    for (const [key, member] of Array.isArray(value) || value instanceof Map
      ? value.entries()
      : Object.entries(value)) {
      path.push(key)
      visit(member)
      path.pop()
    }
    ancestors.delete(value)
  }
  visit(values)
}
