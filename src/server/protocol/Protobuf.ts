/**
 * Encodes and decodes the protobuf messages that gRPC carries, with no `.proto` file or generated code. A message is
 * declared as a table of its fields' numbers and types. Other fields are skipped, so a newer CLI may send more. This is
 * the only module that knows the protobuf library.
 */

import * as Data from "effect/Data"
import { memoize } from "effect/Function"
import { PbfReader, PbfWriter } from "pbf"

export interface Field<A> {
  /** `previous` is what earlier occurrences of the field gave. */
  read(reader: PbfReader, previous: A | undefined): A
  write(writer: PbfWriter, number: number, value: A): void
}

export interface Message<A> extends Field<A> {
  /** Throws `Damaged`. Bytes in the result are views of the input. */
  decode(bytes: Uint8Array): A
  encode(value: A): Uint8Array
}

/** The type of a message with these fields. Any of them may be absent, since protobuf leaves out a zero value. */
export type Optional<A> = { readonly [K in keyof A]?: A[K] | undefined }

/** Each field's number and type. A field without a number, as in a version that lacks it, is left out both ways. */
export type Table<A> = { readonly [K in keyof A]-?: readonly [number | undefined, Field<NonNullable<A[K]>>] }

/** Bytes that are no message. */
export class Damaged extends Data.TaggedError("Damaged")<{ readonly message: string; readonly cause?: unknown }> {}

const overrun = (): Damaged => new Damaged({ message: "A field runs past the end of its message." })

/** To make a writer costs more than to write most replies, so one is kept unless it has grown past this. */
const keptBytes = 1 << 16
let spare: PbfWriter | undefined

const written = (write: (writer: PbfWriter) => void): Uint8Array => {
  const writer = spare ?? new PbfWriter()
  spare = undefined
  write(writer)
  if (writer.length > keptBytes) return writer.finish()
  const bytes = writer.buf.slice(0, writer.pos)
  writer.pos = 0
  spare = writer
  return bytes
}

const varint = 0
const delimited = 2

const expect = (reader: PbfReader, wireType: number): PbfReader => {
  if (reader.type !== wireType) throw new Damaged({ message: "A field has the wrong wire type." })
  return reader
}

/** The runtime throws plain errors: for a wire type that it cannot skip, and for a varint without an end. */
const guarded = <A>(read: () => A): A => {
  try {
    return read()
  } catch (cause) {
    throw cause instanceof Damaged ? cause : new Damaged({ message: "A field is malformed.", cause })
  }
}

export const int: Field<number> = {
  read: (reader) => {
    const value = expect(reader, varint).readVarint(true)
    // Beyond this the runtime rounds, and no version or count gets there.
    if (!Number.isSafeInteger(value)) throw new Damaged({ message: "A field is malformed." })
    return value
  },
  write: (writer, number, value) => writer.writeVarintField(number, value)
}

export const bool: Field<boolean> = {
  read: (reader) => expect(reader, varint).readBoolean(),
  write: (writer, number, value) => writer.writeBooleanField(number, value)
}

export const bytes: Field<Uint8Array> = {
  read: (reader) => expect(reader, delimited).readBytes(),
  write: (writer, number, value) => writer.writeBytesField(number, value)
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true })

/** Not the runtime's own reader, which drops a leading BOM and trusts a length that runs past the end. */
export const string: Field<string> = {
  read: (reader) => utf8.decode(bytes.read(reader, undefined)),
  write: (writer, number, value) => writer.writeStringField(number, value)
}

/** For strings and messages, which are never packed. A map is a repeated message of key 1 and value 2. */
export const repeated = <A>(element: Field<A>): Field<ReadonlyArray<A>> => ({
  read: (reader, previous = []) => {
    ;(previous as Array<A>).push(element.read(reader, undefined))
    return previous
  },
  write: (writer, number, values) => {
    for (const value of values) element.write(writer, number, value)
  }
})

/** For a message that contains itself. Such a tree repeats its branches, so each is encoded once. */
export const recursive = <A extends object>(get: () => Message<A>): Field<A> => {
  const encoded = memoize((value: A) => get().encode(value))
  return {
    read: (reader, previous) => get().read(reader, previous),
    write: (writer, number, value) => bytes.write(writer, number, encoded(value))
  }
}

/** A field that was not sent is undefined, so each property of `A` should be optional. */
export const message = <A extends object>(table: Table<A>): Message<A> => {
  const fields = new Map<number, { readonly number: number; readonly name: string; readonly field: Field<unknown> }>()
  for (const [name, [number, field]] of Object.entries(
    table as Record<string, readonly [number | undefined, Field<unknown>]>
  )) {
    if (number !== undefined) fields.set(number, { number, name, field })
  }
  const readFields = (reader: PbfReader, end: number): A => {
    const result: Record<string, unknown> = {}
    for (let number = reader.nextField(end); number !== 0; number = reader.nextField(end)) {
      const found = fields.get(number)
      if (found) result[found.name] = found.field.read(reader, result[found.name])
    }
    if (reader.pos !== end) throw overrun()
    return result as A
  }
  const writeFields = (value: A, writer: PbfWriter): void => {
    for (const { number, name, field } of fields.values()) {
      const member = value[name as keyof A]
      if (member !== undefined) field.write(writer, number, member)
    }
  }
  return {
    decode: (input) => guarded(() => readFields(new PbfReader(input), input.length)),
    encode: (value) => written((writer) => writeFields(value, writer)),
    read: (reader) => {
      const end = expect(reader, delimited).readVarint() + reader.pos
      if (end > reader.length) throw overrun()
      return readFields(reader, end)
    },
    write: (writer, number, value) => writer.writeMessage(number, writeFields, value)
  }
}

/** One field of a message as it came. `body` is the content of a string, bytes or message, and is empty for a number. */
export interface RawField {
  readonly number: number
  readonly whole: Uint8Array
  readonly body: Uint8Array
}

/** The fields of a message, none of them decoded or copied, so that one can be changed and the unheard-of kept. Throws `Damaged`. */
export const split = (input: Uint8Array): ReadonlyArray<RawField> =>
  guarded(() => {
    const reader = new PbfReader(input)
    const fields: Array<RawField> = []
    while (reader.pos < input.length) {
      const start = reader.pos
      const tag = reader.readVarint()
      let body: Uint8Array = new Uint8Array()
      if ((tag & 7) === delimited) body = reader.readBytes()
      else reader.skip(tag)
      fields.push({ number: tag >>> 3, whole: input.subarray(start, reader.pos), body })
    }
    if (reader.pos !== input.length) throw overrun()
    return fields
  })

/** A message of one field, which can be joined to others. */
export const single = <A>(number: number, field: Field<A>, value: A): Uint8Array =>
  written((writer) => field.write(writer, number, value))

/** The message with each occurrence of a field replaced by what `f` makes of its content. Undefined leaves it out. */
export const rewrite = (
  input: Uint8Array,
  number: number,
  f: (body: Uint8Array) => Uint8Array | undefined
): Uint8Array =>
  Buffer.concat(
    split(input).flatMap((field) => {
      const body = field.number === number ? f(field.body) : field.body
      return body === field.body ? field.whole : body ? single(number, bytes, body) : []
    })
  )
