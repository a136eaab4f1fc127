import { AssetError } from '../../core/errors.ts';

const MOST_ENTRIES = 500_000;
const MOST_UNPACKED_BYTES = 32e9;
const PAGES_KEPT = 32;
const SMALL_FILE_BYTES = 2 ** 18;
const SMALL_FILES_KEPT_BYTES = 2 ** 25;

/** The limits and the memory that an archive shares with all the archives inside it. */
export class Allowance {
  #entries = 0;
  #unpackedBytes = 0;
  #keptBytes = 0;
  /** The least recently used goes first. */
  readonly #pages = new Map<object, Uint8Array>();

  /** Counts files or folders, and the bytes that they unpack to. */
  count(entries: number, bytes: number): void {
    this.#entries += entries;
    this.#unpackedBytes += bytes;
    if (this.#entries > MOST_ENTRIES) {
      throw new AssetError('too-large', 'The archive holds over 500,000 files. Unpack it, and name the input inside.');
    }
    if (this.#unpackedBytes > MOST_UNPACKED_BYTES) {
      throw new AssetError('too-large', 'The archive unpacks to over 32 GB. Unpack it, and name the input inside.');
    }
  }

  /** Whether a file that is passing by is worth keeping, since fetching it later costs a whole page. */
  keeps(bytes: number): boolean {
    if (bytes > SMALL_FILE_BYTES || this.#keptBytes + bytes > SMALL_FILES_KEPT_BYTES) return false;
    this.#keptBytes += bytes;
    return true;
  }

  page(key: object): Uint8Array | undefined {
    const page = this.#pages.get(key);
    if (page && this.#pages.delete(key)) this.#pages.set(key, page);
    return page;
  }

  /** Keeps a copy of some inflated bytes, in the memory of the oldest page once there are enough. */
  keepPage(key: object, bytes: Uint8Array): Uint8Array {
    let memory: ArrayBufferLike | undefined;
    if (this.#pages.size >= PAGES_KEPT) {
      const [[oldest, { buffer }]] = this.#pages;
      this.#pages.delete(oldest);
      if (buffer.byteLength >= bytes.length) memory = buffer;
    }
    memory ??= Buffer.allocUnsafeSlow(Math.ceil(bytes.length / 4096) * 4096).buffer;
    const page = new Uint8Array(memory, 0, bytes.length);
    page.set(bytes);
    this.#pages.set(key, page);
    return page;
  }
}
