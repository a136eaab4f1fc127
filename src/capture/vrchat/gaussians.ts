import type { ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import type { Capture } from '../../data/splat/source.ts';
import { isBaked } from '../../formats/vrchat/baked-source.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { subjectOf } from '../subject/subject.ts';
import { arrangeRows } from './arrange.ts';
import { fitForLinearLight } from './blend-fit.ts';
import { cutIntoCells, isPlace } from './cells.ts';
import { type MadeLevel, madeLevel } from './level.ts';
import type { Recipe } from './options.ts';
import { affordableOrder, GROUP_SIZES } from './order-budget.ts';
import { splatsFor, wholeOf } from './splats.ts';
import { viewsOf } from './views.ts';

async function makeLevel(capture: Capture, recipe: Recipe, context: ReadContext): Promise<MadeLevel> {
  // Splats that were read from a level have been fitted already.
  const fit = recipe.fit && !isBaked(capture);
  const chosen = await splatsFor(capture, recipe, context);
  const subject = await subjectOf(capture, context);
  const numbers = chosen.numbers.slice();
  const root = cutIntoCells(chosen.table, numbers, subject && isPlace(subject) ? subject.bounds : null);
  const table = arrangeRows(chosen.table, numbers);
  const groupSizes = fit ? GROUP_SIZES : GROUP_SIZES.slice(0, 1);
  const orders = context.stage('sort', () => groupSizes.map((size) => affordableOrder(table, root, size)));
  if (!fit) return context.stage('pack', () => madeLevel(table, encodeLevel(table, orders[0])));

  const truth = await wholeOf(capture, true, context);
  const views = await viewsOf(truth, subject, root, context);
  return context.stage('transform', () => fitForLinearLight(truth, table, orders, views));
}

/** One level of Gaussians, made once for all of an asset's outputs. */
export function gaussianLevel(capture: Capture, recipe: Recipe, context: ReadContext): Promise<MadeLevel> {
  const key = `vrchat ${keyOf(capture)} ${Math.min(recipe.most, capture.count)} ${recipe.harmonics} ${recipe.fit}`;
  return context.once(key, (reading) => makeLevel(capture, recipe, reading));
}
