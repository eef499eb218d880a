/** Works out from the settings which server or tenant the provider points at. `TargetGuard.ts` compares objects with that. */
import { createHash } from "node:crypto"
import * as Addresses from "../config/Addresses.ts"
import * as AddressText from "../config/AddressText.ts"
import { targetName } from "../config/Declaration.ts"
import type { Resolved } from "../config/Phases.ts"
import * as Resolver from "../config/Resolver.ts"
import * as Secrecy from "../config/Secrecy.ts"
import * as Field from "../model/schema/Field.ts"
import * as Num from "../model/value/Num.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"

/** The computed attribute that records it. Private state would not reach the delete of a tainted object. */
export const attribute = "provider_target"

/** One of the settings that make up the target. */
export interface Part {
  /** Dotted, if it is nested. */
  readonly name: string
  /** `target_name` stands in for an address, and the service's own id for an address or a tenant. */
  readonly kind: "address" | "tenant" | "other"
  /** Its normal form, which is empty if it is absent. */
  readonly now: string | Value.Unknown
  readonly origin: string | undefined
  /** The normal form of a text that an operator gives for it. */
  normal(text: string): string
  /** A recorded value in today's normal form. Earlier releases recorded more of an address that is no URL. */
  recorded(text: string): string
}

export interface Target {
  readonly parts: ReadonlyArray<Part>
  /** The operator's `target_name`, or null. */
  readonly name: Value.Value
  /**
   * A digest of how the parts are spelt, or undefined if each is in its normal form. Two spellings of one target can
   * still reach different places, as when an author joins a URL with a final slash to a path.
   */
  readonly spelling: Readonly<Record<"whole" | "afterHost", string | undefined>>
}

/** Stands for a text in state, where all that matters is whether it has changed. */
export const digest = (text: string | Uint8Array): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 16)

const hidden = (text: string): string => `sha256-${digest(text)}`

/** `spelt` is its text without credentials. It is left out if that is the normal form and has no query. */
const part = ({ declaration, setting, unused }: Resolved, name: string): Part & { readonly spelt?: string } => {
  const [top = "", ...inside] = name.split(".")
  const within = Field.descendants(declaration.root.shape).filter(([outer]) => `${name}.`.startsWith(`${outer}.`))
  const field = within.at(-1)?.[1] as Field.Field
  const { target } = field.options
  const inClear = (text: string): string => Addresses.normalised(field, text, AddressText.normal).normalize()
  // An author who marks a target has said that it may be shown. An address may have a secret in its path, as a webhook's does.
  const isSecret = (text: string): boolean =>
    within.some(([, { options }]) => options.sensitive) ||
    (!target && Secrecy.mayBeSecret({ path: [name], field }, AddressText.aroundQuery(text)[0]))
  const normal = (text: string): string => (isSecret(inClear(text)) ? hidden(inClear(text)) : inClear(text))
  const value = inside.reduce(
    (outer, key) => Value.get(Value.isArray(outer) ? Value.get(outer, 0) : outer, key),
    unused.has(top) ? null : Resolver.value(setting(top))
  )
  const text = Num.is(value) ? Num.format(value) : value
  const isAddress =
    Addresses.is(name, field) || /(^|[._])port$/.test(name) || (typeof text === "string" && /:\/\/|:\d+$/.test(text))
  const answer = Resolver.flatten(setting(top)).find(({ path }) => Path.names(path) === name)?.answers[0]
  const kind = isAddress ? "address" : Addresses.isTenant(name) ? "tenant" : "other"
  const common = { name, kind, origin: answer?.origin.description, normal } as const
  const recorded =
    typeof target === "function"
      ? (old: string) => (AddressText.isUrl(old) ? old : AddressText.withoutLogin(old))
      : AddressText.normal
  if (typeof text !== "string") return { ...common, now: text === null ? "" : Value.unknown, recorded }
  const [clear, now, spelt] = [inClear(text), normal(text), AddressText.withoutCredentials(text)]
  return {
    ...common,
    now,
    // Whether it counts as a secret may have changed since.
    recorded: (old) => (old === clear || old === hidden(clear) ? now : recorded(old)),
    ...((spelt !== clear || spelt.includes("?")) && { spelt })
  }
}

const make = (resolved: Resolved, names: ReadonlyArray<string>): Target => {
  const parts = names.map((name) => part(resolved, name))
  const given = names.length > 0 ? Resolver.value(resolved.setting(targetName)) : null
  const digestOf = (counted: (text: string) => string): string | undefined => {
    const unusual = parts.flatMap(({ name, spelt }) => (spelt === undefined ? [] : [[name, counted(spelt)]]))
    return unusual.length === 0 ? undefined : digest(JSON.stringify(unusual.sort()))
  }
  return {
    parts,
    name: typeof given === "string" ? given.trim() || null : given,
    spelling: { whole: digestOf((text) => text), afterHost: digestOf(AddressText.afterHost) }
  }
}

const made = new WeakMap<Resolved, Map<ReadonlyArray<string>, Target>>()

/** The target that these settings make up. It is remembered, since every call on a resource asks. */
export const of = (resolved: Resolved, names: ReadonlyArray<string>): Target => {
  const byNames = made.get(resolved) ?? new Map<ReadonlyArray<string>, Target>()
  if (!byNames.has(names)) made.set(resolved, byNames.set(names, make(resolved, names)))
  return byNames.get(names) as Target
}
