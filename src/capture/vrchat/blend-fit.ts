// Captures are trained blending display colours, and VRChat blends linear light, in orders that are only near the
// true one. The fit changes each splat's colour, opacity and shape until the two pictures agree again.

import { setImmediate } from 'node:timers/promises';
import type { BakedOrder } from '../../data/splat/baked-order.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import { decodeOrder, decodeSplats } from '../../formats/vrchat/decode.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { Comparison, type View } from './comparison.ts';
import { type MadeLevel, madeLevel } from './level.ts';

/** The first views are drawn in the true order, so that they favour none of the baked ones. */
const EXACT_VIEWS = 16;
const TRIAL_VIEWS = 16;
/** What lies behind a capture in a world is unknown. A halo shows most on black. */
const BACKGROUNDS = [0, 0.1, 0, 0.35, 0.7];

/** PSNR in dB on the pixels that the capture covers. */
async function likenessIn(comparison: Comparison, order: BakedOrder, views: View[]): Promise<number> {
  let [error, covered] = [0, 0];
  for (const [index, view] of views.entries()) {
    const result = comparison.compare(view, BACKGROUNDS[index % BACKGROUNDS.length], order);
    error += result.error;
    covered += result.covered;
    await setImmediate();
  }
  return Math.min(99, 10 * Math.log10(Math.max(1, covered) / error));
}

/** Fits the copy in whichever of the orders suits it best, and gives that one. */
async function learn(comparison: Comparison, orders: BakedOrder[], views: View[]): Promise<BakedOrder> {
  let order: BakedOrder | null = null;
  for (const [index, view] of views.entries()) {
    if (index === EXACT_VIEWS) {
      const scores: number[] = [];
      for (const each of orders) scores.push(await likenessIn(comparison, each, views.slice(-TRIAL_VIEWS)));
      order = orders[scores.indexOf(Math.max(...scores))];
    }
    // The steps shrink over the second half, so that the last views do not count for more than the rest.
    const pace = Math.min(1, 2 * (1 - index / views.length));
    comparison.compare(view, BACKGROUNDS[index % BACKGROUNDS.length], order, pace);
    // A long fit still hears a signal.
    await setImmediate();
  }
  return order ?? orders[0];
}

/** A level that starts as `start` and looks like `truth`. Its likeness is that of the stored values, in the `checks`. */
export async function fitForLinearLight(
  truth: SplatTable,
  start: SplatTable,
  orders: BakedOrder[],
  [views, checks]: View[][],
): Promise<MadeLevel> {
  const asShipped = orders.map((order) => (order.groupSize > 1 ? decodeOrder(encodeLevel(start, order)) : order));
  using comparison = new Comparison(truth, start);
  const table = { ...start, rows: comparison.rows };
  const level = encodeLevel(table, await learn(comparison, asShipped, views));
  decodeSplats(level, table.rows);
  const likeness = await likenessIn(comparison, decodeOrder(level), checks);
  return madeLevel(table, level, Number(likeness.toFixed(1)));
}
