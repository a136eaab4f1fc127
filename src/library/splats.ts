import { changeSplats } from '../capture/changes.ts';
import type { InputFile, OutputFile, ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { plainRowsOf } from '../data/splat/plain-rows.ts';
import { memorySource } from '../data/splat/source.ts';
import { readSplats } from '../files/read-splats.ts';
import { writeDotSplat } from '../formats/dot-splat/codec.ts';
import { writePly } from '../formats/ply/write-splats.ts';
import { cutShort } from '../formats/splat-rows/blocks.ts';
import { encodeSpz } from '../formats/spz/encode.ts';

/**
 * Splats with the values and axes of a 3DGS PLY. A row is x, y, z, `scale_0..2`, `rot_0..3`, `f_dc_0..2`,
 * `opacity` and then `f_rest`: 14, 23, 38 or 59 floats.
 */
export interface Splats {
  rows: Float32Array;
  shDegree: number;
}

const ONLY_FILE = 'capture';

/** A context in which there is one file, and no disk. */
function contextOver(bytes: Buffer): ReadContext {
  function read(path: string): Buffer {
    if (path === ONLY_FILE) return bytes;
    throw new AssetError('missing-file', `It needs ${path} too. Convert it from its folder instead.`);
  }
  function readSync(into: Uint8Array, position: number): void {
    if (into.length > 0 && position + into.length > bytes.length) throw cutShort('it ends too early');
    into.set(bytes.subarray(position, position + into.length));
  }
  const file: InputFile = {
    path: ONLY_FILE,
    size: bytes.length,
    readSync,
    read: async (...range) => readSync(...range),
  };
  const context: ReadContext = {
    read,
    open: () => file,
    typeOf: (path) => (path === ONLY_FILE ? 'file' : null),
    findFiles: () => [],
    findGuid: () => null,
    resolve: (path) => path,
    display: (path) => path,
    warn: () => {},
    stage: (_name, work) => work(),
    once: async (_key, load) => load(context),
    oncePerRun: async (_key, load) => load(context),
    keep: (resource) => resource,
  };
  return context;
}

/** Reads a capture of any format that is a single file. Splats with values that are not finite are left out. */
export async function decodeSplats(bytes: Uint8Array): Promise<Splats> {
  const context = contextOver(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const source = changeSplats(await readSplats(ONLY_FILE, context), {});
  return { rows: await plainRowsOf(source, 0, context), shDegree: source.shDegree };
}

/** The file that the `ply`, `spz` or `splat` output would write. */
export async function encodeSplats({ rows, shDegree }: Splats, format: 'ply' | 'spz' | 'splat'): Promise<Buffer> {
  const source = memorySource(rows, shDegree);
  const context = contextOver(Buffer.alloc(0));
  if (format === 'spz') return Buffer.concat((await encodeSpz(source, 0, context)).pieces);
  let pieces: Buffer[] = [];
  function start(): OutputFile {
    pieces = [];
    return { write: async (data) => void pieces.push(Buffer.from(data)) };
  }
  await (format === 'ply' ? writePly(source, 0, start, context) : writeDotSplat(source, 0, start(), context));
  return Buffer.concat(pieces);
}
