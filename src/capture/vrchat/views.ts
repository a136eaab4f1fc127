import { vec3 } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import { gaussiansOf } from '../../data/splat/gaussians.ts';
import { type SplatTable, tableSource } from '../../data/splat/table.ts';
import { chooseViews } from '../fit/views.ts';
import type { Subject } from '../subject/subject.ts';
import { popularity } from './axes.ts';
import type { Cell } from './cells.ts';
import type { View } from './comparison.ts';
import { withoutHarmonics } from './splats.ts';

/** A view of a larger capture costs more, and holds more to learn from. */
const FITTED = { most: 256, least: 128, mostUpTo: 125_000 };
const CHECKED = 16;

/** Views to fit to, and others to check by. */
export async function viewsOf(
  truth: SplatTable,
  subject: Subject | null,
  root: Cell,
  context: ReadContext,
): Promise<View[][]> {
  const gaussians = await gaussiansOf(tableSource(withoutHarmonics(truth)), context);
  const fitted = Math.max(
    FITTED.least,
    Math.round(FITTED.most * Math.min(1, Math.cbrt(FITTED.mostUpTo / truth.count))),
  );
  return [fitted, CHECKED].map((count, seed) => {
    if (root.halves) return chooseViews(gaussians, subject, count, seed);
    // One cell is sorted toward its centre, so close views are parts of pictures that look there. Like its axes,
    // they favour the sides that it is most often seen from.
    const views = chooseViews(gaussians, subject, 2 * count, seed).map((view) => ({ ...view, aim: root.center }));
    let owed = 0;
    const isKept = ({ eye }: View): boolean => {
      owed = (owed % 1) + Math.sqrt(popularity(vec3.normalize([], vec3.subtract([], eye, root.center))));
      return owed >= 1;
    };
    return views.filter(isKept).slice(0, count);
  });
}
