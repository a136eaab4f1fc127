import { AssetError } from '../core/errors.ts';

/** Reads little-endian values in turn, and throws `truncated` rather than pass the end. */
export class ByteReader {
  readonly bytes: Buffer;
  position = 0;

  /** `subject` starts the message, as in "The EXR file". */
  constructor(
    bytes: Uint8Array,
    private readonly subject: string,
  ) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  /** Moves on by `length`, and returns where those bytes start. */
  skip(length: number): number {
    if (!(length >= 0 && length <= this.remaining)) {
      throw new AssetError('truncated', `${this.subject} is cut short or damaged. Copy or export it again.`);
    }
    this.position += length;
    return this.position - length;
  }

  /** A view, not a copy. */
  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.position);
  }

  /** A reader of just the next `length` bytes. */
  section(length: number): ByteReader {
    return new ByteReader(this.take(length), this.subject);
  }

  /** The next bytes in a buffer of their own, which any typed array can view. */
  copy(length: number): ArrayBuffer {
    const source = this.take(length);
    const copy = Buffer.allocUnsafeSlow(length);
    copy.set(source);
    return copy.buffer;
  }

  uint8(): number {
    return this.bytes[this.skip(1)];
  }

  uint16(): number {
    return this.bytes.readUInt16LE(this.skip(2));
  }

  int32(): number {
    return this.bytes.readInt32LE(this.skip(4));
  }

  int64(): number {
    return Number(this.bytes.readBigInt64LE(this.skip(8)));
  }

  float32(): number {
    return this.bytes.readFloatLE(this.skip(4));
  }

  /** ASCII up to a zero byte. */
  terminatedText(): string {
    const text = this.take(this.bytes.indexOf(0, this.position) - this.position).toString('latin1', 0, 256);
    this.position++;
    return text;
  }
}
