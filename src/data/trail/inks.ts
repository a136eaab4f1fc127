import { cached } from '../../core/cached.ts';
import { colorAt } from './color.ts';
import type { Rgb } from './drawing.ts';
import { type Ink, mergeInks } from './merge-inks.ts';
import { segmentsOf } from './mesh.ts';
import type { Trail } from './trail.ts';

/** The most that a channel changes from one band to the next, unless the number of bands is the limit. */
const BAND_STEP = 1 / 12;

/** The segments that one material draws. */
export interface InkGroup {
  color: Rgb;
  radius: number;
  segments: Uint32Array;
}

export interface InkGroups {
  /** In the order in which they are first used, so that drawing more leaves the earlier materials as they were. */
  groups: InkGroup[];
  /** The groups' segments, one group after another. */
  segments: Uint32Array;
  /** How many there would be with no limit. */
  wanted: number;
}

/** The solid colours that stand for a gradient, from its first key to its last. A faint one needs few. */
function bandsOf(keys: Rgb[], most: number): Rgb[] {
  const steps = keys
    .slice(1)
    .flatMap((key, previous) => key.map((channel, at) => Math.abs(channel - keys[previous][at])));
  const count = Math.min(most, Math.ceil((Math.max(0, ...steps) * (keys.length - 1)) / BAND_STEP) + 1);
  return Array.from({ length: count }, (_, band) => colorAt(keys, band / (count - 1 || 1)));
}

/** Every pair of a solid colour and a radius that the trail uses, and which of them each segment has. */
function findInks({ lines, shades }: Trail, mostBands: number): { inks: Ink[]; inkOfSegment: Uint32Array } {
  const inks: Ink[] = [];
  const byValue = new Map<string, number>();
  const bandsByGradient = new Map<Rgb[], Rgb[]>();
  const inkOfSegment = new Uint32Array(shades.length);
  const inkOf = (color: Rgb, radius: number): number =>
    cached(byValue, `${color} ${Math.fround(radius)}`, () => inks.push({ color, radius, uses: 0 }) - 1);

  let inkByBand: number[] = [];
  for (const [index, { first, count, colors, radius }] of lines.entries()) {
    const bands = cached(bandsByGradient, colors, () => bandsOf(colors, mostBands));
    if (colors !== lines[index - 1]?.colors || radius !== lines[index - 1].radius) inkByBand = [];
    for (let point = first; point < first + count; point++) {
      const middle = (shades[point] + shades[Math.max(first, point - 1)]) / 2;
      const band = Math.min(bands.length - 1, Math.floor(middle * bands.length));
      inkByBand[band] ??= inkOf(bands[band], radius);
      inkOfSegment[point] = inkByBand[band];
      inks[inkByBand[band]].uses++;
    }
  }
  return { inks, inkOfSegment };
}

/** Sorts a trail's segments by material. A gradient becomes at most `bands` solid colours. */
export function groupByInk(trail: Trail, bands: number, maxGroups: number): InkGroups {
  const { inks, inkOfSegment } = findInks(trail, bands);
  const { merged, mergedOf } = mergeInks(inks, maxGroups);
  const segments = new Uint32Array(inkOfSegment.length);
  const nextFree: number[] = [];
  let end = 0;
  const groups = merged.map(({ color, radius, uses }) => {
    nextFree.push(end);
    end += uses;
    return { color, radius, segments: segments.subarray(end - uses, end) };
  });
  const drawn = segmentsOf(trail);
  for (let point = 0; point < drawn.length; point++) segments[nextFree[mergedOf[inkOfSegment[point]]]++] = drawn[point];
  return { groups, segments, wanted: inks.length };
}
