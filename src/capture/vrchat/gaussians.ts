import type { ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import { gaussiansOf } from '../../data/splat/gaussians.ts';
import type { Capture } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import { pickRows, tableSource } from '../../data/splat/table.ts';
import { decodeSplats } from '../../formats/vrchat/decode.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { chooseViews } from '../fit/views.ts';
import { subjectOf } from '../subject/subject.ts';
import { FITTED_VIEWS, fitForLinearLight, measureLikeness } from './blend-fit.ts';
import { cutIntoCells, isPlace } from './cells.ts';
import { type MadeLevel, madeLevel } from './level.ts';
import type { Recipe } from './options.ts';
import { bakeOrder, ORDER_PLANS } from './orders.ts';
import { splatsFor, truthOf } from './splats.ts';

const CHECKED_VIEWS = 12;

async function makeLevel(capture: Capture, recipe: Recipe, context: ReadContext): Promise<MadeLevel> {
  const { fit } = recipe;
  const chosen = await splatsFor(capture, recipe, context);
  const subject = await subjectOf(capture, context);
  const { table, orders } = context.stage('sort', () => {
    const numbers = spatialOrder(chosen);
    const root = cutIntoCells(chosen, numbers, subject && isPlace(subject) ? subject.bounds : null);
    const stored = pickRows(chosen, numbers);
    const plans = fit ? ORDER_PLANS : ORDER_PLANS.slice(0, 1);
    return { table: stored, orders: plans.map((plan) => bakeOrder(stored, root, plan)) };
  });
  if (!fit) return context.stage('pack', () => madeLevel(table, encodeLevel(table, orders[0])));

  const truth = await truthOf(capture, context);
  const gaussians = await gaussiansOf(tableSource(truth), context);
  const [views, checks] = [FITTED_VIEWS, CHECKED_VIEWS].map((count, seed) =>
    chooseViews(gaussians, subject, count, seed),
  );
  const fitted = await context.stage('transform', () => fitForLinearLight(truth, table, orders, views));
  const level = context.stage('pack', () => encodeLevel(fitted.table, fitted.order));
  const likeness = await measureLikeness(truth, decodeSplats(level), fitted.order, checks);
  return madeLevel(fitted.table, level, likeness);
}

/** One level of Gaussians, made once for all of an asset's outputs. */
export function gaussianLevel(capture: Capture, recipe: Recipe, context: ReadContext): Promise<MadeLevel> {
  const key = `vrchat ${keyOf(capture)} ${Math.min(recipe.most, capture.count)} ${recipe.harmonics} ${recipe.fit}`;
  return context.once(key, (reading) => makeLevel(capture, recipe, reading));
}
