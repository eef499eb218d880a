/**
 * Takes the bytes of a MessagePack message apart, item by item. It knows nothing of Terraform's types: `MsgPack.ts`
 * asks for the item that the type calls for.
 */
import * as Num from "../Num.ts"
import * as Text from "../Text.ts"
import { ValueError } from "../ValueError.ts"

const required = (what: string): ValueError => new ValueError(`${what} is required`)

const cutShort = (): ValueError => new ValueError("the message ends before the value does")

/** Reads MessagePack items one at a time. Each method throws `ValueError` if the next item is of another kind. */
export class Reader {
  private readonly bytes: Buffer
  private readonly readFloat: (double: number) => Num.Num
  private offset = 0

  constructor(bytes: Uint8Array, readFloat: (double: number) => Num.Num) {
    this.bytes = bytes instanceof Buffer ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    this.readFloat = readFloat
  }

  get remaining(): number {
    return this.bytes.length - this.offset
  }

  /** Steps over `length` bytes, and returns where they start. */
  private take(length: number): number {
    if (length > this.remaining) throw cutShort()
    this.offset += length
    return this.offset - length
  }

  private peek(): number {
    const tag = this.bytes[this.offset]
    if (tag === undefined) throw cutShort()
    return tag
  }

  private tag(): number {
    const tag = this.peek()
    this.offset++
    return tag
  }

  /** A length prefix. Whatever it counts takes a byte at least, so one beyond the message is refused here. */
  private length(width: number): number {
    const length = this.bytes.readUIntBE(this.take(width), width)
    if (length > this.remaining) throw cutShort()
    return length
  }

  private slice(length: number): Buffer {
    return this.bytes.subarray(this.take(length), this.offset)
  }

  /** Steps over a nil, if one is next. */
  nil(): boolean {
    if (this.peek() !== 0xc0) return false
    this.offset++
    return true
  }

  /** Reads an extension, if one is next. */
  extension(): { readonly code: number; readonly body: Reader } | undefined {
    const tag = this.peek()
    const fixed = tag >= 0xd4 && tag <= 0xd8
    if (!fixed && (tag < 0xc7 || tag > 0xc9)) return undefined
    this.offset++
    const length = fixed ? 1 << (tag - 0xd4) : this.length(1 << (tag - 0xc7))
    return { code: this.tag(), body: new Reader(this.slice(length), this.readFloat) }
  }

  bool(): boolean {
    const tag = this.tag()
    if (tag !== 0xc2 && tag !== 0xc3) throw required("a bool")
    return tag === 0xc3
  }

  private textLength(what: string): number {
    const tag = this.tag()
    if (tag >= 0xa0 && tag <= 0xbf) return tag - 0xa0
    if (tag >= 0xd9 && tag <= 0xdb) return this.length(1 << (tag - 0xd9))
    if (tag >= 0xc4 && tag <= 0xc6) return this.length(1 << (tag - 0xc4))
    throw required(what)
  }

  /** A string or a binary, in NFC. */
  string(what = "a string"): string {
    const length = this.textLength(what)
    const text = this.bytes.toString("utf8", this.take(length), this.offset)
    return text.length === length ? text : Text.normalize(text)
  }

  /** Steps over exactly these bytes, if they are next. */
  literal(expected: Uint8Array): boolean {
    for (let index = 0; index < expected.length; index++) {
      if (this.bytes[this.offset + index] !== expected[index]) return false
    }
    this.offset += expected.length
    return true
  }

  number(): Num.Num {
    const tag = this.peek()
    if (tag < 0x80 || tag >= 0xe0) return (this.tag() << 24) >> 24
    if (tag < 0xca || tag > 0xd3) {
      const parsed = Num.parse(this.string("a number"))
      if (parsed === undefined) throw required("a number")
      return parsed
    }
    this.offset++
    const width = 1 << (tag & 3)
    const start = this.take(width)
    if (tag === 0xca) return this.readFloat(this.bytes.readFloatBE(start))
    if (tag === 0xcb) return this.readFloat(this.bytes.readDoubleBE(start))
    if (width < 8) return tag < 0xd0 ? this.bytes.readUIntBE(start, width) : this.bytes.readIntBE(start, width)
    const whole = tag < 0xd0 ? this.bytes.readBigUInt64BE(start) : this.bytes.readBigInt64BE(start)
    return Number.isSafeInteger(Number(whole)) ? Number(whole) : Num.fromBigInt(whole)
  }

  arrayLength(what: string): number {
    const tag = this.tag()
    if (tag >= 0x90 && tag <= 0x9f) return tag - 0x90
    if (tag === 0xdc || tag === 0xdd) return this.length(2 << (tag - 0xdc))
    throw required(what)
  }

  mapLength(what: string): number {
    const tag = this.tag()
    if (tag >= 0x80 && tag <= 0x8f) return tag - 0x80
    if (tag === 0xde || tag === 0xdf) return this.length(2 << (tag - 0xde))
    throw required(what)
  }

  /** Steps over one item of any kind, with its members. */
  skip(): void {
    for (let pending = 1; pending > 0; pending--) {
      if (this.nil() || this.extension()) continue
      const tag = this.peek()
      if (tag >> 4 === 0x8 || tag === 0xde || tag === 0xdf) pending += 2 * this.mapLength("a map")
      else if (tag >> 4 === 0x9 || tag === 0xdc || tag === 0xdd) pending += this.arrayLength("a list")
      else if (tag === 0xc2 || tag === 0xc3) this.bool()
      else if (tag < 0x80 || tag >= 0xe0 || (tag >= 0xca && tag <= 0xd3)) this.number()
      else this.take(this.textLength("MessagePack"))
    }
  }
}
