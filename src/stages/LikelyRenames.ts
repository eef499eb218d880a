/** Tells a property that another version has under another name from one that it lacks. */
import type { Property, Shape } from "./Description.ts"

type Properties = Shape["properties"]

/** Comparing each with each is quick only for so many, and among more a likeness means little. */
const most = 200

const isAlike = (ours: Property, theirs: Property): boolean => {
  const [short = "", long = ""] = [ours, theirs]
    .map(({ name }) => name.toLowerCase().replace(/[_-]/g, ""))
    .sort((a, b) => a.length - b.length)
  const { description } = ours.shape.facts
  const isNear = short.length * 2 >= long.length && (long.startsWith(short) || long.endsWith(short))
  return (
    ours.shape.kind === theirs.shape.kind &&
    (isNear || (!!description && description === theirs.shape.facts.description))
  )
}

/** For the name of one of `ours` that `theirs` lacks, the one that only they have with a like name or the same description. */
export const between = (ours: Properties, theirs: Properties): ((name: string) => string | undefined) => {
  const candidates = [...theirs.values()].filter(({ name }) => !ours.has(name))
  return (name) => {
    const property = ours.get(name)
    return property && candidates.length <= most ? candidates.find((one) => isAlike(property, one))?.name : undefined
  }
}
