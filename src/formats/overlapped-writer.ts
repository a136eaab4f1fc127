import type { OutputFile } from '../core/context.ts';
import { overlapsTransfers } from '../core/overlap.ts';
import type { Arena } from '../kernels/arena.ts';

/** Two buffers in an arena, so that a kernel fills one while the other is being written. */
export class OverlappedWriter implements AsyncDisposable {
  /** The one to fill next. */
  buffer: Uint8Array;
  #spare: Uint8Array;
  #writing = Promise.resolve();

  constructor(
    private readonly file: OutputFile,
    arena: Arena<unknown>,
    bufferBytes: number,
  ) {
    this.buffer = arena.allocate(Uint8Array, bufferBytes);
    this.#spare = arena.allocate(Uint8Array, bufferBytes);
  }

  /** Starts to write the first `length` bytes of `buffer`, and resolves once `buffer` is the free one. */
  async flush(length: number): Promise<void> {
    // With no core to overlap on, one buffer stays in the cache better than two.
    if (!overlapsTransfers()) return this.file.write(this.buffer.subarray(0, length));
    const previous = this.#writing;
    this.#writing = this.file.write(this.buffer.subarray(0, length));
    // Its failure is thrown by the next flush, which may come after the caller has awaited something else.
    this.#writing.catch(() => {});
    [this.buffer, this.#spare] = [this.#spare, this.buffer];
    try {
      await previous;
    } catch (error) {
      // Were disposal to throw too, a SuppressedError would hide the cause.
      this.#writing = this.#writing.catch(() => {});
      throw error;
    }
  }

  /** Waits for the last write. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#writing;
  }
}
