import { changeSplats } from '../capture/changes.ts';
import type { OutputFile } from '../core/context.ts';
import { plainRowsOf } from '../data/splat/plain-rows.ts';
import { memorySource } from '../data/splat/source.ts';
import { inputsInside } from '../files/inputs-inside.ts';
import { readSplats } from '../files/read-splats.ts';
import { writeDotSplat } from '../formats/dot-splat/codec.ts';
import { encodeCompressedPly } from '../formats/ply/write-compressed.ts';
import { writePly } from '../formats/ply/write-splats.ts';
import { encodeSog } from '../formats/sog/encode.ts';
import { encodeSpz } from '../formats/spz/encode.ts';
import { inMemory } from './in-memory.ts';

/**
 * Splats with the values and axes of a 3DGS PLY. A row is x, y, z, `scale_0..2`, `rot_0..3`, `f_dc_0..2`,
 * `opacity` and then `f_rest`: 14, 23, 38 or 59 floats.
 */
export interface Splats {
  rows: Float32Array;
  shDegree: number;
  /** It was trained with antialiasing. */
  antialiased?: boolean;
}

/** Reads a capture of any format that is a single file, or the first in a zip. Splats with values that are not finite are left out. */
export function decodeSplats(bytes: Uint8Array): Promise<Splats> {
  return inMemory(bytes, async (context, path) => {
    const source = changeSplats(await readSplats(inputsInside(path, 'splats', context)?.[0] ?? path, context), {});
    return {
      rows: await plainRowsOf(source, 0, context),
      shDegree: source.shDegree,
      ...(source.antialiased && { antialiased: true }),
    };
  });
}

/** Formats that are made whole in memory. */
const ENCODERS = {
  spz: encodeSpz,
  'spz-4': (source, minOpacity, context) => encodeSpz(source, minOpacity, context, 4),
  sog: encodeSog,
  'compressed-ply': encodeCompressedPly,
} satisfies Record<string, typeof encodeSog>;

/** The file that the `ply`, `spz`, `sog` or `splat` output would write. */
export function encodeSplats(
  { rows, shDegree, antialiased }: Splats,
  format: 'ply' | 'compressed-ply' | 'spz' | 'spz-4' | 'sog' | 'splat',
): Promise<Buffer> {
  return inMemory(new Uint8Array(), async (context) => {
    const source = { ...memorySource(rows, shDegree), antialiased };
    if (format !== 'ply' && format !== 'splat')
      return Buffer.concat((await ENCODERS[format](source, 0, context)).pieces);
    let pieces: Buffer[] = [];
    function start(): OutputFile {
      pieces = [];
      return { write: async (data) => void pieces.push(Buffer.from(data)) };
    }
    await (format === 'ply' ? writePly(source, 0, start, context) : writeDotSplat(source, 0, start(), context));
    return Buffer.concat(pieces);
  });
}
