/**
 * Puts MessagePack items together into bytes. It knows nothing of Terraform's types: `MsgPack.ts` says which item comes
 * next.
 */
import * as Limits from "../Limits.ts"
import * as Num from "../Num.ts"
import { ValueError } from "../ValueError.ts"
import * as Float from "./Float.ts"

/** Writes MessagePack items, each in the form that the CLI would choose. */
export class Writer {
  private bytes: Buffer = Buffer.allocUnsafe(256)
  private offset = 0

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.offset)
  }

  /** Makes room for `length` bytes, and returns where they start. It may replace `bytes`, so call it first. */
  private reserve(length: number): number {
    const start = this.offset
    this.offset += length
    if (this.offset > this.bytes.length) {
      if (this.offset > Limits.messageBytes) throw new ValueError(`it is larger than ${Limits.messageBytes >> 20} MiB`)
      const larger = Buffer.allocUnsafe(Math.min(this.offset + this.bytes.length, Limits.messageBytes))
      this.bytes.copy(larger, 0, 0, start)
      this.bytes = larger
    }
    return start
  }

  /** Writes a tag and makes room for `length` bytes after it. */
  private tag(tag: number, length = 0): number {
    const start = this.reserve(1 + length)
    this.bytes[start] = tag
    return start + 1
  }

  /** Writes `n` in the first of 1, 2 or 4 bytes that holds it, under the tag that follows on from `firstTag`. */
  private sized(firstTag: number, n: number, smallest = 0): void {
    const step = n > 0xffff ? 2 : n > 0xff ? 1 : smallest
    const start = this.tag(firstTag + step - smallest, 1 << step)
    this.bytes.writeUIntBE(n, start, 1 << step)
  }

  literal(bytes: Uint8Array): void {
    const start = this.reserve(bytes.length)
    this.bytes.set(bytes, start)
  }

  nil(): void {
    this.tag(0xc0)
  }

  bool(value: boolean): void {
    this.tag(value ? 0xc3 : 0xc2)
  }

  arrayLength(length: number): void {
    if (length < 16) this.tag(0x90 + length)
    else this.sized(0xdc, length, 1)
  }

  mapLength(length: number): void {
    if (length < 16) this.tag(0x80 + length)
    else this.sized(0xde, length, 1)
  }

  string(text: string): void {
    const length = Buffer.byteLength(text)
    if (length < 32) this.tag(0xa0 + length)
    else this.sized(0xd9, length)
    const start = this.reserve(length)
    this.bytes.write(text, start)
  }

  binary(bytes: Uint8Array): void {
    this.sized(0xc4, bytes.length)
    this.literal(bytes)
  }

  extension(code: number, body: Uint8Array): void {
    const power = Math.log2(body.length)
    if (Number.isInteger(power) && power <= 4) this.tag(0xd4 + power)
    else this.sized(0xc7, body.length)
    this.tag(code)
    this.literal(body)
  }

  private int32(n: number): void {
    if (n >= -32 && n < 128) this.tag(n & 0xff)
    else if (n > 0) this.sized(0xcc, n)
    else {
      const step = n < -0x8000 ? 2 : n < -0x80 ? 1 : 0
      const start = this.tag(0xd0 + step, 1 << step)
      this.bytes.writeIntBE(n, start, 1 << step)
    }
  }

  private int64(n: bigint): void {
    const start = this.tag(n < 0n ? 0xd3 : 0xcf, 8)
    this.bytes.writeBigInt64BE(n, start)
  }

  private float64(n: number): void {
    const start = this.tag(0xcb, 8)
    this.bytes.writeDoubleBE(n, start)
  }

  number(n: Num.Num): void {
    if (!Num.isInteger(n)) {
      if (typeof n === "number" && (!Number.isFinite(n) || Float.isUnambiguous(n))) this.float64(n)
      else this.string(Num.format(n))
    } else if (typeof n === "number" && n >= -(2 ** 31) && n < 2 ** 32) this.int32(n)
    else {
      const text = Num.format(n)
      const whole = BigInt(text)
      if (BigInt.asIntN(64, whole) === whole) this.int64(whole)
      else this.string(text)
    }
  }
}
