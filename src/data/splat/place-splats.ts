import type { Placement } from './placement.ts';
import { rewriteSplats } from './rewrite.ts';
import { plainLayout, type SplatSource } from './source.ts';

/** The source's splats moved, turned and scaled, harmonics included, in the plain layout. */
export function placeSplats(source: SplatSource, placement: Placement): SplatSource {
  const layout = plainLayout(source.shDegree);
  return rewriteSplats(source, layout, async ({ arena, rows, capacity, columns }) => {
    // Most captures stay where they are, and need not wait for gl-matrix to load.
    const { placementRecord } = await import('./placement-record.ts');
    const record = arena.adopt(placementRecord(placement)).byteOffset;
    const placed = arena.allocate(Float32Array, capacity * layout.stride + 4);
    return (count) => {
      arena.kernels.placeRows(rows.byteOffset, count, columns, record, placed.byteOffset);
      return placed.subarray(0, count * layout.stride);
    };
  });
}
