/** A plan runs the programs that settings name, so whoever wrote the checkout's files must not be able to choose one. */
import { existsSync } from "node:fs"
import { sep } from "node:path"
import * as Field from "../model/schema/Field.ts"
import * as Secrets from "../model/schema/Secrets.ts"
import type { Files } from "./Files.ts"
import type { Place } from "./Tier.ts"
import * as Tier from "./Tier.ts"

const programName =
  /(^|_)(exec|executable|command|cmd|program|binary|bin|script|shell|interpreter|helper|credential_process|(cli|plugins?|kubectl|helm|git|ssh)(?=_(path|dir)))s?(_(path|file|dir|line|args|env))?$/
const argumentName = /(^|_)(args|argv|arguments|env)$/
/** Another tool's configuration, as a path or as text. */
const toolConfigName = /kube_?config|(^|_)(config|credentials?)_(path|file)s?$/

/** The keys by which a kubeconfig or an AWS profile runs a program, and the escapes and tags that could spell one. */
const programKey =
  /\b(exec|executable|cmd-path|credential_process)\b|\\(x[\da-f]{2}|u[\da-f]{4}|[\s\u0085])|(^|[\s{[,])!/i

const holdsProgram = (shape: Field.Shape): boolean => {
  if ("element" in shape) return holdsProgram(shape.element)
  return shape.kind === "object" && [...shape.fields].some(([name, field]) => isProgram(name, field))
}

const isFreeText = (shape: Field.Shape): boolean =>
  "element" in shape
    ? isFreeText(shape.element)
    : shape.kind !== "bool" && shape.kind !== "number" && !(shape.kind === "string" && shape.literals)

const isProgram = (name: string, { shape, options }: Field.Field): boolean =>
  options.program ?? ((programName.test(name) && isFreeText(shape)) || holdsProgram(shape))

const choosesProgram = ({ path, field, parent }: Place): boolean => {
  const names = path.filter((step) => typeof step === "string")
  const name = names.at(-1) ?? ""
  if (isProgram(name, field)) return true
  if (!isFreeText(field.shape)) return false
  return names.some((outer) => programName.test(outer)) || (argumentName.test(name) && holdsProgram(parent))
}

const mayNameProgram = (given: string, files: Files): boolean => {
  if (/[\n{]/.test(given) && programKey.test(given)) return true
  // After a link, `..` leads the system to another file than the one that would be read here.
  if (/[\\/]\.\.([\\/]|$)/.test(given.replace(/^(\.{1,2}[\\/])+/, ""))) return true
  const isUsers = [".kube", ".aws"].some((folder) => files.locate(given).startsWith(files.locate(`~/${folder}`) + sep))
  if (isUsers && !files.inCheckout(given)) return false
  const content = files.read(given)
  return "text" in content ? programKey.test(content.text) : existsSync(files.locate(given))
}

/** The answer, with a problem if it lets a file of the checkout choose a program, its arguments or its variables. */
export const checked = (answer: Tier.Answer, place: Place, files: Files): Tier.Answer => {
  const { path, field } = place
  if (!answer.origin.fromCheckout || answer.problem || field.options.program === false) return answer
  // Each attribute of an object is looked up, and checked, by itself.
  if (Field.nested(field.shape) && !field.options.program) return answer
  const refuse = (what: string): Tier.Answer => ({
    ...answer,
    problem: {
      path,
      reason: `${what}, and no file in the checkout may choose one`,
      wayOut: "Give it in the provider block, an environment variable or a config file in your home folder."
    }
  })
  if (choosesProgram(place)) return refuse("says which program to run")
  const texts = toolConfigName.test(String(path.at(-1))) ? Secrets.textsIn(Tier.read(answer)) : []
  return texts.some((text) => mayNameProgram(text, files)) ? refuse("gives a file that may run a program") : answer
}
