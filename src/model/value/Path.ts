/**
 * Where in an object a value is. Diagnostics carry a path so that the CLI can point at the line, and a plan lists the
 * paths that force a replacement.
 */

/** A place in an object: attribute names, positions and map keys. Elements of a set have positions too, in wire order. */
export type Path = ReadonlyArray<string | number | { readonly key: string }>

export type Step = Path[number]

/** As an operator would write it: `rules[0].tags["team"]`. */
export const format = (path: Path): string =>
  path
    .map((step, index) => {
      if (typeof step === "string") return index === 0 ? step : `.${step}`
      return `[${typeof step === "number" ? step : JSON.stringify(step.key)}]`
    })
    .join("")

/** The attribute names alone, which is the path of the declaration: `rules.tags`. */
export const names = (path: Path): string => path.filter((step) => typeof step === "string").join(".")
