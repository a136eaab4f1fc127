import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/stats.ts';
import { coefficientCount, type SplatLayout } from '../../splat/source.ts';

const HIGHEST_DEGREE = 3;

/** Finds a 3DGS splat's values among property names, in any order. Null if one is missing. */
export function findSplatLayout(names: string[]): { layout: SplatLayout; shDegree: number } | null {
  const columns = new Map(names.map((name, column) => [name, column]));
  const columnOf = (name: string): number => columns.get(name) ?? -1;
  const series = (prefix: string, length: number, first = 0): number[] =>
    Array.from({ length }, (_, index) => columnOf(prefix + (first + index)));

  const position = ['x', 'y', 'z'].map(columnOf) as Vec3;
  const scale = series('scale_', 3) as Vec3;
  const rotation = series('rot_', 4) as SplatLayout['rotation'];
  const color = series('f_dc_', 3) as Vec3;
  const opacity = columnOf('opacity');
  if ([...position, ...scale, ...rotation, ...color, opacity].includes(-1)) return null;

  const restCount = names.filter((name) => name.startsWith('f_rest_')).length;
  const fileDegree = Math.sqrt(restCount / 3 + 1) - 1;
  if (!Number.isInteger(fileDegree) || series('f_rest_', restCount).includes(-1)) {
    throw new AssetError(
      'bad-harmonics',
      `Its ${restCount} f_rest properties are no whole set of harmonics (0, 9, 24 or 45). Export it again.`,
    );
  }
  const shDegree = Math.min(fileDegree, HIGHEST_DEGREE);
  const harmonics = [0, 1, 2].flatMap((channel) =>
    series('f_rest_', coefficientCount(shDegree), (channel * restCount) / 3),
  );
  return { layout: { stride: names.length, position, scale, rotation, color, opacity, harmonics }, shDegree };
}
