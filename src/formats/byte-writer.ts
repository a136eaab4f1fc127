/** Collects little-endian values. Arrays are copied only once, by `finish`. */
export class ByteWriter {
  readonly #pieces: Uint8Array[] = [];
  length = 0;

  array({ buffer, byteOffset, byteLength }: ArrayBufferView): this {
    this.#pieces.push(new Uint8Array(buffer, byteOffset, byteLength));
    this.length += byteLength;
    return this;
  }

  append(other: ByteWriter): this {
    for (const piece of other.#pieces) this.array(piece);
    return this;
  }

  /** UTF-8, with no length or terminator. */
  text(text: string): this {
    return this.array(Buffer.from(text));
  }

  uint8(...values: number[]): this {
    return this.array(Buffer.from(values));
  }

  uint16(value: number): this {
    return this.#numbers([value], 2, Buffer.prototype.writeUInt16LE);
  }

  int32(...values: number[]): this {
    return this.#numbers(values, 4, Buffer.prototype.writeInt32LE);
  }

  int64(value: number): this {
    return this.int32(value | 0, Math.floor(value / 2 ** 32));
  }

  float32(...values: number[]): this {
    return this.#numbers(values, 4, Buffer.prototype.writeFloatLE);
  }

  finish(): Buffer {
    return Buffer.concat(this.#pieces, this.length);
  }

  #numbers(values: number[], size: number, write: Buffer['writeInt32LE']): this {
    const piece = Buffer.allocUnsafe(values.length * size);
    for (const [index, value] of values.entries()) write.call(piece, value, index * size);
    return this.array(piece);
  }
}
