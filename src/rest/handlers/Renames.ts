/** Follows a change of an attribute in the path: a parent's new name, and the computed values that hold a name. */
import * as Effect from "effect/Effect"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Value from "../../model/value/Value.ts"
import type { Json } from "../Api.ts"
import { text } from "../Json.ts"
import * as Endpoint from "./Endpoint.ts"
import * as Reading from "./Reading.ts"
import type { Means, Step } from "./Sending.ts"
import * as Template from "./Template.ts"
import * as Waiting from "./Waiting.ts"

/** The attributes in a path that an update can change. */
const changeable = ({ placing, root }: Endpoint.Endpoint): ReadonlyArray<string> =>
  placing.filter((name) => {
    const field = Template.fieldAt(root.shape, name)
    return field?.mode !== "computed" && field?.options.replace !== true
  })

/** Whether the computed ids are the same, but for one that is made of the old names. */
const hasSameIds = (
  { members, path }: Endpoint.Endpoint,
  state: Json,
  found: Json,
  old: ReadonlyArray<string | undefined>
): boolean =>
  members.every(({ name, field }) => {
    if (field.mode !== "computed" || !/(^|_)(uu?)?id$/.test(name)) return true
    const [was, is] = [path.textOf(state, name), path.textOf(found, name)]
    return !was || !is || was === is || mentions(was, old)
  })

/** Whether the old address still has an object of its own. */
const isLeftBehind = ({ endpoint, api, look }: Means, state: Json): Step<boolean> =>
  Effect.gen(function* () {
    const found = yield* look(state)
    if (!found || !endpoint.forms.listed) return found !== null && !found.moved
    const { path, query } = yield* endpoint.forms.read.address(state)
    return (yield* api.find(path, query))?.moved === undefined
  })

/**
 * `state` under the parents that `input` names. No request moves an object to another parent, so the parent must have
 * been renamed: the object is at the new address, and the old one is gone or leads there.
 */
export const underNewParents = (means: Means, state: Json, input: Json): Step<Json> =>
  Effect.gen(function* () {
    const { endpoint, api, look } = means
    const { path, forms, collection } = endpoint
    const isSent = (name: string) => forms.update.some(({ members }) => members.some((one) => one.name === name))
    const differs = (name: string) => ![undefined, path.textOf(state, name)].includes(path.textOf(input, name))
    const renamed = changeable(endpoint).filter((name) => name !== path.key && !isSent(name) && differs(name))
    if (renamed.length === 0) return state
    const next = Template.withValues(state, renamed, input)
    const refusal = Effect.fail(
      Diagnostic.failure(
        `The object is not under its new ${Prose.list(renamed)}`,
        "It follows a parent that has been renamed, but no update moves it to another, so it was left as it is. To delete it and create it there, apply again with -replace and its address.",
        Template.pathOf(renamed[0])
      )
    )
    const found = yield* look(next)
    if (!found || Reading.contradicts(endpoint, renamed, found.object, next)) return yield* refusal
    if (
      !hasSameIds(
        endpoint,
        state,
        found.result,
        renamed.map((name) => path.textOf(state, name))
      )
    )
      return yield* refusal

    const inAddress = renamed.filter((name) => forms.read.path.names.includes(name))
    const isRespelt = (name: string) =>
      path.textOf(state, name)?.toLowerCase() === path.textOf(next, name)?.toLowerCase()
    if (!inAddress.every(isRespelt) && (yield* isLeftBehind(means, state))) return yield* refusal
    // A read by an id of its own finds the object whatever its parent is called, and may not show which that is.
    const shown = Endpoint.resultOf(endpoint, found.object, {})
    const isUntold = renamed.some((name) => !inAddress.includes(name) && !path.textOf(shown, name))
    return isUntold && !(yield* Reading.inList(endpoint, api, next, collection)) ? yield* refusal : next
  })

/** After a write of another key, whose reply did not show the object: fails if that is still under its old one. */
export const confirm = (means: Means, state: Json, next: Json): Step<void> =>
  Effect.gen(function* () {
    const { path, forms } = means.endpoint
    const { key } = path
    if (key === undefined || !(forms.listed || forms.read.path.names.includes(key))) return
    const [was, is] = [state, next].map((one) => path.textOf(one, key)?.toLowerCase())
    if (was === is) return
    // The old name may answer with the renamed object, or with a 404 that proves nothing.
    const isThere = Effect.orElseSucceed(isLeftBehind(means, state), () => false)
    if (!(yield* Waiting.until(isThere, (there) => !there, Waiting.moment))) return
    const detail = `The service accepted the update, but still has the object under its old ${key}. Apply again with -replace and its address. If the service renames nothing, the provider's authors should give ${key} replace: true.`
    return yield* Effect.fail(Diagnostic.failure("The service did not rename the object", detail, Template.pathOf(key)))
  })

/** Whether a text has one of these names as a whole word, as a URL has. */
const mentions = (value: string, names: ReadonlyArray<string | undefined>): boolean =>
  names
    .flatMap((name) => (name ? [name, encodeURIComponent(name)] : []))
    .some((name) =>
      new RegExp(`(?<![\\p{L}\\p{N}])${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}(?![\\p{L}\\p{N}])`, "iu").test(
        value
      )
    )

type Hook = (planned: Json, context: { readonly prior: Json | null }) => Json | undefined

/** A plan hook by which a computed text that holds an old name is unknown until the rename is made. */
export const hook = (endpoint: Endpoint.Endpoint, own: Hook | undefined): Hook | undefined => {
  const names = changeable(endpoint)
  const computed = endpoint.members.filter(
    ({ field: { mode, shape, options } }) =>
      mode === "computed" && shape.kind === "string" && !options.gate && !options.unread && !options.inherit
  )
  if (names.length === 0 || computed.length === 0) return own
  return (planned, context) => {
    const prior = context.prior ?? {}
    const old = names.flatMap((name) => {
      const [was, is] = [prior, planned].map((object) => Template.valueAt(object, name))
      const isOpen =
        Template.fieldAt(endpoint.root.shape, name)?.mode === "optionalComputed" && Value.isUnknown(is as Value.Value)
      return isOpen || text(was) === text(is) ? [] : [text(was)]
    })
    const stale = computed.filter(({ name }) => typeof prior[name] === "string" && mentions(prior[name], old))
    const answered = own?.(planned, context) ?? {}
    const isOpen = (name: string): boolean => answered[name] === undefined || answered[name] === planned[name]
    return {
      ...answered,
      ...Object.fromEntries(stale.flatMap(({ name }) => (isOpen(name) ? [[name, Value.unknown]] : [])))
    }
  }
}
