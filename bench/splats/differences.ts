import type { SplatJobOptions } from '../../src/capture/options.ts';
import { type SplatValues, valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { plainRowsOf } from '../../src/data/splat/plain-rows.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/splats/load.ts';

/** A file's splats, with a job's options applied. */
export async function loadSplats(path: string, options: SplatJobOptions = {}): Promise<SplatValues[]> {
  const { value } = await standalone({}, async (context) => {
    const capture = await load(path, options, context);
    return valuesOf({ rows: await plainRowsOf(capture, options.minOpacity ?? 0, context), shDegree: capture.shDegree });
  });
  return value;
}

export type Differences = Record<'position' | 'sizes' | 'rotation' | 'color' | 'opacity' | 'harmonics', number>;

const apart = (first: number[], second: number[]): number =>
  Math.max(0, ...first.map((value, index) => Math.abs(value - second[index])));

/** The worst difference in each respect between splats at the same index. Sizes are relative, and rotations in degrees. */
export function differences(ours: SplatValues[], theirs: SplatValues[]): Differences {
  if (ours.length !== theirs.length) throw new Error(`${ours.length} splats are compared with ${theirs.length}.`);
  const worst = (measure: (first: SplatValues, second: SplatValues) => number): number =>
    ours.reduce((most, splat, index) => Math.max(most, measure(splat, theirs[index])), 0);
  const logSizes = (splat: SplatValues): number[] => splat.logSizes.map((size) => Math.max(size, -70));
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
