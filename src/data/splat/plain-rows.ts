import type { ReadContext } from '../../core/context.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { scanBytes, scanSplats } from './scan.ts';
import { plainLayout, type SplatSource } from './source.ts';

/** In place of a column, for one that is to hold 0. */
export const ZEROS = -1;

/** Gives a function that writes these columns of each listed row at `target`, and may write 12 bytes more. */
export function columnPicker(arena: CaptureArena, columns: number[]): (addresses: Uint32Array, target: number) => void {
  // A move carries up to four columns that are neighbours on both sides.
  const moves: number[] = [];
  let start = 0;
  for (const [target, column] of columns.entries()) {
    const follows = columns[start] === ZEROS ? column === ZEROS : column === columns[start] + target - start;
    if (target > 0 && follows && target - start < 4) continue;
    start = target;
    moves.push(4 * column, 4 * target);
  }
  const address = arena.adopt(Int32Array.from(moves)).byteOffset;
  return ({ byteOffset, length }, target) =>
    arena.kernels.rearrangeRows(byteOffset, length, address, moves.length / 2, target, 4 * columns.length);
}

/** The room that `plainRowsIn` takes. */
export const plainRowBytes = (source: SplatSource, harmonics = source.layout.harmonics): number =>
  scanBytes(source) + 4 * source.count * (plainLayout(0).stride + harmonics.length) + 1024;

/** All of a source's sound splats that are opaque enough, in the plain layout. */
export async function plainRowsIn(
  arena: CaptureArena,
  source: SplatSource,
  minOpacity: number,
  context: ReadContext,
  harmonics = source.layout.harmonics,
): Promise<Float32Array> {
  const { position, scale, rotation, color, opacity } = source.layout;
  const columns = [...position, ...scale, ...rotation, ...color, opacity, ...harmonics];
  const pick = columnPicker(arena, columns);
  const rows = arena.allocate(Float32Array, source.count * columns.length + 4);
  let length = 0;
  await scanSplats(source, minOpacity, arena, context, (addresses) => {
    pick(addresses, rows.byteOffset + 4 * length);
    length += addresses.length * columns.length;
  });
  return rows.subarray(0, length);
}

/** The same in an array of their own. */
export async function plainRowsOf(
  source: SplatSource,
  minOpacity: number,
  context: ReadContext,
  harmonics = source.layout.harmonics,
): Promise<Float32Array> {
  using arena = openCaptureKernels(plainRowBytes(source, harmonics));
  return (await plainRowsIn(arena, source, minOpacity, context, harmonics)).slice();
}
