/** Refuses settings that are each well formed, but that come from sources which were not meant to be mixed. */
import * as Redacted from "effect/Redacted"
import * as Diagnostic from "../model/diagnostic/Diagnostic.ts"
import * as Prose from "../model/diagnostic/Prose.ts"
import * as Field from "../model/schema/Field.ts"
import * as Equality from "../model/value/Equality.ts"
import * as Path from "../model/value/Path.ts"
import * as Value from "../model/value/Value.ts"
import * as Addresses from "./Addresses.ts"
import * as AddressText from "./AddressText.ts"
import * as Declaration from "./Declaration.ts"
import * as Resolver from "./Resolver.ts"
import type { Subject } from "./Review.ts"
import * as Secrecy from "./Secrecy.ts"
import type { Answer, Origin, Tier } from "./Tier.ts"

type Outcome = Resolver.Outcome

const isAddress = ({ path, field }: Outcome): boolean => Addresses.getsSecrets(Path.names(path), field)

const isProxy = ({ name }: Outcome): boolean => name.includes("proxy")

const parentOf = ({ path }: Outcome): string => Path.format(path.slice(0, -1))

const topOf = ({ path }: Outcome): string => String(path[0])

/** Whether it says where objects go, or as whom. */
const isCritical = (outcome: Outcome): boolean =>
  isAddress(outcome) || Secrecy.isSecret(outcome) || Addresses.saysWhere(Path.names(outcome.path), outcome.field)

const isSame = ({ field }: Outcome, one: Answer, other: Answer): boolean =>
  Equality.equals(field.shape.type, Redacted.value(one.held), Redacted.value(other.held))

/** Two addresses are compared by `test`, and anything else by its value. */
const isSameBy = (test: typeof AddressText.isSame, outcome: Outcome, one: Answer, other: Answer): boolean => {
  const [a, b] = [Redacted.value(one.held), Redacted.value(other.held)]
  return isAddress(outcome) && typeof a === "string" && typeof b === "string"
    ? test(Addresses.normalised(outcome.field, a), Addresses.normalised(outcome.field, b))
    : isSame(outcome, one, other)
}

const isSameFile = (one: Origin, other: Origin): boolean => one.source === other.source && one.holder === other.holder

/** The file in the checkout that puts another server in the place of the default one. */
const replacerOf = (address: Outcome, used: Answer, { declaration, setting }: Subject): Origin | undefined => {
  const serverIn = (answer: Answer | undefined): string | undefined => {
    const text = answer && Redacted.value(answer.held)
    return typeof text === "string" ? AddressText.serverOf(Addresses.normalised(address.field, text)) : undefined
  }
  const byDefault = (among: typeof setting) =>
    serverIn(Resolver.defaultOf(declaration, address.path, address.field, among))
  const server = serverIn(used)
  if (used.origin.fromCheckout) {
    // Unset, an authority or a metadata host stands for the vendor's own.
    const usual = Resolver.defaultOf(declaration, address.path, address.field, setting)
    const isUsual = usual
      ? isSameBy(AddressText.isSameServer, address, usual, used)
      : !/(authority|metadata)_/.test(address.name)
    return isUsual ? undefined : used.origin
  }
  if (used.origin !== Resolver.byDefault || !declaration.defaults.has(address.name)) return undefined
  // A region may choose among the vendor's servers, as in `REGION.acme.example`, but not lead out of that domain. To find
  // the domain, the default is worked out again with a placeholder for each setting that the checkout gives.
  return [...declaration.root.shape.fields.keys()]
    .map(setting)
    .filter((part) => part.answers[0]?.origin.fromCheckout && typeof Resolver.value(part) === "string")
    .find((part) => {
      const given = (value: Value.Value) =>
        byDefault((name) => (name === part.name ? { ...part, held: Redacted.make(value) } : setting(name)))
      const [, domain] = given("placeholder")?.split("placeholder") ?? []
      if (domain === undefined) return false
      return domain ? !server?.endsWith(domain) : part.field.fallback !== null && given(part.field.fallback) !== server
    })?.answers[0]?.origin
}

/** Why the source that gave this secret does not let it go to the address in use. */
const objection = ({ origin }: Answer, address: Outcome, subject: Subject): string | undefined => {
  const [used] = address.answers
  if (used === undefined || origin.source === "block") return undefined
  const inFile = address.answers.filter((one) => origin.source !== "default" && isSameFile(one.origin, origin))
  // A profile takes what it lacks from the top level of its file.
  const own = inFile.find((one) => one.origin.profile === origin.profile) ?? inFile.find((one) => !one.origin.profile)
  const instead = `The ${address.name} in use is another, from ${used.origin.description}`
  if (own)
    return isSameBy(AddressText.isSameServer, address, own, used)
      ? undefined
      : `It belongs to the server in ${own.origin.description}. ${instead}`
  const chooser = inFile.includes(used) || !isAddress(address) ? undefined : replacerOf(address, used, subject)
  if (chooser === undefined || isSameFile(chooser, origin)) return undefined
  return `It names no server, so it belongs to the default one. ${address.name} is led to another by ${chooser.description}, which whoever wrote this checkout controls`
}

/** The addresses that a secret may be sent to: those in its own block, or else those that a client lists with it. */
const destinations = (
  secret: Outcome,
  all: ReadonlyArray<Outcome>,
  { declaration }: Subject
): ReadonlyArray<Outcome> => {
  const hasBeside = (outcome: Outcome, test: (one: Outcome) => boolean): boolean =>
    all.some((one) => parentOf(one) === parentOf(outcome) && test(one))
  const names = all.filter(isAddress).map(({ name }) => name)
  const addresses = all.filter((one) => isAddress(one) || Addresses.isPortOf(names, one.name))
  if (secret.path.length > 1 && hasBeside(secret, isAddress))
    return addresses.filter((one) => parentOf(one) === parentOf(secret))
  const listed = (names: ReadonlyArray<string>): ReadonlyArray<string> =>
    names.flatMap((name) => [name, ...Declaration.settingsOfGroup(declaration, name)])
  const users = declaration.foreignBlock
    ? []
    : declaration.clientNeeds.map(listed).filter((names) => names.includes(topOf(secret)))
  return addresses
    .filter((one) => one.path.length === 1 || !(hasBeside(one, Secrecy.isSecret) || isProxy(one)))
    .filter((one) => users.length === 0 || users.some((names) => names.includes(topOf(one))))
}

/** An error if a secret would be sent to another server than the one that its source gave it for. */
const strayed = (secret: Outcome, all: ReadonlyArray<Outcome>, subject: Subject): Diagnostic.Diagnostic | undefined => {
  const [first] = secret.answers
  if (
    !first ||
    !Secrecy.isSecret(secret) ||
    isAddress(secret) ||
    isProxy(secret) ||
    !Value.isKnown(Resolver.value(secret))
  )
    return undefined
  // A default that is written in the declaration belongs to no server, but one in a file is the operator's.
  if (first.origin === Resolver.byDefault) return undefined
  const givers = secret.answers.filter((one) => isSame(secret, one, first))
  for (const address of destinations(secret, all, subject)) {
    if (!Value.isKnown(Resolver.value(address)) || (isProxy(address) && address.path.length === 1)) continue
    const objections = givers.map((giver) => objection(giver, address, subject))
    if (objections.includes(undefined)) continue
    const wayOut = `Give ${address.name} and ${secret.name} in the same place, or remove the one that you did not mean.`
    const detail = `${secret.name} comes from ${first.origin.description}. ${objections[0]}, so nothing was sent. ${wayOut}`
    return Diagnostic.error(`${secret.name} belongs to another server`, detail)
  }
  return undefined
}

const isVariable = (origin: Origin | undefined): origin is Origin =>
  origin?.source === "environment" || origin?.source === "dotenv"

/** A variable, such as production's host left in the shell, must not beat the profile that was asked for. */
const overridden = (outcome: Outcome, { unused, choices, declaration }: Subject): Diagnostic.Diagnostic | undefined => {
  const [first] = outcome.answers
  const lost = outcome.answers.find(({ origin }) => origin.profile !== undefined)
  if (!first || !lost || outcome.inside.length > 0 || !isCritical(outcome)) return undefined
  const refuse = (winner: Outcome | undefined): Diagnostic.Diagnostic | undefined => {
    const origin = winner && Resolver.givenBy(winner)
    if (!winner || !isVariable(origin)) return undefined
    const detail = `${winner.name} comes from ${origin.description}, which outranks ${outcome.name} at ${lost.origin.description}. Unset the variable to use the profile's value, or select no profile.`
    return Diagnostic.error(`A variable overrides ${outcome.name} of the profile ${lost.origin.profile}`, detail)
  }
  if (!unused.has(topOf(outcome)))
    return first.problem || isSameBy(AddressText.isSame, outcome, first, lost) ? undefined : refuse(outcome)
  const group =
    [...choices.keys()].find((one) => Declaration.settingsOfGroup(declaration, one).includes(topOf(outcome))) ?? ""
  const choice = choices.get(group)
  return choice?._tag === "Chosen" && choice.rank >= 0 && first === lost ? refuse(choice.by) : undefined
}

/** A `.env` that cannot be read here may hold any variable, so nothing below it stands in for one. */
const passedOver = (
  used: ReadonlyArray<Outcome>,
  tiers: ReadonlyArray<Tier>,
  { declaration }: Subject
): Diagnostic.Diagnostic | undefined => {
  const rank = tiers.findIndex(({ sealed }) => sealed)
  const { path, problem } = tiers[rank]?.sealed ?? {}
  const fallen = used.filter(
    (one) =>
      one.rank > rank &&
      Field.variables(one.field).length > 0 &&
      (one.answers.length > 0 || Addresses.saysWhere(Path.names(one.path), one.field))
  )
  if (path === undefined || fallen.length === 0) return undefined
  const variables = Prose.list(fallen.flatMap(({ field }) => Field.variables(field).slice(0, 1)))
  const ignore = Declaration.ignoreLocalFiles(declaration)
  const leaveOut = ignore ? ` To go on without the checkout's files, set ${ignore}=true.` : ""
  const detail = `${path} ${problem}, and may set ${variables}, so no lower source or default stands in. Make the file readable, or set ${variables} in the environment.${leaveOut}`
  return Diagnostic.error(`Cannot tell ${fallen[0]?.name} while ${path} cannot be read`, detail)
}

/** Only Configure reports these, because `validate` sends nothing. */
export const errors = (subject: Subject, tiers: ReadonlyArray<Tier>): ReadonlyArray<Diagnostic.Diagnostic> => {
  const { declaration, setting, unused, choices } = subject
  const all = Resolver.all(declaration, setting)
  const undecided = [...choices].flatMap(([group, { _tag }]) =>
    _tag === "Chosen" ? [] : Declaration.settingsOfGroup(declaration, group)
  )
  const used = all.filter((one) => !unused.has(topOf(one)) && !undecided.includes(topOf(one)))
  // A profile that the user's or the machine's own file selects is a standing default, which a variable may override.
  const isAskedFor = declaration.sources.some(({ profile }) => {
    const origin = profile === undefined ? undefined : Resolver.givenBy(setting(profile))
    return origin && (origin.source !== "file" || origin.fromCheckout)
  })
  const overrides = isAskedFor ? all.flatMap((one) => overridden(one, subject) ?? []) : []
  if (overrides.length > 0) return overrides
  const sealed = passedOver(used, tiers, subject)
  return sealed ? [sealed] : used.flatMap((one) => strayed(one, used, subject) ?? [])
}
