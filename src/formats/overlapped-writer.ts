import type { OutputFile } from '../core/context.ts';
import { overlapsTransfers } from '../core/overlap.ts';
import type { Arena } from '../kernels/arena.ts';

/**
 * Enough to hide the hand-over to the writing thread, and few enough to stay in cache. It is no power of two, since Linux
 * takes large pages for aligned writes, and some virtual machines are several times slower to supply those.
 */
export const BLOCK_BYTES = 500_000;
/** How far past `room` a kernel may write. */
const SPILL_BYTES = 1024;

/** The room that a writer takes in its arena. */
export const writerBytes = (blockBytes = BLOCK_BYTES): number => 2 * (blockBytes + SPILL_BYTES);

/** Gathers a file in two blocks of an arena, so that a kernel fills one while the other is being written. */
export class OverlappedWriter implements AsyncDisposable {
  #block: Uint8Array;
  #spare: Uint8Array;
  #filled = 0;
  #written = 0;
  #writing = Promise.resolve();

  constructor(
    private readonly file: OutputFile,
    arena: Arena<unknown>,
    private readonly blockBytes = BLOCK_BYTES,
  ) {
    this.#block = arena.allocate(Uint8Array, blockBytes + SPILL_BYTES);
    this.#spare = arena.allocate(Uint8Array, blockBytes + SPILL_BYTES);
  }

  /** Where a kernel is to write next. */
  get address(): number {
    return this.#block.byteOffset + this.#filled;
  }

  /** How many bytes would fill the block. */
  get room(): number {
    return this.blockBytes - this.#filled;
  }

  /** Takes `length` bytes that were written at `address`. Await it before asking for that again. */
  advance(length: number): Promise<void> | undefined {
    this.#filled += length;
    return this.room > 0 ? undefined : this.flush();
  }

  async append(text: string): Promise<void> {
    for (let left = Buffer.from(text); left.length > 0; ) {
      const copied = left.copy(this.#block, this.#filled, 0, this.room);
      left = left.subarray(copied);
      await this.advance(copied);
    }
  }

  /** Starts to write what the block holds, and resolves once the next may be filled. */
  flush(): Promise<void> {
    const writing = this.file.write(this.#block.subarray(0, this.#filled));
    this.#written += this.#filled;
    this.#filled = 0;
    // With no core to overlap on, one block stays in the cache better than two.
    return overlapsTransfers(this.#written) ? this.#takeTurns(writing) : writing;
  }

  /** Waits for the last write that `flush` started. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#writing;
  }

  async #takeTurns(writing: Promise<void>): Promise<void> {
    const previous = this.#writing;
    this.#writing = writing;
    // Its failure is thrown by the next flush, which may come after the caller has awaited something else.
    writing.catch(() => {});
    [this.#block, this.#spare] = [this.#spare, this.#block];
    try {
      await previous;
    } catch (error) {
      // Were disposal to throw too, a SuppressedError would hide the cause.
      this.#writing = writing.catch(() => {});
      throw error;
    }
  }
}
