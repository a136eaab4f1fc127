import { closeSync, openSync, write, writeSync } from 'node:fs';
import { promisify } from 'node:util';
import type { OutputFile } from '../../core/context.ts';
import { overlapsTransfers } from '../../core/overlap.ts';
import { createHasher, digestOf } from '../store/hash.ts';
import { writeError, writingIn } from './diagnose.ts';

const writeAsync = promisify(write);
/** Below this, handing a write to another thread costs more than it saves. */
const ASYNC_FROM_BYTES = 2 ** 17;
const MAX_CALL_BYTES = 2 ** 30;

/** An output under its temporary name, hashed as it is written. */
export class StagedFile implements OutputFile {
  bytes = 0;
  readonly #descriptor: number;
  readonly #hasher = createHasher();
  readonly #writing = new Set<Promise<unknown>>();
  #failure: unknown;
  #hash: string | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    readonly path: string,
    /** The folder that messages blame. */
    private readonly shownIn: string,
  ) {
    this.#descriptor = writingIn(shownIn, () => openSync(path, 'w'));
  }

  write(data: Uint8Array | string): Promise<void> {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    const position = this.bytes;
    this.bytes += bytes.length;
    const writing = this.#writeAt(bytes, position);
    if (!this.#closing) this.#hasher.update(bytes);
    // A write that its caller did not await still fails the file, in `finish`.
    const watched: Promise<unknown> = writing
      .catch((error) => {
        this.#failure ??= error;
      })
      .then(() => this.#writing.delete(watched));
    this.#writing.add(watched);
    return writing;
  }

  /** Closes the file, and gives its hash if every write succeeded. */
  async finish(): Promise<string> {
    await this.close();
    if (this.#failure) throw this.#failure;
    this.#hash ??= digestOf(this.#hasher);
    return this.#hash;
  }

  close(): Promise<void> {
    this.#closing ??= Promise.all(this.#writing)
      .then(() => closeSync(this.#descriptor))
      .catch((error) => {
        // Network disks report a failed write only now.
        this.#failure ??= writeError(error, this.shownIn);
      });
    return this.#closing;
  }

  async #writeAt(bytes: Uint8Array, position: number): Promise<void> {
    if (this.#closing) throw new Error(`${this.path} was written to after its output ended.`);
    try {
      for (let done = 0; done < bytes.length; ) {
        const length = Math.min(bytes.length - done, MAX_CALL_BYTES);
        done +=
          length < ASYNC_FROM_BYTES || !overlapsTransfers(this.bytes)
            ? writeSync(this.#descriptor, bytes, done, length, position + done)
            : (await writeAsync(this.#descriptor, bytes, done, length, position + done)).bytesWritten;
      }
    } catch (error) {
      throw writeError(error, this.shownIn);
    }
  }
}
