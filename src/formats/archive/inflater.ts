import { INPUT_SLACK, OUTPUT_SLACK, openInflateKernels, PHASE, STREAM } from '../../kernels/inflate.ts';
import type { Allowance } from './allowance.ts';
import type { ByteSource } from './archive.ts';

const PAGE_BYTES = 2 ** 20;

export const crc32 = (bytes: Uint8Array, crcSoFar: number): number =>
  bytes.length > 0 ? process.getBuiltinModule('node:zlib').crc32(bytes, crcSoFar) : crcSoFar;

/** What a zip or a gzip file puts around its deflate streams. */
export interface Framing {
  /** Deflate64, which Windows uses for large zips. */
  isWide?: boolean;
  /** Checks a stream that ended at `position`, and gives where the next one starts, if there is one. */
  afterStream(position: number, crc: number): number | undefined;
  damaged(cause: string): Error;
}

/** A place from which inflating can go on. */
interface Restart {
  input: number;
  output: number;
  state: Uint32Array;
  window: Uint8Array;
  crc: number;
}

/**
 * Reads deflated data at any position. The first pass leaves a restart point every megabyte, at a cost of 3% of the
 * data's size in memory, so that a later read inflates only the pages that it needs.
 */
export class Inflater {
  readonly #restarts: Restart[];
  /** Known once the end has been reached. */
  #size = Infinity;

  constructor(
    private readonly source: ByteSource,
    start: number,
    private readonly framing: Framing,
    private readonly allowance: Allowance,
  ) {
    this.#restarts = [this.#streamStart(start, 0)];
  }

  /** Gives how many bytes were read: fewer than asked for only at the end. */
  read(into: Uint8Array, position: number): number {
    let done = 0;
    for (let index = this.#pageAt(position); done < into.length && position + done < this.#size; index++) {
      const restart = this.#restarts[index];
      const page = this.allowance.page(restart) ?? this.#inflate(index);
      const from = position + done - restart.output;
      const piece = page.subarray(from, from + into.length - done);
      into.set(piece, done);
      done += piece.length;
    }
    return done;
  }

  #pageAt(position: number): number {
    let [low, high] = [0, this.#restarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#restarts[middle].output <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #streamStart(input: number, output: number): Restart {
    const state = new Uint32Array(STREAM.words);
    state[STREAM.isWide] = this.framing.isWide ? 1 : 0;
    return { input, output, state, window: new Uint8Array(), crc: 0 };
  }

  #inflate(index: number): Uint8Array {
    const restart = this.#restarts[index];
    const next: Restart | undefined = this.#restarts[index + 1];
    const { window } = restart;
    const left = this.source.size - restart.input;
    if (left <= 0) throw this.framing.damaged('it ends too early');
    const inputBytes = Math.min(left, PAGE_BYTES);
    using arena = openInflateKernels(3 * PAGE_BYTES);
    const state = arena.adopt(restart.state);
    const input = arena.allocate(Uint8Array, inputBytes + 2 * INPUT_SLACK).fill(0, inputBytes);
    const output = arena.allocate(Uint8Array, window.length + PAGE_BYTES + OUTPUT_SLACK);
    const needed = (next ? Math.min(next.input - restart.input, inputBytes) : inputBytes) + INPUT_SLACK;
    this.source.readSync(input.subarray(0, Math.min(left, needed)), restart.input);
    output.set(window);
    const target = output.byteOffset + window.length;
    const length = arena.kernels.inflate(
      state.byteOffset,
      input.byteOffset,
      inputBytes,
      target,
      window.length,
      PAGE_BYTES,
    );
    const known = output.subarray(0, window.length + length);
    if (!next && this.#size === Infinity) this.#advance(restart, state, known);
    return this.allowance.keepPage(restart, known.subarray(window.length));
  }

  /** Notes where the first pass has got to. `known` is the last window and the page after it. */
  #advance(from: Restart, state: Uint32Array, known: Uint8Array): void {
    const page = known.subarray(from.window.length);
    const input = from.input + state[STREAM.byte];
    const end = input + Math.sign(state[STREAM.bit]);
    const output = from.output + page.length;
    const isEnded = state[STREAM.phase] === PHASE.ended;
    if (end > this.source.size) throw this.framing.damaged('it ends too early');
    if (state[STREAM.phase] === PHASE.damaged) throw this.framing.damaged('its compressed data is wrong');
    const crc = crc32(page, from.crc);
    if (isEnded) {
      const following = this.framing.afterStream(end, crc);
      if (following === undefined) this.#size = output;
      else this.#restarts.push(this.#streamStart(following, output));
      return;
    }
    state[STREAM.byte] = 0;
    const window = known.slice(this.framing.isWide ? -(2 ** 16) : -(2 ** 15));
    this.#restarts.push({ input, output, state: state.slice(), window, crc });
  }
}
