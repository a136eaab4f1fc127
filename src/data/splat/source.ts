import type { ReadContext } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { Runs } from './runs.ts';

/**
 * Which column of a row of float32 holds each value. Values and axes are those of a 3DGS PLY
 * (right-handed, Y down), so such a file's rows need no conversion.
 */
export interface SplatLayout {
  /** Floats a row. Columns that are not named here may hold anything. */
  stride: number;
  position: Vec3;
  /** Natural logarithms of the standard deviations. Minus infinity is a size of zero. */
  scale: Vec3;
  /** A quaternion of any length. */
  rotation: [w: number, x: number, y: number, z: number];
  /** Band 0 of the harmonics: colour = 0.5 + `SH_C0` x value. */
  color: Vec3;
  /** Before the sigmoid. May be infinite. */
  opacity: number;
  /** Bands 1 and up: all of red's coefficients, then green's, then blue's. */
  harmonics: number[];
}

/** One pass over a source's splats, in order. Call `read` again only once it has settled. */
export interface SplatCursor {
  /** Writes whole rows from the start of `rows`, and tells how many. Only 0 means the end. */
  read(rows: Float32Array): number | Promise<number>;
  /** Several reads may be under way after all. They take rows in the order of the calls. */
  overlaps?: boolean;
  /** Before the first read, makes the pass skip all but one splat in `every`. Ask for it with `sampleSplats`. */
  sample?(every: number): void;
}

/** A capture that can be read any number of times, a chunk at a time, into the caller's memory. */
export interface SplatSource {
  format: string;
  /** Splats in the file. A pass gives at most this many, those with broken values included. */
  count: number;
  shDegree: number;
  layout: SplatLayout;
  /** `minOpacity` is what the pass will keep. Fainter splats may still be given. */
  open(context: ReadContext, minOpacity: number): SplatCursor | Promise<SplatCursor>;
  /** The same splats at degree 0, where that is quicker to read. Ask for it with `withoutHarmonics`. */
  lighter?: SplatSource;
  /** The turn from the axes that the file stores to those of the rows. None by default. */
  fileTurn?: Turn;
  /** The axis that the file calls up, against its format's rule. It is the default of the `up` option. */
  declaredUp?: 'z';
  /** Where the rows' positions count from, for a file whose own are too far out for floats. `changeSplats` adds it. */
  origin?: Vec3;
  /** The splats that these were thinned from, which have the same subject. */
  unthinned?: SplatSource;
  /** It was trained with antialiasing, which PLY, SPZ and SOG record for viewers. */
  antialiased?: boolean;
}

/** Where the x, y and z axes go. It may mirror. */
export type Turn = [x: Vec3, y: Vec3, z: Vec3];

/** A source with the job's changes applied: what outputs and scenes receive. */
export interface Capture extends SplatSource {
  /** The job's option. Each output has its own default. */
  minOpacity: number | undefined;
  /** The file's axis that was taken as up. */
  up?: string;
}

export const SH_C0 = 0.28209479177387814;

/** Coefficients a colour channel, band 0 aside. */
export const coefficientCount = (shDegree: number): number => (shDegree + 1) ** 2 - 1;

/** For a pass that looks at no harmonics, though it may still be given some. */
export const withoutHarmonics = (source: SplatSource): SplatSource => source.lighter ?? source;

/** Makes one change to a source and to its lighter form. */
export const inBothDegrees = (source: SplatSource, change: (version: SplatSource) => SplatSource): SplatSource => ({
  ...change(source),
  lighter: source.lighter && change(source.lighter),
});

/** The layout of a reader that is free to choose: position, scale, rotation, colour, opacity, harmonics. */
export function plainLayout(shDegree: number): SplatLayout {
  const harmonics = Array.from({ length: 3 * coefficientCount(shDegree) }, (_, index) => 14 + index);
  return {
    stride: 14 + harmonics.length,
    position: [0, 1, 2],
    scale: [3, 4, 5],
    rotation: [6, 7, 8, 9],
    color: [10, 11, 12],
    opacity: 13,
    harmonics,
  };
}

/** A source over rows in `plainLayout` that are already in memory. */
export function memorySource(allRows: Float32Array, shDegree: number, format = 'memory'): SplatSource {
  const layout = plainLayout(shDegree);
  const count = allRows.length / layout.stride;
  const open = (): SplatCursor => {
    const runs = new Runs(count);
    const read = (rows: Float32Array): number =>
      runs.take(Math.floor(rows.length / layout.stride), (first, length, taken) =>
        rows.set(allRows.subarray(first * layout.stride, (first + length) * layout.stride), taken * layout.stride),
      );
    return { read, sample: runs.sample };
  };
  return { format, count, shDegree, layout, open };
}
