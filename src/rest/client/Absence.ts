/**
 * Decides whether a 404 means that an object is gone. A gateway with no route says the same, and so does a service
 * that has withdrawn a preview. Believing either would make a duplicate, or leave an orphan.
 */
import * as Effect from "effect/Effect"
import type { Path, Reply } from "../Api.ts"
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

/** Undefined for another 404. A collection that still lists `id` is no sign that the object is gone. */
const answers = ({ look }: Doubt, path: Path, id: string | undefined): Effect.Effect<boolean | undefined> =>
  Effect.match(look(path), {
    onFailure: ({ kind, status = 0, foreign }) => (kind === "gone" ? undefined : routed.includes(status) && !foreign),
    onSuccess: ({ json, status }) =>
      (json !== undefined || status === 204) &&
      !Pages.itemsOf({}, json)?.some((item) => ["id", "name"].some((key) => Json.text(Json.at(item, key)) === id))
  })

/**
 * For a 404 in the service's format, any parent shows that the version is served. For any other it must be the
 * object's collection, or that of a parent which is gone too.
 */
const isAlive = (doubt: Doubt, inFormat: boolean): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    const { path, collection } = doubt
    const above = parents(path)
    if (collection && collection.join("/") !== above[0]?.join("/")) {
      const answer = yield* answers(doubt, collection, path.at(-1))
      if (answer !== undefined) return answer
    }
    for (const [up, parent] of above.entries()) {
      const answer = yield* answers(doubt, parent, path[parent.length])
      if (answer !== undefined) return answer && (inFormat || up % 2 === 0)
    }
    return false
  })

const unproven = ({ speaker, preview }: Doubt, fault: Fault.Fault): Fault.Fault => {
  const cause = preview
    ? `The ${preview} API is a preview, and may have been withdrawn. If so, upgrade the provider. Otherwise a gateway may have answered`
    : `A gateway may have answered in place of ${speaker.name ?? "the service"}`
  const detail = `${fault.detail}\n\nThe object's collection does not confirm that it is gone. ${cause}. ${Fault.wayOut(speaker)}. If the object was deleted, take it out of the state with \`terraform state rm ADDRESS\`. If the service always answers so, the provider's authors can declare that with classify.`
  return { ...fault, detail, kind: "final", absence: "unproven" }
}

/** Leaves `gone` as the kind of a fault only where that is proven. `doubt` is called when there is a 404. */
export const proven = <A>(ask: Attempt<A>, doubt: () => Doubt): Attempt<A> =>
  Effect.catch(ask, (fault) => {
    if (fault.kind !== "gone" || fault.evidence === "classified") return Effect.fail(fault)
    const given = doubt()
    const inFormat = fault.evidence === "format"
    if (given.expected || (inFormat && !given.preview)) return Effect.fail(fault)
    // It is asked again, since the route may have come back between the two requests.
    return Effect.flatMap(isAlive(given, inFormat), (alive) => (alive ? ask : Effect.fail(unproven(given, fault))))
  })
