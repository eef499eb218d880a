/** A service that keeps every promise of a declaration, and takes every liberty that it leaves. */
import * as Redacted from "effect/Redacted"
import * as Field from "../../src/model/schema/Field.ts"
import * as SemanticEquality from "../../src/model/schema/SemanticEquality.ts"
import * as Walk from "../../src/model/schema/Walk.ts"
import type { Body } from "../../src/testing/Config.ts"
import * as Configs from "./Configs.ts"
import { Dice } from "./Dice.ts"

const bare = (plain: unknown): unknown => (Redacted.isRedacted(plain) ? Redacted.value(plain) : plain)

/** An element of a list or a set is known by what the operator decides about it. */
const identity = (shape: Field.Shape, element: unknown): string => {
  const skip = Field.descendants(shape)
    .map(([, field]) => field)
    .filter((field) => Field.isComputed(field) || field.options.writeOnly)
  return SemanticEquality.key(shape, Configs.filled(shape, element), (text) => text.toLowerCase(), new Set(skip))
}

/** Leaves the refined attributes inside a value to be decided in their turn. */
const unrefined = (shape: Field.Shape, plain: unknown): unknown =>
  Configs.mapMembers(plain, (member, key) =>
    Configs.fieldAt(shape, key)?.options.refine ? null : unrefined(Walk.member(shape, key), member)
  )

const decide = ({ shape, options }: Field.Field, place: string): unknown => {
  const dice = new Dice(place)
  if (!options.refine && dice.percent(15)) return null
  return shape.kind === "string" ? `${Configs.prefix}${dice.below(1e6)}` : unrefined(shape, Configs.value(dice, shape))
}

/** Fills what is computed. It depends on the place alone, and if it is volatile, on the number of writes too. */
const complete = (shape: Field.Shape, plain: unknown, place: string, writes: number): unknown => {
  const object = Field.nested(shape)
  if (object === undefined || plain === null) return plain
  if (shape.kind === "one") return complete(object, plain, place, writes)
  if (shape !== object) {
    return Configs.mapMembers(plain, (element, key) =>
      complete(object, element, `${place}/${shape.kind === "map" ? key : identity(object, element)}`, writes)
    )
  }
  const members = Array.from(object.fields, ([name, field]) => {
    const given = field.options.writeOnly ? null : (bare((plain as Body)[name]) ?? field.options.default ?? null)
    const at = `${place}.${name}`
    const open = given === null && Field.isComputed(field) && !field.options.merge
    const member = open ? decide(field, field.options.volatile ? `${at}@${writes}` : at) : given
    return [name, complete(field.shape, member, at, writes)]
  })
  return Object.fromEntries(members)
}

const empties: Partial<Record<Field.Shape["kind"], unknown>> = { string: "", list: [], set: [], map: {} }

/** The same object in other words. */
const reword = (dice: Dice, shape: Field.Shape, plain: unknown, anyCase: boolean): unknown => {
  if (shape.kind === "dynamic") return plain
  if (shape.kind === "one") return reword(dice, shape.element, plain, anyCase)
  if (typeof plain === "string") return anyCase && !plain.startsWith(Configs.prefix) ? plain.toUpperCase() : plain
  const reworded = Configs.mapMembers(plain, (member, key) => {
    const field = Configs.fieldAt(shape, key)
    const inner = Walk.member(shape, key)
    const empty = empties[inner.kind]
    // Where there is a default or a refinement, null and empty say different things.
    if (field?.fallback === null && !field.options.refine && empty !== undefined && dice.percent(50)) {
      if (member === null) return empty
      if (member === "" || (typeof member === "object" && Object.keys(member).length === 0)) return null
    }
    return reword(dice, inner, member, anyCase || field?.options.compare !== undefined)
  })
  return shape.kind === "set" && Array.isArray(reworded) ? dice.shuffle(reworded) : reworded
}

export const handlers = (seed: number, shape: Field.ObjectShape) => {
  const objects = new Map<string, unknown>()
  let writes = 0
  const show = (id: string) => ({
    ...(reword(new Dice(`${seed} ${writes}`), shape, objects.get(id), false) as Body),
    id
  })
  const write = (id: string, input: unknown) => {
    objects.set(id, complete(shape, input, id, ++writes))
    // Some services answer a write with the id alone.
    return seed % 4 === 0 ? { id } : show(id)
  }
  return {
    create: (input: unknown) => write(`${seed}-${writes}`, input),
    read: ({ id }: { id: string }) => (objects.has(id) ? show(id) : null),
    update: (input: unknown, { state }: { state: { id: string } }) => write(state.id, input),
    delete: ({ id }: { id: string }) => objects.delete(id)
  }
}
