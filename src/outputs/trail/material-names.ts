import { partInfix } from '../../core/parts.ts';
import type { InkGroup } from '../../data/trail/inks.ts';
import type { UnityFiles } from '../../unity/write/files.ts';
import type { Material } from '../../unity/write/material.ts';

/** What a material draws. */
export interface InkIdentity {
  color: number[];
  radius: number;
  /** Stays the same when only the colour or the width of the strokes changes. */
  strokes?: string;
}

/** Merged inks and the bands of a gradient shift by less than this when strokes come and go. */
const NEAR_COLOR = 1 / 16;
const ROUNDING = 1e-6;

export function identityOf({ color, radius, segments }: InkGroup, points: Float32Array): InkIdentity {
  const first = segments[0] >>> 1;
  return { color, radius, strokes: `${segments.length} ${points.subarray(3 * first, 3 * first + 3)}` };
}

/** A material that was remembered without an identity tells it by its values. */
function earlierIdentity({ identity, colors, floats }: Material, emission: number): InkIdentity {
  const color = colors._Color.slice(0, 3).map((channel) => channel / emission);
  return (identity as InkIdentity | undefined) ?? { color, radius: floats._Scale };
}

const colorGap = (a: InkIdentity, b: InkIdentity): number =>
  Math.max(...a.color.map((channel, at) => Math.abs(channel - b.color[at])));

/** From the surest sign that two are one ink to the least. */
const SIGNS: ((a: InkIdentity, b: InkIdentity) => boolean)[] = [
  (a, b) => Math.abs(a.radius - b.radius) < ROUNDING && colorGap(a, b) < ROUNDING,
  (a, b) => a.strokes === b.strokes,
  (a, b) => colorGap(a, b) < ROUNDING,
  (a, b) => colorGap(a, b) < NEAR_COLOR,
];

/** Each ink keeps the file that it had, with its GUID and tuning. A new ink gets one that no other has had. */
export function materialSuffixes(inks: InkIdentity[], files: UnityFiles, emission: number): string[] {
  const free = files.earlierMaterials.map(([suffix, material]) => ({
    suffix,
    ink: earlierIdentity(material, emission),
  }));
  const used = new Set(free.map(({ suffix }) => suffix));
  const suffixes: (string | undefined)[] = inks.map(() => undefined);
  for (const isSameInk of SIGNS) {
    for (const [index, ink] of inks.entries()) {
      const at = suffixes[index] ? -1 : free.findIndex((earlier) => isSameInk(earlier.ink, ink));
      if (at >= 0) suffixes[index] = free.splice(at, 1)[0].suffix;
    }
  }
  let count = 0;
  function unusedSuffix(): string {
    const suffix = `${partInfix(count++)}.mat`;
    return used.has(suffix) ? unusedSuffix() : suffix;
  }
  return suffixes.map((suffix) => suffix ?? unusedSuffix());
}
