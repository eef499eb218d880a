/** The sections about how the provider is configured. */

import * as Addresses from "../../config/Addresses.ts"
import * as Alternatives from "../../config/Alternatives.ts"
import { isOpenByDefault } from "../../config/Decision.ts"
import * as Declaration from "../../config/Declaration.ts"
import { fieldOf } from "../../config/Resolver.ts"
import type { Source } from "../../config/sources/Loader.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Field from "../../model/schema/Field.ts"
import type { Gate } from "../../model/schema/References.ts"
import { isRequired } from "./Example.ts"
import { code, join, literal, numbered, sentences, table } from "./Markdown.ts"
import { codes } from "./Reference.ts"

type Declared = Declaration.Declaration

const supported = ({ unsupported }: Declared, methods: Declaration.Methods) =>
  Object.entries(methods).filter(([name]) => !unsupported.has(name))

/** The settings that are not implemented, with those that serve only such methods. */
export const unsupported = (declaration: Declared): ReadonlyArray<string> => {
  const groups = [...declaration.alternatives.values()]
  const grouped = Declaration.settingsOfGroup(declaration)
  const useful = groups
    .flatMap((methods) => supported(declaration, methods))
    .flatMap(([, method]) => Declaration.settingsOf(method))
  return [...declaration.root.shape.fields.keys()].filter(
    (name) => !useful.includes(name) && (declaration.unsupported.has(name) || grouped.includes(name))
  )
}

/** What an example's provider block sets: the required settings, and the first method of each group. */
export const least = (declaration: Declared): ReadonlyArray<string> => [
  ...[...declaration.root.shape.fields]
    .filter(([name, field]) => isRequired(field) && !declaration.defaults.has(name))
    .map(([name]) => name),
  ...[...declaration.alternatives.values()].flatMap((methods) => {
    const method = supported(declaration, methods)[0]?.[1] ?? {}
    const [needs, selectors] = [method.needs ?? [], Declaration.selectors(method)]
    return selectors.some((name) => needs.includes(name)) ? needs : [...selectors.slice(0, 1), ...needs]
  })
]

const place = ({ kind, names, needs, profile, program }: Source): string => {
  if (kind === "custom")
    return `From ${literal(names.join())}${needs.length > 0 ? `, which depends on ${codes(needs)}` : ""}.`
  if (kind === "dotenv")
    return `The same variables in the file ${codes(names)}, if there is one. Nothing in it is expanded.`
  const path = needs.find((name) => name !== profile)
  return sentences([
    `Every one of these files, whose keys are the settings' names: ${codes([...names, `.config/${program}rc.*`], "or")}, also with no ending, in the working directory and then in each parent up to the repository's root;`,
    `then ${code(`${program}/config.*`)} in ${code("XDG_CONFIG_HOME")} or ${code("~/.config")}, ${code(`~/.${program}rc.*`)} and ${code(`/etc/${program}/config.*`)}.`,
    path && `${code(path)} names one more file, which comes first.`,
    profile &&
      `${code(profile)} picks an entry under their ${code("profiles")}, which ranks just below the source that named it.`
  ])
}

export const order = (declaration: Declared): string => {
  const { sources } = declaration
  const ignore = Declaration.ignoreLocalFiles(declaration)
  return join(
    "## Where Settings Come From",
    "The first of these that has a value for a setting wins. A required setting may come from any of them.",
    numbered([
      "The provider block.",
      "The setting's environment variables. An empty one is unset.",
      ...sources.map(place),
      "The default."
    ]),
    sentences([
      sources.some(({ kind }) => kind !== "custom") && "Paths start at the working directory.",
      ignore &&
        `${code(`${ignore}=true`)} in the environment leaves out the checkout's files, unless a setting names one.`,
      "Nothing stands in for a value in the block that is not known until apply."
    ])
  )
}

const choosing = (methods: ReadonlyArray<Declaration.Method>): string => {
  const selectors = methods.flatMap(Declaration.selectors)
  const shared = [...new Set(selectors.filter((name, index) => selectors.indexOf(name) < index))]
  const outright = methods.flatMap(({ when = [] }) => Alternatives.ways({ when }, code))
  return sentences([
    "One method is used. The highest source that selects one wins, and lower ones can only complete it.",
    "Selecting two in one source is an error.",
    shared.length > 0 && `${codes(shared, "or")} selects the first of its rows that has all it needs.`,
    outright.length > 0 && `${Prose.list(outright, "or")} wins from any source.`
  ])
}

export const alternatives = (declaration: Declared): string =>
  join(
    ...Array.from(declaration.alternatives, ([group, methods]) =>
      join(
        group === "auth" ? "## Authentication" : `## Alternatives for ${code(group)}`,
        choosing(supported(declaration, methods).map(([, method]) => method)),
        table(
          ["Selected by", "Needs", "Also takes"],
          supported(declaration, methods).map(([, method]) => [
            `${Prose.list(Alternatives.ways(method, code), "or") || "Selecting no other"}${method.yields ? ", unless the same source selects another" : ""}`,
            codes(method.needs ?? []),
            codes(method.takes ?? [])
          ])
        )
      )
    )
  )

/** How to open and close a gate, for any page. */
export const consent = (declaration: Declared, gate: Gate): string => {
  const { name, enable, disable, listed } = gate
  const variable = (flag: string, value: boolean): string => {
    const [first] = Field.variables(fieldOf(declaration, flag))
    return first === undefined ? "" : ` (or ${code(`${first}=${value}`)})`
  }
  const set = (flag: string, value: boolean) =>
    `${code(`${flag} = ${value}`)} in the provider block${variable(flag, value)}`
  const isOpen = isOpenByDefault(declaration, gate)
  return sentences([
    isOpen
      ? `${literal(name)} features are allowed unless they are turned off.`
      : `${literal(name)} features are refused at plan unless they are turned on.`,
    enable &&
      listed &&
      (isOpen
        ? `To turn them off, set ${code(enable)} without ${code(Prose.quote(name))}.`
        : `To turn them on, add ${code(Prose.quote(name))} to ${code(enable)}.`),
    enable && !listed && `To turn them ${isOpen ? "off" : "on"}, set ${set(enable, !isOpen)}.`,
    disable &&
      `${code(`${disable} = true`)}${variable(disable, true)} turns them off from any source, whatever else is set.`
  ]).replace(/^./, (letter) => letter.toUpperCase())
}

export const targets = (declaration: Declared): string => {
  const names = Addresses.allTargets(declaration)
  if (names.length === 0) return ""
  const byId =
    declaration.identifying.size > 0 ? "Where the service says who it is, that counts in place of its address. " : ""
  return join(
    "## Target Settings",
    `${codes(names)} ${names.length > 1 ? "say" : "says"} where objects live. ${byId}A resource records the target when it is ` +
      "created or imported. If the provider later points elsewhere, it changes nothing and keeps the state. " +
      `Its error gives the value for ${code(Declaration.acceptTargetChange)}, if the objects have moved, and for ` +
      `${code(Declaration.acceptEmptyTarget)}, if the server was replaced by an empty one.`
  )
}
