import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';

const deflate = promisify(deflateRaw);

const PIECE_BYTES = 2 ** 19;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
const EMPTY_LAST_BLOCK = [3, 0];

/** Quantised splats seldom repeat, so a search for repeats takes most of the time and pays only for positions. */
const STRATEGIES = { runs: constants.Z_RLE, repeats: constants.Z_DEFAULT_STRATEGY };

/** Part of a gzip file's content, deflated on zlib's threads while it is still being filled. */
export class DeflatedSection {
  readonly pieces: Promise<Buffer>[] = [];
  #filled = 0;
  #started = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly search: keyof typeof STRATEGIES,
  ) {}

  /** Declares that the first `length` bytes are final. */
  advance(length: number): void {
    this.#filled = length;
    while (this.#started + PIECE_BYTES <= length) this.#start(PIECE_BYTES);
  }

  /** Starts on what is left, and gives the content. */
  finish(): Uint8Array {
    if (this.#started < this.#filled) this.#start(this.#filled - this.#started);
    return this.bytes.subarray(0, this.#filled);
  }

  #start(length: number): void {
    const piece = this.bytes.subarray(this.#started, this.#started + length);
    this.#started += length;
    // A sync flush ends the piece on a whole byte without ending the stream, so pieces can be joined.
    const options = { strategy: STRATEGIES[this.search], level: 1, memLevel: 9, finishFlush: constants.Z_SYNC_FLUSH };
    this.pieces.push(deflate(piece, { ...options, chunkSize: length + 1024 }));
  }
}

/** The pieces of one gzip member. The reference SPZ reader stops after the first, so several would not do. */
export async function joinAsGzip(sections: DeflatedSection[]): Promise<Uint8Array[]> {
  const contents = sections.map((section) => section.finish());
  const trailer = Buffer.from([...EMPTY_LAST_BLOCK, ...Array(8).fill(0)]);
  trailer.writeUInt32LE(
    contents.reduce((checksum, content) => crc32(content, checksum), 0),
    2,
  );
  trailer.writeUInt32LE(contents.reduce((sum, { length }) => sum + length, 0) % 2 ** 32, 6);
  return [GZIP_HEADER, ...(await Promise.all(sections.flatMap(({ pieces }) => pieces))), trailer];
}
