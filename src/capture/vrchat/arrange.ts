import type { SplatTable } from '../../data/splat/table.ts';
import { openVrchatKernels } from '../../kernels/vrchat.ts';

const SLICE = 2 ** 11;

/** As `pickRows`, for numbers that name every row once. A store need not wait for memory, so it is thrice as fast. */
export function arrangeRows(table: SplatTable, numbers: Uint32Array): SplatTable {
  const { rows, stride, count } = table;
  // The new table keeps this arena.
  const arena = openVrchatKernels(rows.byteLength + 4 * (count + SLICE * stride));
  const [target, slice] = [rows.length, SLICE * stride].map((length) => arena.allocate(Float32Array, length));
  const places = arena.allocate(Uint32Array, count);
  for (let place = 0; place < count; place++) places[numbers[place]] = place;
  for (let first = 0; first < count; first += SLICE) {
    const length = Math.min(SLICE, count - first);
    slice.set(rows.subarray(first * stride, (first + length) * stride));
    arena.kernels.scatterRows(slice.byteOffset, length, 4 * stride, places.byteOffset + 4 * first, target.byteOffset);
  }
  return { ...table, rows: target };
}
