import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { coefficientCount, type SplatLayout } from '../../data/splat/source.ts';

const HIGHEST_DEGREE = 3;

/** The names of the harmonics that are read, in a layout's order. Bands above the third are left out. */
export function findHarmonics(names: string[]): { shDegree: number; harmonics: string[] } {
  const rest = new Set(names.filter((name) => name.startsWith('f_rest_')));
  const series = (first: number, length: number): string[] =>
    Array.from({ length }, (_, index) => `f_rest_${first + index}`);
  const fileDegree = Math.sqrt(rest.size / 3 + 1) - 1;
  if (!Number.isInteger(fileDegree) || !series(0, rest.size).every((name) => rest.has(name))) {
    throw new AssetError(
      'bad-harmonics',
      `Its ${rest.size} f_rest properties are no whole set of harmonics (0, 9, 24 or 45). Export it again.`,
    );
  }
  const shDegree = Math.min(fileDegree, HIGHEST_DEGREE);
  return {
    shDegree,
    harmonics: [0, 1, 2].flatMap((channel) => series((channel * rest.size) / 3, coefficientCount(shDegree))),
  };
}

/** Finds a 3DGS splat's values among property names, in any order. Null if one is missing. */
export function findSplatLayout(names: string[]): { layout: SplatLayout; shDegree: number } | null {
  const columns = new Map(names.map((name, column) => [name, column]));
  const columnOf = (name: string): number => columns.get(name) ?? -1;
  const series = (prefix: string, length: number): number[] =>
    Array.from({ length }, (_, index) => columnOf(prefix + index));

  const position = ['x', 'y', 'z'].map(columnOf) as Vec3;
  const scale = series('scale_', 3) as Vec3;
  const rotation = series('rot_', 4) as SplatLayout['rotation'];
  const color = series('f_dc_', 3) as Vec3;
  const opacity = columnOf('opacity');
  if ([...position, ...scale, ...rotation, ...color, opacity].includes(-1)) return null;

  const { shDegree, harmonics } = findHarmonics(names);
  return {
    layout: { stride: names.length, position, scale, rotation, color, opacity, harmonics: harmonics.map(columnOf) },
    shDegree,
  };
}
