/**
 * Decides whether a 404 means that an object is gone. A gateway with no route says the same, and so does a service
 * that has withdrawn a preview. Believing either would make a duplicate, or leave an orphan.
 */
import * as Effect from "effect/Effect"
import type { Path, Query, Reply } from "../Api.ts"
import * as Json from "../Json.ts"
import * as Fault from "./Fault.ts"
import * as Pages from "./Pages.ts"

type Attempt<A> = Effect.Effect<A, Fault.Fault>

export interface Doubt {
  readonly speaker: Fault.Speaker
  /** The gate whose version was asked, unless it was the stable one. */
  readonly preview: string | undefined
  readonly path: Path
  readonly collection: Path | undefined
  readonly ids: Query["ids"]
  /** Whether this client has proof that the object at this path is gone. */
  isGone(path: Path): boolean
  /** Whether this client has just deleted the object, or has made it and not seen it yet. */
  readonly expected: boolean
  look(path: Path): Attempt<Reply>
}

/** Nearest first. None is above a segment such as `v1beta1`, since what answers there outlives the version. */
const parents = (path: Path): ReadonlyArray<Path> => {
  const floor = path.slice(0, -1).findLastIndex((segment) => /^v\d+([.a-z]\w*)?$/.test(segment)) + 1
  return Array.from({ length: path.length - floor }, (_, up) => path.slice(0, -1 - up))
}

/** Refusals that only a route which exists can give. */
const routed = [400, 403, 405, 422]

/** Whether a segment names an object. Without a declaration, every other one from the end is taken to. */
const isId = ({ ids, path }: Doubt, at: number): boolean =>
  ids?.[at] ?? (at === path.length - 1 || (at > 0 && (path.length - at) % 2 === 1))

/** Whether a redirect has only put other ids in the path, as after a rename. */
const isRenamed = (doubt: Doubt, from: Path, to: Path): boolean =>
  to.length === from.length && to.every((segment, at) => segment === from[at] || isId(doubt, at))

/** `listed` if it still has `id`, `gone` for the service's own 404, and `silent` for any other 404. */
type Sign = "answers" | "listed" | "gone" | "silent" | "none"

const signAt = (doubt: Doubt, path: Path, id: string | undefined): Effect.Effect<Sign> =>
  Effect.match(doubt.look(path), {
    onFailure: ({ kind, status = 0, foreign, evidence }) => {
      if (kind === "gone") return evidence && !doubt.preview ? "gone" : "silent"
      return routed.includes(status) && !foreign ? "answers" : "none"
    },
    onSuccess: ({ json, status, moved }) => {
      if ((json === undefined && status !== 204) || (moved && !isRenamed(doubt, path, moved))) return "none"
      const isIt = (item: unknown) =>
        [item, Json.at(item, "id"), Json.at(item, "name")].some((one) => Json.text(one) === id)
      return Pages.itemsOf({}, json)?.some(isIt) ? "listed" : "answers"
    }
  })

/**
 * For a 404 in the service's own words, any parent shows that the version is served. For any other it must be the
 * object's collection, or a parent must be gone too. One that is there says nothing of the routes below it.
 */
const isAlive = (doubt: Doubt, isOwn: boolean): Effect.Effect<boolean | "listed"> =>
  Effect.gen(function* () {
    const { path, collection } = doubt
    const above = parents(path)
    if (collection && collection.join("/") !== above[0]?.join("/")) {
      const sign = yield* signAt(doubt, collection, path.at(-1))
      if (sign !== "gone" && sign !== "silent") return sign === "listed" ? sign : sign === "answers"
    }
    for (const parent of above) {
      const sign = yield* signAt(doubt, parent, path[parent.length])
      const isObject = parent.length > 0 && isId(doubt, parent.length - 1)
      if (sign === "gone" || sign === "silent") {
        if (isObject && (sign === "gone" || doubt.isGone(parent))) return true
      } else if (sign === "listed" && parent === above[0]) return sign
      else return sign === "answers" && (isOwn || isId(doubt, parent.length))
    }
    return false
  })

const unproven = ({ speaker, preview }: Doubt, fault: Fault.Fault, isListed: boolean): Fault.Fault => {
  const cause = preview
    ? `The ${preview} API is a preview, and may have been withdrawn. If so, upgrade the provider. Otherwise a gateway may have answered`
    : `A gateway may have answered in place of ${speaker.name ?? "the service"}`
  const advice = isListed
    ? `The object's collection still lists it. ${cause}. ${Fault.wayOut(speaker)}.`
    : `The object's collection does not confirm that it is gone. ${cause}. ${Fault.wayOut(speaker)}. If the object was deleted, take it out of the state with \`terraform state rm ADDRESS\`. If the service always answers so, the provider's authors can declare that with classify.`
  return { ...fault, detail: `${fault.detail}\n\n${advice}`, kind: "final", absence: "unproven" }
}

/** Leaves `gone` as the kind of a fault only where that is proven. `doubt` is called when there is a 404. */
export const proven = <A>(ask: Attempt<A>, doubt: () => Doubt): Attempt<A> =>
  Effect.catch(ask, (fault) => {
    if (fault.kind !== "gone" || fault.evidence === "classified") return Effect.fail(fault)
    const given = doubt()
    const isOwn = fault.evidence === "format"
    if (given.expected || (isOwn && !given.preview)) return Effect.fail(fault)
    // After a redirect, the old collection says nothing of the route that gave the 404.
    const { moved = given.path } = fault
    const isSame = moved.join("/") === given.path.join("/")
    const alive =
      isOwn || isRenamed(given, given.path, moved)
        ? isAlive(isSame ? given : { ...given, path: moved, collection: undefined }, isOwn)
        : Effect.succeed(false)
    // It is asked again, since the route may have come back between the two requests.
    return Effect.flatMap(alive, (sign) =>
      sign === true ? ask : Effect.fail(unproven(given, fault, sign === "listed"))
    )
  })
