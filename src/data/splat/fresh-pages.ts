/** An array that a pass fills from its start, with so many bytes for each row that it keeps. */
export interface Filling {
  array: ArrayBufferView;
  rowBytes: number;
}

/**
 * The first touch of a page costs more than filling it: a tenth of a large conversion in all. So some chunks are read
 * into the stretches that a pass will fill next, and the reading thread pays for that.
 */
export class FreshPages {
  readonly #lentUpTo: number[];

  constructor(private readonly fillings: Filling[]) {
    this.#lentUpTo = fillings.map(() => 0);
  }

  /** Room for a chunk that the first `rows` kept rows do not reach, if an array is about to need it. */
  lend(chunkBytes: number, rows: number): Float32Array | undefined {
    for (const [index, { array, rowBytes }] of this.fillings.entries()) {
      const reached = 16 * Math.ceil((rows * rowBytes) / 16);
      const start = Math.max(this.#lentUpTo[index], reached);
      if (start > reached + chunkBytes / 2 || start + chunkBytes > array.byteLength) continue;
      this.#lentUpTo[index] = start + chunkBytes;
      return new Float32Array(array.buffer, array.byteOffset + start, chunkBytes / 4);
    }
    return undefined;
  }
}
