import type { Vec3 } from '../../core/geometry.ts';
import { SpatialIndex } from '../../data/splat/spatial-index.ts';
import { CLUMP, type Clumps } from './clumps.ts';

const NEIGHBORS = 12;
/** Splats touch out to this many of their standard deviations. */
export const REACH = 1.5;
/** A clump is solid if it has this opacity, or twice as much with what overlaps it. The rest is haze. */
const SOLID = 0.25;
/** A sky's neighbours lie this nearly across the line of sight, where scattered blobs give 0.5, and cover this share of it. */
const [SKY_SLOPE, SKY_COVER] = [0.28, 0.25];

export interface Islands {
  /** For each clump, the first of the solid clumps that it hangs together with, or -1 for haze. */
  roots: Int32Array;
  /** 1 for a clump that is part of a sheet which faces the middle. */
  isSky: Uint8Array;
  /** Each clump's distance from the middle. */
  ranges: Float32Array;
}

export function findIslands(clumps: Clumps, [x, y, z]: Vec3): Islands {
  const { rows, stride, count, gap } = clumps;
  using index = new SpatialIndex(clumps);
  const wanted = Math.min(NEIGHBORS + 1, count);
  const { numbers, distances } = index.nearest(clumps, wanted);
  const sizeOf = (clump: number): number => rows[clump * stride + CLUMP.size];
  const ranges = new Float32Array(count).map((_, clump) =>
    Math.hypot(rows[clump * stride] - x, rows[clump * stride + 1] - y, rows[clump * stride + 2] - z),
  );

  const roots = new Int32Array(count);
  const isSky = new Uint8Array(count);
  for (let clump = 0; clump < count; clump++) {
    let [depth, area, rise, run] = [0, 0, 0, 0];
    for (let at = clump * wanted; at < (clump + 1) * wanted; at++) {
      const other = numbers[at];
      const opacity = rows[other * stride + CLUMP.opacity];
      depth += opacity * Math.exp(-((distances[at] / sizeOf(other)) ** 2) / 2) || 0;
      area += 2 * opacity * Math.min(sizeOf(other), 2 * sizeOf(clump)) ** 2;
      rise += Math.abs(ranges[other] - ranges[clump]);
      run += distances[at];
    }
    roots[clump] = rows[clump * stride + CLUMP.opacity] >= SOLID || depth >= 2 * SOLID ? clump : -1;
    const radius = distances[(clump + 1) * wanted - 1];
    isSky[clump] = Number(rise < SKY_SLOPE * run && area > SKY_COVER * radius ** 2 && radius < ranges[clump]);
  }

  function rootOf(clump: number): number {
    let root = clump;
    for (; roots[root] !== root; root = roots[root]) roots[root] = roots[roots[root]];
    return root;
  }
  for (let at = 0; at < numbers.length; at++) {
    const [clump, other] = [Math.floor(at / wanted), numbers[at]];
    if (roots[clump] < 0 || roots[other] < 0 || distances[at] > gap + REACH * (sizeOf(clump) + sizeOf(other))) continue;
    const [first, second] = [rootOf(clump), rootOf(other)];
    roots[Math.max(first, second)] = Math.min(first, second);
  }
  return { roots: roots.map((root, clump) => (root < 0 ? root : rootOf(clump))), isSky, ranges };
}
