import { closeSync, constants, fstatSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { overlapsTransfers } from '../../core/overlap.ts';
import { createHasher, digestOf } from '../store/hash.ts';
import { settledStampOf, sizeAndTimeOf } from '../store/stamps.ts';
import type { FileVersion } from './task.ts';

const readAsync = promisify(read);
/** Node moves at most 2 GiB in one call. */
const MAX_CALL_BYTES = 2 ** 30;
const HASH_CHUNK_BYTES = 2 ** 19;

/** An open input that hashes its bytes as they are read, while they are still in the processor's cache. */
export class HashedFile implements InputFile {
  readonly size: number;
  /** Its `hash` is filled in by `finish`. */
  readonly version: FileVersion;
  readonly #descriptor: number;
  readonly #sizeAndTime: string | null;
  readonly #hasher = createHasher();
  #hashedBytes = 0;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(
    readonly path: string,
    private readonly shownAs: string,
  ) {
    // Without this flag, opening a named pipe would wait for ever.
    this.#descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(this.#descriptor);
    if (!stats.isFile()) {
      closeSync(this.#descriptor);
      const what = stats.isDirectory() ? 'a folder' : 'a pipe or a device';
      throw new AssetError('not-a-file', `${shownAs} is ${what}. Name a file.`);
    }
    this.size = stats.size;
    this.#sizeAndTime = sizeAndTimeOf(stats);
    this.version = { path: shownAs, bytes: stats.size, hash: '', stamp: settledStampOf(stats) };
  }

  readSync(into: Uint8Array, position: number): void {
    for (let done = 0; done < into.length; ) {
      const length = Math.min(into.length - done, MAX_CALL_BYTES);
      done += this.#progress(readSync(this.#descriptor, into, done, length, position + done));
    }
    this.#hash(into, position);
  }

  async read(into: Uint8Array, position: number): Promise<void> {
    if (!overlapsTransfers(this.size)) return this.readSync(into, position);
    const fill = async (earlier: Promise<unknown>): Promise<void> => {
      try {
        for (let done = 0; done < into.length; ) {
          const length = Math.min(into.length - done, MAX_CALL_BYTES);
          done += this.#progress((await readAsync(this.#descriptor, into, done, length, position + done)).bytesRead);
        }
      } finally {
        await earlier;
      }
      this.#hash(into, position);
    };
    const reading = fill(this.#reading);
    this.#reading = reading.catch(() => {});
    return reading;
  }

  /** Hashes what the reads left out, and makes sure that they all saw one version of the file. */
  finish(): void {
    if (this.version.hash) return;
    const chunk = Buffer.allocUnsafeSlow(Math.min(this.size - this.#hashedBytes, HASH_CHUNK_BYTES));
    while (this.#hashedBytes < this.size) {
      this.readSync(chunk.subarray(0, this.size - this.#hashedBytes), this.#hashedBytes);
    }
    if (sizeAndTimeOf(fstatSync(this.#descriptor)) !== this.#sizeAndTime) {
      throw new AssetError('input-changed', `${this.shownAs} changed while it was read. Run again.`);
    }
    this.version.hash = digestOf(this.#hasher);
  }

  /** Resolves once no read can write into a caller's buffer any more. */
  settled(): Promise<unknown> {
    return this.#reading;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #progress(bytesRead: number): number {
    if (bytesRead > 0) return bytesRead;
    throw new AssetError('truncated', `${this.shownAs} ends too early. Copy or export it again.`);
  }

  #hash(bytes: Uint8Array, position: number): void {
    const skip = this.#hashedBytes - position;
    if (skip < 0 || skip >= bytes.length || this.version.hash) return;
    this.#hasher.update(bytes.subarray(skip));
    this.#hashedBytes = position + bytes.length;
  }
}
