import type { OutputFile } from '../core/context.ts';
import type { Arena } from '../kernels/arena.ts';
import { OverlappedWriter } from './overlapped-writer.ts';

/** Enough to hide the hand-over to the writing thread, and little enough to stay in cache. */
export const BLOCK_BYTES = 2 ** 19;
/** How far past `room` a kernel may write. */
const OVERRUN_BYTES = 1024;

/** The room that a `BlockWriter` takes in its arena. */
export const BLOCK_WRITER_BYTES = 2 * (BLOCK_BYTES + OVERRUN_BYTES);

/**
 * Writes what kernels make in blocks that lie at round places in the file. The system can then cache each block in
 * one piece, which takes a quarter less time on Linux.
 */
export class BlockWriter implements AsyncDisposable {
  readonly #writer: OverlappedWriter;
  #blockBytes: number;
  #filled = 0;

  /** `position` is the file's length so far. */
  constructor(file: OutputFile, arena: Arena<unknown>, position: number) {
    this.#writer = new OverlappedWriter(file, arena, BLOCK_BYTES + OVERRUN_BYTES);
    this.#blockBytes = BLOCK_BYTES - (position % BLOCK_BYTES);
  }

  /** The address for the next bytes. */
  get target(): number {
    return this.#writer.buffer.byteOffset + this.#filled;
  }

  /** The bytes that would complete the block. The last record may run over. */
  get room(): number {
    return this.#blockBytes - this.#filled;
  }

  /** Takes `length` bytes at `target`. */
  async add(length: number): Promise<void> {
    this.#filled += length;
    if (this.room > 0) return;
    const overrun = this.#writer.buffer.subarray(this.#blockBytes, this.#filled);
    await this.#writer.flush(this.#blockBytes);
    this.#writer.buffer.set(overrun);
    this.#filled = overrun.length;
    this.#blockBytes = BLOCK_BYTES;
  }

  /** Writes the last, partial block. */
  async finish(): Promise<void> {
    if (this.#filled > 0) await this.#writer.flush(this.#filled);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#writer[Symbol.asyncDispose]();
  }
}
