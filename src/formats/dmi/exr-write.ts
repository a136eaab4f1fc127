import { promisify } from 'node:util';
import { deflate, type ZlibOptions } from 'node:zlib';
import type { Arena } from '../../kernels/arena.ts';
import type { MeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import { ByteWriter } from '../byte-writer.ts';
import { EXR_MAGIC } from './signature.ts';

export const BLOCK_ROWS = 16;
const FLOAT_CHANNEL = 2;
const ZIP = 3;

const deflateAsync = promisify(deflate);

/** Runs on the thread pool, with room for the whole result so that it takes one trip. */
export function deflateBlock(block: Uint8Array): Promise<Buffer> {
  const options: ZlibOptions = { level: 4, chunkSize: block.length + 1024 };
  return deflateAsync(block, options);
}

function writeHeader(side: number, comments: string | undefined): ByteWriter {
  const header = new ByteWriter().uint8(...EXR_MAGIC).int32(2);
  const attribute = (name: string, type: string, value: ByteWriter): void => {
    header.text(`${name}\0${type}\0`).int32(value.length).append(value);
  };
  const channels = new ByteWriter();
  for (const name of 'ABGR') channels.text(`${name}\0`).int32(FLOAT_CHANNEL, 0, 1, 1);
  const window = new ByteWriter().int32(0, 0, side - 1, side - 1);
  attribute('channels', 'chlist', channels.uint8(0));
  if (comments) attribute('comments', 'string', new ByteWriter().text(comments));
  attribute('compression', 'compression', new ByteWriter().uint8(ZIP));
  attribute('dataWindow', 'box2i', window);
  attribute('displayWindow', 'box2i', window);
  attribute('lineOrder', 'lineOrder', new ByteWriter().uint8(0));
  attribute('pixelAspectRatio', 'float', new ByteWriter().float32(1));
  attribute('screenWindowCenter', 'v2f', new ByteWriter().float32(0, 0));
  attribute('screenWindowWidth', 'float', new ByteWriter().float32(1));
  return header.uint8(0);
}

/**
 * A square ZIP EXR of RGBA floats. `pixels` lie in `arena`, run from the bottom row up and fill whole
 * blocks; the rows above them are zero. The arena needs room for as much again, plus two blocks.
 */
export async function encodeExr(
  arena: Arena<MeshCodecKernels>,
  pixels: Float32Array,
  side: number,
  comments?: string,
): Promise<Uint8Array> {
  const blockBytes = side * BLOCK_ROWS * 16;
  const scanlines = arena.allocate(Uint8Array, blockBytes);
  const compress = async (source?: number): Promise<Uint8Array> => {
    const split = (): Uint8Array => {
      if (source === undefined) return scanlines.fill(0);
      arena.kernels.splitChannels(source, scanlines.byteOffset, side, BLOCK_ROWS);
      return scanlines;
    };
    const predicted = arena.allocate(Uint8Array, blockBytes);
    arena.kernels.predict(split().byteOffset, predicted.byteOffset, blockBytes);
    const deflated = await deflateBlock(predicted);
    // Readers take a block of full size to be stored plainly.
    return deflated.length < blockBytes ? deflated : split().slice();
  };

  let blank: Promise<Uint8Array> | undefined;
  const blocks = await Promise.all(
    Array.from({ length: side / BLOCK_ROWS }, (_, fromBottom) => {
      if (fromBottom * blockBytes < pixels.byteLength) return compress(pixels.byteOffset + fromBottom * blockBytes);
      blank ??= compress();
      return blank;
    }),
  );

  const file = writeHeader(side, comments);
  const body = new ByteWriter();
  const bodyStart = file.length + blocks.length * 8;
  for (const [fromTop, block] of blocks.reverse().entries()) {
    file.int64(bodyStart + body.length);
    body.int32(fromTop * BLOCK_ROWS, block.length).array(block);
  }
  return file.append(body).finish();
}
