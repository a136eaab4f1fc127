import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { pack } from 'tar-stream';
import type { OutputFile } from '../../core/context.ts';
import { assetBytes, type UnityAsset, writeAsset } from './asset.ts';
import { encodeMeta } from './meta.ts';

/** Unity names the archive inside the gzip, and some versions are said to find no assets under another name. */
const GZIP_HEADER = Buffer.from('\x1f\x8b\x08\x08\0\0\0\0\x04\0archtemp.tar\0', 'latin1');
const BLOCK_BYTES = 2 ** 20;
const BLOCKS_IN_FLIGHT = 4;
/** A fixed time keeps the bytes the same from run to run. */
const ENTRY = { mode: 0o777, mtime: new Date('2020-01-01T00:00:00Z') };
/** Unity reads a path up to its first line break, and Windows allows none of the rest in a name. */
const UNFIT_IN_PATH = /[\p{Cc}\u2028\u2029<>:"\\|?*]/gu;

/** A failed write tears the tar stream down. `add` or `finish` then throws the write's own error. */
const thrownLater = (): void => {};

const deflate = promisify(deflateRaw);

/** One gzip member whose blocks are deflated side by side, as pigz does. Node's own gzip cannot write a name. */
async function writeGzip(file: OutputFile, source: AsyncIterable<Uint8Array>, strategy: number): Promise<void> {
  const deflating: Promise<Buffer>[] = [];
  let block = Buffer.allocUnsafe(BLOCK_BYTES);
  let filled = 0;
  let checksum = 0;
  let size = 0;

  function startBlock(finishFlush: number): void {
    const bytes = block.subarray(0, filled);
    deflating.push(deflate(bytes, { level: 1, strategy, finishFlush, chunkSize: BLOCK_BYTES }));
    checksum = crc32(bytes, checksum);
    size += filled;
    block = Buffer.allocUnsafe(BLOCK_BYTES);
    filled = 0;
  }

  await file.write(GZIP_HEADER);
  for await (const piece of source) {
    for (let done = 0; done < piece.length; ) {
      // A full block waits for more data, so that the last one is never empty.
      if (filled === BLOCK_BYTES) startBlock(constants.Z_SYNC_FLUSH);
      const length = Math.min(BLOCK_BYTES - filled, piece.length - done);
      block.set(piece.subarray(done, done + length), filled);
      filled += length;
      done += length;
    }
    for (const oldest of deflating.splice(0, deflating.length - BLOCKS_IN_FLIGHT)) await file.write(await oldest);
  }
  startBlock(constants.Z_FINISH);
  for (const remaining of deflating) await file.write(await remaining);
  await file.write(new Uint8Array(Uint32Array.of(checksum, size).buffer));
}

/** Writes a `.unitypackage`. Assets are stored in the order of the calls to `add`, awaited or not. */
export class PackageWriter {
  readonly #tar = pack();
  readonly #compressing: Promise<void>;
  #queue: Promise<void> = Promise.resolve();

  /** Data that `isNoisy`, as splats are, has no repeats to look for: not looking is twice as fast, and smaller. */
  constructor(file: OutputFile, isNoisy = false) {
    const strategy = isNoisy ? constants.Z_RLE : constants.Z_DEFAULT_STRATEGY;
    this.#compressing = writeGzip(file, this.#tar as AsyncIterable<Uint8Array>, strategy);
    this.#compressing.catch(thrownLater);
  }

  /** `path` is where it goes in a project, such as `Assets/garden.prefab`. */
  add(path: string, guid: string, asset: UnityAsset, meta = encodeMeta(asset.type, guid)): Promise<void> {
    this.#queue = this.#queue.then(() => this.#store(path.replace(UNFIT_IN_PATH, '_'), guid, asset, meta));
    return this.#queue;
  }

  async finish(): Promise<void> {
    await this.#queue;
    this.#tar.finalize();
    await this.#compressing;
  }

  async #store(path: string, guid: string, asset: UnityAsset, meta: string): Promise<void> {
    this.#tar.entry({ ...ENTRY, name: `${guid}/`, type: 'directory' }).on('error', thrownLater);
    await this.#storeFile(`${guid}/asset`, asset);
    await this.#storeFile(`${guid}/asset.meta`, { type: 'text', parts: [meta] });
    await this.#storeFile(`${guid}/pathname`, { type: 'text', parts: [path] });
  }

  async #storeFile(name: string, asset: UnityAsset): Promise<void> {
    const entry = this.#tar.entry({ ...ENTRY, name, size: assetBytes(asset) }).on('error', thrownLater);
    const write = async (data: Uint8Array | string): Promise<void> => {
      // The stream keeps what it is given, while the hex buffers are reused.
      if (entry.write(Buffer.from(data))) return;
      await Promise.race([new Promise((resolve) => entry.once('drain', () => resolve(null))), this.#compressing]);
    };
    await writeAsset({ write }, asset);
    entry.end(undefined);
  }
}
