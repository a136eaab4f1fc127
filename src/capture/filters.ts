import type { Bounds, Vec3 } from '../core/geometry.ts';
import { rewriteSplats } from '../data/splat/rewrite.ts';
import type { SplatSource } from '../data/splat/source.ts';

export interface Region extends Bounds {
  center: Vec3;
  radius: number;
}

/** The splats whose centre lies in both the region's box and its sphere. */
export function cropSplats(source: SplatSource, { min, max, center, radius }: Region): SplatSource {
  return rewriteSplats(source, source.layout, ({ arena, rows, columns }) => {
    const region = arena.adopt(Float32Array.of(...min, 0, ...max, 0, ...center, 0)).byteOffset;
    return (count) =>
      rows.subarray(0, arena.kernels.cropRows(rows.byteOffset, count, columns, region, radius) * source.layout.stride);
  });
}

/** The splats whose mark is not 0, of one for each sound splat. Broken ones are passed on, for the pass to count. */
export function markedSplats(source: SplatSource, allMarks: Uint8Array): SplatSource {
  const { stride } = source.layout;
  const marked = rewriteSplats(source, source.layout, ({ arena, rows, capacity, columns }) => {
    const marks = arena.allocate(Uint32Array, capacity);
    const addresses = arena.allocate(Uint32Array, capacity + 4).byteOffset;
    const unusedSurvey = arena.allocate(Float32Array, 9).byteOffset;
    let next = 0;
    return (count) => {
      const listed = arena.kernels.selectRows(rows.byteOffset, count, columns, -Infinity, addresses, unusedSurvey);
      marks.set(allMarks.subarray(next, next + listed));
      next += listed;
      const left = arena.kernels.dropUnmarked(rows.byteOffset, count, 4 * stride, addresses, listed, marks.byteOffset);
      return rows.subarray(0, left * stride);
    };
  });
  // Marks go by a splat's place in the file, so a pass can skip none.
  return { ...marked, open: async (context) => ({ read: (await marked.open(context, 0)).read }) };
}
