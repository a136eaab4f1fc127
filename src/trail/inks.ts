import { cached } from '../core/cached.ts';
import { colorAt } from './color.ts';
import type { Rgb } from './drawing.ts';
import { type Ink, mergeInks } from './merge-inks.ts';
import { segmentsOf } from './mesh.ts';
import type { Line, Trail } from './trail.ts';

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

/** Every pair of a solid colour and a radius that the trail uses, and which of them each segment has. */
function findInks({ lines, shades }: Trail, bands: number): { inks: Ink[]; inkOfSegment: Uint32Array } {
  const inks: Ink[] = [];
  const byValue = new Map<string, number>();
  const byGradient = new Map<Rgb[], Map<number, number[]>>();
  const inkOfSegment = new Uint32Array(shades.length);

  function inkOfBand({ colors, radius }: Line, band: number): number {
    const color = colorAt(colors, band / (bands - 1));
    return cached(byValue, `${color} ${Math.fround(radius)}`, () => inks.push({ color, radius, uses: 0 }) - 1);
  }

  for (const line of lines) {
    const byRadius = cached(byGradient, line.colors, () => new Map<number, number[]>());
    const inkByBand = cached(byRadius, line.radius, () => []);
    for (let point = line.first; point < line.first + line.count; point++) {
      const middle = (shades[point] + shades[Math.max(line.first, point - 1)]) / 2;
      const band = Math.min(bands - 1, Math.floor(middle * bands));
      inkByBand[band] ??= inkOfBand(line, band);
      inkOfSegment[point] = inkByBand[band];
      inks[inkByBand[band]].uses++;
    }
  }
  return { inks, inkOfSegment };
}

/** Sorts a trail's segments by material. A gradient becomes `bands` solid colours, from its first key to its last. */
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
