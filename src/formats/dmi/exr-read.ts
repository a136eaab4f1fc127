import { AssetError } from '../../core/errors.ts';
import type { Arena } from '../../kernels/arena.ts';
import { inflateExactly } from '../../kernels/inflate.ts';
import { type MeshCodecKernels, openMeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import { ByteReader } from '../byte-reader.ts';
import { isExr } from './signature.ts';

const SUBJECT = 'The EXR file';
const MAX_PIXELS = 4096 * 4096;
const TILED_DEEP_OR_MULTIPART = 0x200 | 0x800 | 0x1000;
const COMPRESSIONS = ['none', 'RLE', 'ZIPS', 'ZIP', 'PIZ', 'PXR24', 'B44', 'B44A', 'DWAA', 'DWAB'];
const BLOCK_ROWS: Record<string, number | undefined> = { none: 1, ZIPS: 1, ZIP: 16 };

/** A scanline EXR of RGBA floats, with its pixels still compressed. */
export interface Exr {
  width: number;
  height: number;
  comments?: string;
  /** From the bottom of the picture up. */
  blocks: { rows: number; data: Buffer }[];
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-exr', `${SUBJECT} is damaged: ${cause}. Download or export it again.`);

const unsupported = (cause: string): AssetError =>
  new AssetError(
    'unsupported-exr',
    `${SUBJECT} ${cause}. A mesh needs RGBA, 32-bit floats, scanlines and ZIP, ZIPS or no compression: export it so.`,
  );

function checkChannels(list: ByteReader): void {
  let names = '';
  for (let name = list.terminatedText(); name !== ''; name = list.terminatedText()) {
    const [type, , everyColumn, everyRow] = [list.int32(), list.int32(), list.int32(), list.int32()];
    if (type !== 2) throw unsupported(`holds ${type === 1 ? 'half floats' : 'integers'}`);
    if (everyColumn !== 1 || everyRow !== 1) throw unsupported('has a subsampled channel');
    names += name;
  }
  if (names !== 'ABGR') throw unsupported('has other channels than R, G, B and A');
}

export function parseExr(bytes: Uint8Array): Exr {
  const reader = new ByteReader(bytes, SUBJECT);
  if (!isExr(reader.take(4))) throw new AssetError('not-exr', 'The data is not an EXR image. Check the file.');
  if (reader.int32() & TILED_DEEP_OR_MULTIPART) throw unsupported('is tiled, deep or in several parts');
  const attributes = new Map<string, ByteReader>();
  for (let name = reader.terminatedText(); name !== ''; name = reader.terminatedText()) {
    reader.terminatedText();
    attributes.set(name, reader.section(reader.int32()));
  }
  const [channels, compression, window] = ['channels', 'compression', 'dataWindow'].map((name) => {
    const value = attributes.get(name);
    if (!value) throw damaged(`its header lacks "${name}"`);
    return value;
  });
  checkChannels(channels);
  const method = COMPRESSIONS[compression.uint8()] ?? 'an unknown';
  const blockRows = BLOCK_ROWS[method];
  if (!blockRows) throw unsupported(`uses ${method} compression`);
  const [left, top, right, bottom] = [window.int32(), window.int32(), window.int32(), window.int32()];
  const [width, height] = [right - left + 1, bottom - top + 1];
  if (width < 1 || height < 1) throw damaged('its picture is empty');
  if (width * height > MAX_PIXELS) {
    throw new AssetError('too-large', `${SUBJECT} has ${width} x ${height} pixels, over 4096 x 4096. Split the mesh.`);
  }

  const offsets = reader.section(Math.ceil(height / blockRows) * 8);
  const blocks: Exr['blocks'] = [];
  for (let row = 0; row < height; row += blockRows) {
    reader.position = 0;
    reader.skip(offsets.int64());
    if (reader.int32() !== top + row) throw damaged('its table of blocks is wrong');
    blocks.push({ rows: Math.min(blockRows, height - row), data: reader.take(reader.int32()) });
  }
  return {
    width,
    height,
    comments: attributes.get('comments')?.bytes.toString('latin1', 0, 256),
    blocks: blocks.reverse(),
  };
}

export function inflateBlock(data: Uint8Array, length: number): Uint8Array {
  const inflated = inflateExactly(data, length);
  if (!inflated) throw damaged('a block of pixels does not decompress');
  return inflated;
}

/** Reads pixels in Unity's order, from the bottom row up. It decodes a block at a time, which stays in the cache. */
export class PixelReader implements Disposable {
  readonly #arena: Arena<MeshCodecKernels>;
  readonly #block: Float32Array;
  #unread: Float32Array = new Float32Array();
  #blocksDone = 0;

  constructor(private readonly exr: Exr) {
    const blockFloats = exr.blocks[exr.blocks.length - 1].rows * exr.width * 4;
    this.#arena = openMeshCodecKernels(blockFloats * 4 * 3);
    this.#block = this.#arena.allocate(Float32Array, blockFloats);
  }

  /** The first `width` channels of the next pixels, which the caller knows to be there. */
  vectors(count: number, width: number): Float32Array {
    return this.#read(count, width, (address, pixels) => this.#arena.kernels.unpackVectors(address, pixels, width));
  }

  /** The next pixels as indices, four to a pixel. */
  indices(count: number): Uint32Array {
    const unpack = (address: number, pixels: number): void => this.#arena.kernels.unpackIndices(address, pixels * 4);
    return new Uint32Array(this.#read(Math.ceil(count / 4), 4, unpack).buffer, 0, count);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  #read(count: number, width: number, unpack: (address: number, pixels: number) => void): Float32Array {
    const result = new Float32Array(Buffer.allocUnsafeSlow(count * width * 4).buffer);
    for (let done = 0; done < count; ) {
      if (this.#unread.length === 0) this.#decodeBlock();
      const pixels = Math.min(count - done, this.#unread.length / 4);
      unpack(this.#unread.byteOffset, pixels);
      result.set(this.#unread.subarray(0, pixels * width), done * width);
      this.#unread = this.#unread.subarray(pixels * 4);
      done += pixels;
    }
    return result;
  }

  #decodeBlock(): void {
    const arena = this.#arena;
    const { rows, data } = this.exr.blocks[this.#blocksDone++];
    const length = rows * this.exr.width * 16;
    const plain = data.length === length;
    using _scope = arena.scope();
    const stored = arena.adopt(plain ? data : inflateBlock(data, length));
    const scanlines = plain ? stored : arena.allocate(Uint8Array, length);
    if (!plain) arena.kernels.unpredict(stored.byteOffset, scanlines.byteOffset, length);
    arena.kernels.mergeChannels(scanlines.byteOffset, this.#block.byteOffset, this.exr.width, rows);
    this.#unread = this.#block.subarray(0, length / 4);
  }
}
