import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/splats.ts';
import type { SplatJobOptions } from '../../src/options/splats.ts';
import { plainRowsOf } from '../../src/splat/plain-rows.ts';
import { plainLayout, SH_C0 } from '../../src/splat/source.ts';

/** A splat by what is seen of it, so that equal splats are equal however they were stored. */
export interface SeenSplat {
  position: number[];
  sizes: number[];
  /** A unit quaternion, w first. */
  rotation: number[];
  color: number[];
  opacity: number;
  harmonics: number[];
}

export function seenSplats(rows: Float32Array, shDegree: number): SeenSplat[] {
  const { stride } = plainLayout(shDegree);
  return Array.from({ length: rows.length / stride }, (_, index) => {
    const row = [...rows.subarray(index * stride, (index + 1) * stride)];
    return {
      position: row.slice(0, 3),
      sizes: row.slice(3, 6).map(Math.exp),
      rotation: row.slice(6, 10).map((value) => value / Math.hypot(...row.slice(6, 10))),
      color: row.slice(10, 13).map((value) => 0.5 + SH_C0 * value),
      opacity: 1 / (1 + Math.exp(-row[13])),
      harmonics: row.slice(14),
    };
  });
}

/** A file's splats, with a job's options applied. */
export async function loadSplats(path: string, options: SplatJobOptions = {}): Promise<SeenSplat[]> {
  const { value } = await standalone({}, async (context) => {
    const capture = await load(path, options, context);
    return seenSplats(await plainRowsOf(capture, options.minOpacity ?? 0, context), capture.shDegree);
  });
  return value;
}

export type Differences = Record<keyof SeenSplat, number>;

const apart = (first: number[], second: number[]): number =>
  Math.max(0, ...first.map((value, index) => Math.abs(value - second[index])));

/** The worst difference in each respect between splats at the same index. Sizes are relative, and rotations in degrees. */
export function differences(ours: SeenSplat[], theirs: SeenSplat[]): Differences {
  if (ours.length !== theirs.length) throw new Error(`${ours.length} splats are compared with ${theirs.length}.`);
  const worst = (measure: (first: SeenSplat, second: SeenSplat) => number): number =>
    ours.reduce((most, splat, index) => Math.max(most, measure(splat, theirs[index])), 0);
  const logSizes = ({ sizes }: SeenSplat): number[] => sizes.map((size) => Math.log(Math.max(size, 1e-30)));
  const chord = (first: number[], second: number[], sign: number): number =>
    Math.hypot(...first.map((value, index) => value - sign * second[index]));
  return {
    position: worst((first, second) => apart(first.position, second.position)),
    sizes: worst((first, second) => apart(logSizes(first), logSizes(second))),
    rotation: worst(({ rotation: first }, { rotation: second }) => {
      const shorter = Math.min(chord(first, second, 1), chord(first, second, -1));
      return (4 * Math.asin(shorter / 2) * 180) / Math.PI;
    }),
    color: worst((first, second) => apart(first.color, second.color)),
    opacity: worst((first, second) => Math.abs(first.opacity - second.opacity)),
    harmonics: worst((first, second) => apart(first.harmonics, second.harmonics)),
  };
}
