import { cached } from '../core/cached.ts';
import type { ReadContext } from '../core/context.ts';
import type { Bounds, Vec3 } from '../core/geometry.ts';
import { rewriteSplats } from '../data/splat/rewrite.ts';
import { columnsOf, leastLogit, scanBytes, scanSplats } from '../data/splat/scan.ts';
import { type SplatSource, withoutHarmonics } from '../data/splat/source.ts';
import { openCaptureKernels } from '../kernels/capture.ts';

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

/** For each sound splat that is opaque enough, 1 if it is among the `most` that matter most. */
async function markBest(
  source: SplatSource,
  most: number,
  minOpacity: number,
  context: ReadContext,
): Promise<Uint32Array> {
  using arena = openCaptureKernels(scanBytes(source) + 4 * source.count + 2048);
  const ranks = arena.allocate(Uint32Array, source.count);
  const columns = columnsOf(source.layout, arena).byteOffset;
  let ranked = 0;
  await scanSplats(source, minOpacity, arena, context, (addresses) => {
    arena.kernels.rankRows(addresses.byteOffset, addresses.length, columns, ranks.byteOffset + 4 * ranked);
    ranked += addresses.length;
  });
  arena.kernels.markHighest(ranks.byteOffset, ranked, most, arena.allocate(Uint32Array, 256).byteOffset);
  return ranks.slice(0, ranked);
}

/**
 * Thins the splats that a pass keeps to `most`, in their order. Faint and broken ones take none of those
 * places: they are passed on, for the pass to drop and count.
 */
export function limitSplats(source: SplatSource, most: number): SplatSource {
  const { stride } = source.layout;
  const marksByOpacity = new Map<number, Promise<Uint32Array>>();
  const limited = rewriteSplats(
    source,
    source.layout,
    async ({ arena, rows, capacity, columns }, context, minOpacity) => {
      const allMarks = await cached(marksByOpacity, minOpacity, () =>
        markBest(withoutHarmonics(source), most, minOpacity, context),
      );
      const marks = arena.allocate(Uint32Array, capacity);
      const addresses = arena.allocate(Uint32Array, capacity + 4).byteOffset;
      const unusedSurvey = arena.allocate(Float32Array, 9).byteOffset;
      const minLogit = leastLogit(minOpacity);
      let next = 0;
      return (count) => {
        const listed = arena.kernels.selectRows(rows.byteOffset, count, columns, minLogit, addresses, unusedSurvey);
        marks.set(allMarks.subarray(next, next + listed));
        next += listed;
        const left = arena.kernels.dropUnmarked(
          rows.byteOffset,
          count,
          4 * stride,
          addresses,
          listed,
          marks.byteOffset,
        );
        return rows.subarray(0, left * stride);
      };
    },
  );
  return { ...limited, unthinned: source };
}
