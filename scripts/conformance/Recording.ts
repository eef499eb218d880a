/** What every kind of recorded case needs: its bytes as values, and a comparison that explains itself. */
import { isDeepStrictEqual } from "node:util"
import * as BigDecimal from "effect/BigDecimal"
import * as Wire from "../../src/model/schema/Wire.ts"
import * as TypeJson from "../../src/model/value/json/TypeJson.ts"
import * as Float from "../../src/model/value/msgpack/Float.ts"
import * as MsgPack from "../../src/model/value/msgpack/MsgPack.ts"
import * as Num from "../../src/model/value/Num.ts"
import type { Type } from "../../src/model/value/Type.ts"
import * as Value from "../../src/model/value/Value.ts"

/** One line for each way in which the product disagrees with a case. */
export type Problems = ReadonlyArray<string>

const shown = (json: unknown): string => {
  const text = JSON.stringify(json) ?? "nothing"
  return text.length > 300 ? `${text.slice(0, 300)}…` : text
}

export const compare = (field: string, recorded: unknown, found: unknown): Problems =>
  isDeepStrictEqual(recorded, found) ? [] : [`${field}: recorded ${shown(recorded)}, found ${shown(found)}`]

export const demand = (holds: boolean, otherwise: string): Problems => (holds ? [] : [otherwise])

export const compareType = (recorded: unknown, block: Wire.Block): Problems =>
  compare("type", TypeJson.encode(TypeJson.decode(recorded)), TypeJson.encode(Wire.impliedType(block)))

export const bytes = (hex: string): Uint8Array => {
  if (!/^[0-9a-f]*$/i.test(hex) || hex.length % 2 === 1) throw new Error(`${shown(hex)} is not hex`)
  return Buffer.from(hex, "hex")
}

/**
 * A float64 as the CLI reads it from a provider. A whole one is exact. A fraction is the shortest decimal within half
 * a unit of the last bit. Below a power of two that is more room than JS allows, so the digits may be fewer.
 */
const floatInReply = (double: number): Num.Num => {
  if (!Number.isFinite(double) || Number.isInteger(double)) return Float.fromRequest(double)
  if (Math.abs(double) !== 2 ** Math.round(Math.log2(Math.abs(double)))) return double
  const exact = Num.toBigDecimal(Float.exact(double))
  const room = BigDecimal.abs(BigDecimal.multiply(exact, Num.toBigDecimal(Float.exact(2 ** -53))))
  for (let digits = 1; ; digits++) {
    const near = BigDecimal.fromStringUnsafe(double.toPrecision(digits))
    if (BigDecimal.Order(BigDecimal.abs(BigDecimal.subtract(near, exact)), room) <= 0) return Num.fromBigDecimal(near)
  }
}

/** What the CLI sent, as a provider reads it. */
export const request = (type: Type, hex: string): Value.Value => MsgPack.decode(type, bytes(hex))

/** What a provider answered, as the CLI reads it. */
export const reply = (type: Type, hex: string): Value.Value =>
  MsgPack.decode(type, bytes(hex), { readFloat: floatInReply })

export type RecordedPath = ReadonlyArray<string | number | null>

/** The value and everything inside it, in wire order. */
export function* parts(value: Value.Value, path: RecordedPath = []): Generator<readonly [RecordedPath, Value.Value]> {
  yield [path, value]
  for (const [key, member] of Value.members(value)) yield* parts(member, [...path, key])
}
