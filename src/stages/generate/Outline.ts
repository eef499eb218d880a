/** Decides one resource: its attributes, where its objects are, and how they are written. */
import { isName } from "../../model/schema/Declare.ts"
import { limits, type Operation, type Pair, refuse, type Shape } from "../Description.ts"
import * as Addressing from "./Addressing.ts"
import { type Draft, distinct, fieldsOf, type Roles } from "./AttributeDraft.ts"
import type { Candidate, Lifecycle } from "./Candidates.ts"
import { code, key as keyText, literal, snake } from "./Code.ts"
import * as Corrections from "./Corrections.ts"
import * as KubernetesKinds from "./KubernetesKinds.ts"
import * as Properties from "./Properties.ts"

export interface Outline {
  readonly name: string
  readonly fields: ReadonlyArray<Draft>
  /** The base of each version that it uses. */
  readonly bases: { readonly stable: string; readonly beta?: string }
  /** Whether the whole object must go to beta: a gated property is create-only or a whole form, so it cannot be written second. */
  readonly unmixed: boolean
  /** For `Rest.resource`, apart from `client`, `case` and `names`. */
  readonly options: Readonly<Record<string, unknown>>
  /** The paths behind its gate: `""` for the whole type, and `PATH=VALUE` for one value. */
  readonly gated: ReadonlyArray<string>
  /** For the author: the gates that could go now, and what was left out. */
  readonly notes: ReadonlyArray<string>
}

export interface Context {
  readonly pair: Pair
  readonly corrections: Corrections.Corrections
  readonly seen: Corrections.Seen
}

/** The names that Terraform and plansafe keep for themselves at the top of a resource. */
const reserved =
  /^(count|for_each|provider|depends_on|lifecycle|connection|provisioner|timeouts|ignore_validation|provider_(target|gates))$/

const mostAttributes = limits.paths / 10

/** The name of the only property of a body that has the object inside it, such as `data`. */
const envelopeOf = (body: Shape | undefined, name: string): string | undefined => {
  const [first, ...others] = [...(body?.properties.values() ?? [])].filter(
    (one) => !/^(meta|links|included|success|errors|messages)$/.test(one.name)
  )
  const isEnvelope =
    first?.shape.kind === "object" &&
    others.length === 0 &&
    ["data", "result", "item", name].includes(snake(first.name))
  return isEnvelope ? first.name : undefined
}

const rolesOf = (lifecycle: Lifecycle | undefined, name: string): Roles<Shape> => {
  if (!lifecycle) return {}
  const { read, create, update } = lifecycle
  if (read.kubernetes) return { create: read.response, update: update && read.response, read: read.response }
  const open = (body: Shape | undefined) => body?.properties.get(envelopeOf(body, name) ?? "")?.shape ?? body
  const changes = update?.request?.kind === "object" ? update.request : update && create.request
  return { create: open(create.request), update: open(changes), read: open(read.response) }
}

const apiVersionOf = ({ base }: Operation): string => literal(base.replace(/^\/apis?\//, ""))

const envelopes = ({ read, create }: Lifecycle, name: string, beta: Lifecycle | undefined) => {
  if (read.kubernetes) {
    const [parameters, version] = beta
      ? ["body, version", `version === "stable" ? ${apiVersionOf(read)} : ${apiVersionOf(beta.read)}`]
      : ["body", apiVersionOf(read)]
    return {
      wrap: code(`(${parameters}) => ({ apiVersion: ${version}, kind: ${literal(read.kubernetes.kind)}, ...body })`)
    }
  }
  const [sent, shown] = [envelopeOf(create.request, name), envelopeOf(read.response, name)]
  return {
    wrap: sent && code(`(body) => ({ ${keyText(sent)}: body })`),
    unwrap: shown && code(`(reply) => reply[${literal(shown)}]`)
  }
}

/** Refuses what the kit would get wrong. */
const demandPlain = ({ read, create }: Lifecycle, from: string): void => {
  if (/[?#{}]|(^|\/)\.\.?(\/|$)/.test(read.base + read.path.replace(/\{[^{}]*\}/g, "")))
    refuse(from, "its path has a query, a fragment or a dot segment.")
  if (
    /^(GoogleLongrunning)?Operation$/.test(create.response?.name ?? "") &&
    read.response?.name !== create.response?.name
  )
    refuse(from, "it is created by a long operation. Declare it by hand, with the option operation.")
}

/** For an operation that only beta has, the base that it would have in the stable API. */
const stableBase = ({ v1: { operations } }: Pair, { base }: Operation): string => {
  const bases = [...new Set(operations.map((one) => one.base))].sort((a, b) => b.length - a.length)
  return bases.includes(base) ? base : (bases[0] ?? base)
}

/** `before` has the paths that were gated when the source was last generated. */
export const of = (
  { pair, corrections, seen }: Context,
  candidate: Candidate,
  name: string,
  given: Corrections.OfType,
  before: ReadonlyArray<string>
): Outline => {
  if (!isName(name))
    refuse(Corrections.file, `${name} cannot name a resource: use lower-case letters, digits and underscores.`)
  const { v1, beta, home, from } = candidate
  const { kubernetes } = home.read
  demandPlain(home, from)
  const stable = v1 || kubernetes ? home.read.base : stableBase(pair, home.read)
  const api = beta !== undefined && (beta.read.base !== stable || pair.v1.origin !== pair.beta.origin)

  const [kept, gated, notes] = [new Set(before), [] as Array<string>, [] as Array<string>]
  let attributes = 0
  const subject: Properties.Subject = {
    corrections,
    seen,
    known: kubernetes ? KubernetesKinds.known(kubernetes.kind) : () => ({}),
    gate: { name: code(api ? "beta" : "experimental"), api },
    gated: (path, isBetaOnly, wish) => {
      const is = isBetaOnly || (wish ?? kept.has(path))
      if (is) gated.push(path)
      if (is && !isBetaOnly && !wish)
        subject.note(
          `${path ? `${name}: ${path}` : name} has graduated, and keeps its gate until you give it gate: false`
        )
      return is
    },
    note: (text) => void notes.push(`${text} in ${Corrections.file}.`),
    count: () => {
      if (++attributes > mostAttributes)
        refuse(
          from,
          `it has more than ${mostAttributes} attributes, which is the limit. Omit some, in ${Corrections.file}.`
        )
    }
  }
  if (!v1 && given.gate === false)
    refuse(Corrections.file, `${name} is still only in beta, so it keeps its gate. Remove gate: false.`)
  const isWhole = subject.gated("", !v1, given.gate)
  const noun = Addressing.nounOf(home.read)
  const versions = { v1: rolesOf(v1, noun), beta: rolesOf(beta, noun) }
  const schema = versions.v1.read?.name ?? versions.beta.read?.name ?? candidate.name
  const own = Properties.of(subject, versions, { schema, path: "", above: [schema], within: { gate: isWhole } })
  const fields = distinct(
    (kubernetes ? [...KubernetesKinds.metadata(home.read), ...own] : Addressing.fields(home, own, given)).map((one) =>
      reserved.test(one.name) ? { ...one, name: `${name}_${one.name}` } : one
    )
  )

  const identity = fields.slice(0, Addressing.holesOf(home.read.path).length).map((one) => one.name)
  const holes = identity.values()
  const path = home.read.path.replace(/\{[^{}]*\}/g, () => `{${holes.next().value}}`)
  const requests = Addressing.requests(home, fields, path, given)
  const merges = kubernetes || home.update?.mediaTypes.some((type) => type.includes("merge-patch"))
  const isRouted = api && gated.length > 0
  const isFixed = ({ options, mapping, holds }: Draft): boolean =>
    Boolean(options.gate && (options.replace || mapping.when) && !options.gatedValues) || fieldsOf(holds).some(isFixed)
  return {
    name,
    fields,
    bases: { stable, ...(isRouted && { beta: beta.read.base }) },
    unmixed: isRouted && !isWhole && fields.some(isFixed),
    gated,
    notes,
    options: {
      description: (versions.v1.read ?? versions.beta.read)?.facts.description,
      gate: isWhole ? subject.gate.name : undefined,
      path,
      identity,
      updateWith: home.update?.method === "PUT" ? "PUT" : merges ? "merge-patch" : undefined,
      requests: Object.keys(requests).length > 0 ? requests : undefined,
      ...envelopes(home, noun, isRouted ? beta : undefined)
    }
  }
}
