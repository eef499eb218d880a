/** From descriptions and corrections to the files of `generated/`. Nothing here reads or writes a disk. */
import { type Pair, refuse, Unusable } from "../Description.ts"
import * as Candidates from "./Candidates.ts"
import * as Corrections from "./Corrections.ts"
import * as Modules from "./Modules.ts"
import * as Outline from "./Outline.ts"

export const folder = "generated"

/** The record by which a gate outlasts its graduation, until the author removes it. */
export const gatesFile: string = `${folder}/gates.json`

/** For each type's `from`, the paths behind its gate. */
export type Gates = Readonly<Record<string, ReadonlyArray<string> | undefined>>

export interface Generated {
  /** By path from the project's folder. */
  readonly files: ReadonlyMap<string, string>
  readonly outlines: ReadonlyArray<Outline.Outline>
  readonly notes: ReadonlyArray<string>
}

const candidatesOf = (pair: Pair): ReadonlyArray<Candidates.Candidate> => {
  if (pair.v1.format === "CSDL")
    throw new Unusable(
      "nothing is generated from CSDL. Declare the types by hand, and check them with plansafe stages."
    )
  return Candidates.all(pair)
}

export interface Chosen {
  readonly name: string
  readonly from: string
  /** Why it cannot be generated with no correction. */
  readonly problem: string | undefined
}

/** The types with these names, or all of them. */
export const choose = (pair: Pair, names: ReadonlyArray<string> | undefined): ReadonlyArray<Chosen> => {
  const all = candidatesOf(pair)
  if (all.length === 0)
    throw new Unusable(
      "the description has no object that can be created, read and deleted, as at /widgets and /widgets/{id}."
    )
  return [...new Set(names?.map((name) => Candidates.named(all, name)) ?? all)].map((candidate) => {
    const { name, from } = candidate
    try {
      Outline.of({ pair, corrections: { stable: "", types: {} }, seen: new Map() }, candidate, name, { from }, [])
      return { name, from, problem: undefined }
    } catch (error) {
      if (error instanceof Unusable) return { name, from, problem: error.message }
      throw error
    }
  })
}

export const make = (pair: Pair, corrections: Corrections.Corrections, before: Gates): Generated => {
  const all = candidatesOf(pair)
  const context = { pair, corrections, seen: new Map() }
  const gates = new Map<string, ReadonlyArray<string>>()
  const outlines = Object.entries(corrections.types).map(([name, given]) => {
    const candidate =
      all.find((one) => Candidates.isAt(one, given.from)) ??
      refuse(
        Corrections.file,
        `${name} is from ${given.from}, which neither description can create, read and delete. Remove or mend it.`
      )
    const outline = Outline.of(context, candidate, name, given, before[given.from] ?? [])
    if (outline.gated.length > 0)
      gates.set(given.from, [...new Set([...(gates.get(given.from) ?? []), ...outline.gated])])
    return outline
  })
  Corrections.demandUsed(corrections, context.seen)
  const { text, clients } = Modules.api(pair, outlines)
  return {
    outlines,
    notes: [...new Set(outlines.flatMap(({ notes }) => notes))],
    files: new Map([
      ...Array.from(
        clients,
        ([one, client]) => [`${folder}/resources/${one.name}.ts`, Modules.resource(one, client)] as const
      ),
      [`${folder}/api.ts`, text],
      [`${folder}/index.ts`, Modules.index(outlines)],
      [`${folder}/schemas.ts`, `${Modules.header}\n${Corrections.declaration(context.seen)}`],
      [gatesFile, `${JSON.stringify(Object.fromEntries(gates), null, 2)}\n`]
    ])
  }
}
