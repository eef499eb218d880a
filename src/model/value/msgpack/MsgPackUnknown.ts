/**
 * Reads and writes an unknown, which travels as a MessagePack extension whose body lists its refinements, if it has
 * any.
 */
import * as Num from "../Num.ts"
import type { Type } from "../Type.ts"
import { type Bound, type Refinements, Unknown, unknown } from "../Value.ts"
import { ValueError } from "../ValueError.ts"
import type { Reader } from "./MsgPackReader.ts"
import { Writer } from "./MsgPackWriter.ts"

const refinedCode = 12
/** The CLI refuses a longer list of refinements. */
const refinedBytes = 1024
const plain = Uint8Array.of(0xd4, 0, 0)

const readBound = (reader: Reader): Bound => {
  if (reader.arrayLength("a bound") !== 2) throw new ValueError("a bound is required")
  return { value: reader.number(), inclusive: reader.bool() }
}

/** Reads an unknown, if one is next. Every extension is one. */
export const read = (reader: Reader): Unknown | undefined => {
  const extension = reader.extension()
  if (extension === undefined) return undefined
  const { code, body } = extension
  if (code !== refinedCode || body.remaining <= 1) return unknown
  const found: { -readonly [K in keyof Refinements]: Refinements[K] } = {}
  for (let count = body.mapLength("a map of refinements"); count > 0; count--) {
    const key = body.number()
    if (key === 1) found.isNull = body.bool()
    else if (key === 2) found.prefix = body.string()
    else if (key === 3) found.min = readBound(body)
    else if (key === 4) found.max = readBound(body)
    else if (key === 5) found.minLength = Num.toNumber(body.number())
    else if (key === 6) found.maxLength = Num.toNumber(body.number())
    else body.skip()
  }
  return new Unknown(found)
}

const refinementBytes = (type: Type, refinements: Refinements): Uint8Array => {
  const body = new Writer()
  let count = 0
  const entry = (key: number): Writer => {
    count++
    body.number(key)
    return body
  }
  const bound = (key: number, { value, inclusive }: Bound): void => {
    entry(key).arrayLength(2)
    body.number(value)
    body.bool(inclusive)
  }
  const { isNull, prefix, min, max, minLength, maxLength } = refinements
  if (isNull !== undefined && type.kind !== "dynamic") entry(1).bool(isNull)
  if (prefix && type.kind === "string") entry(2).string(prefix)
  if (min && type.kind === "number") bound(3, min)
  if (max && type.kind === "number") bound(4, max)
  if (minLength && "element" in type) entry(5).number(minLength)
  if (maxLength !== undefined && "element" in type) entry(6).number(maxLength)
  return Buffer.concat([Uint8Array.of(0x80 + count), body.finish()])
}

/** Leaves out refinements that the CLI would refuse: those of another type, or too many bytes. Fewer are still true. */
export const write = (writer: Writer, type: Type, value: Unknown): void => {
  const body = value === unknown ? undefined : refinementBytes(type, value.refinements)
  if (body === undefined || body.length === 1 || body.length > refinedBytes) writer.literal(plain)
  else writer.extension(refinedCode, body)
}
