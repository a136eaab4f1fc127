import { AssetError } from '../../core/errors.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import type { Level } from '../../formats/vrchat/layout.ts';
import { estimateDownload } from './download-size.ts';

export interface MadeLevel extends Level {
  /** All that is drawn, in the rows' axes. */
  bounds: Bounds;
  downloadBytes: number;
  /** In dB, from views that the fit did not use. */
  likeness?: number;
}

/** A splat is drawn to three standard deviations, and its size is rounded. */
const REACH = 3.2;

function drawnBounds({ rows, stride }: SplatTable): Bounds {
  const [min, max] = [Infinity, -Infinity].map((far): Vec3 => [far, far, far]);
  for (let row = 0; row < rows.length; row += stride) {
    const reach = REACH * Math.exp(Math.min(30, Math.max(rows[row + 3], rows[row + 4], rows[row + 5])));
    for (let axis = 0; axis < 3; axis++) {
      if (rows[row + axis] - reach < min[axis]) min[axis] = rows[row + axis] - reach;
      if (rows[row + axis] + reach > max[axis]) max[axis] = rows[row + axis] + reach;
    }
  }
  return { min, max };
}

export function madeLevel(table: SplatTable, level: Level, likeness?: number): MadeLevel {
  return { ...level, bounds: drawnBounds(table), downloadBytes: estimateDownload(level), likeness };
}

export const nothingToDraw = (): AssetError =>
  new AssetError('nothing-drawn', 'No splat is opaque enough to draw. Lower minOpacity.');
