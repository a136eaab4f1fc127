import { quat } from 'gl-matrix';
import type { OutputContext } from '../../core/context.ts';
import { HALF_SIZE } from '../../data/splat/packed-part.ts';
import { type Capture, plainLayout } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import { pickRows, readTable, type SplatTable } from '../../data/splat/table.ts';
import { isBaked } from '../../formats/vrchat/baked-source.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { type MadeLevel, madeLevel, nothingToDraw } from './level.ts';
import type { Recipe } from './options.ts';
import { splatsFor } from './splats.ts';

/** An unfitted swatch ends where its splat's alpha falls to this. */
const EDGE_ALPHA = 0.2;
const LEAST_OPACITY = 0.25;
/** No swatch is narrower than this share of its length, as in the previews. */
const LEAST_WIDTH = 0.03;
const OPAQUE_LOGIT = 20;
/** Turns that make a splat's first axis, or its second, the third. */
const TO_THIRD = [quat.fromValues(0.5, 0.5, 0.5, 0.5), quat.fromValues(-0.5, -0.5, -0.5, 0.5)];
const { scale, rotation, opacity } = plainLayout(0);
const XYZW = [...rotation.slice(1), rotation[0]];

/** Makes each splat the swatch that stands for it: its first two axes span it, and it is opaque. */
function flatten({ rows, stride }: SplatTable, isFitted: boolean): void {
  const turn = quat.create();
  for (let row = 0; row < rows.length; row += stride) {
    const sizes = row + scale[0];
    const thinnest =
      rows[sizes + 2] <= Math.min(rows[sizes], rows[sizes + 1]) ? 2 : Number(rows[sizes + 1] < rows[sizes]);
    if (thinnest < 2) {
      for (let part = 0; part < 4; part++) turn[part] = rows[row + XYZW[part]];
      quat.multiply(turn, turn, TO_THIRD[thinnest]);
      for (let part = 0; part < 4; part++) rows[row + XYZW[part]] = turn[part];
    }
    const alpha = Math.max(LEAST_OPACITY, 1 / (1 + Math.exp(-rows[row + opacity])));
    const growth = isFitted ? 0 : Math.log(Math.sqrt(2 * Math.log(alpha / EDGE_ALPHA)) / HALF_SIZE);
    const first = rows[sizes + ((thinnest + 1) % 3)] + growth;
    const second = rows[sizes + ((thinnest + 2) % 3)] + growth;
    const least = Math.max(first, second) + Math.log(LEAST_WIDTH);
    rows[sizes] = Math.max(first, least);
    rows[sizes + 1] = Math.max(second, least);
    rows[sizes + 2] = -Infinity;
    rows[row + opacity] = OPAQUE_LOGIT;
  }
}

async function swatchesOf(
  capture: Capture,
  recipe: Recipe,
  context: OutputContext,
): Promise<{ table: SplatTable; likeness?: number }> {
  if (recipe.fit) {
    const { fitCapture } = await import('../fit/fit-capture.ts');
    const fitted = await fitCapture(capture, { most: recipe.most, harmonics: recipe.harmonics }, context);
    return { table: await readTable(fitted.capture, 0, context), likeness: fitted.likeness };
  }
  return { table: await splatsFor(capture, recipe, context) };
}

/** One level of swatches, stored for a shader with no geometry stage. */
export async function swatchLevel(capture: Capture, recipe: Recipe, context: OutputContext): Promise<MadeLevel> {
  const { table: all, likeness } = await swatchesOf(capture, recipe, context);
  const leastOpacity = capture.minOpacity ?? LEAST_OPACITY;
  const leastLogit = Math.log(leastOpacity / (1 - leastOpacity));
  return context.stage('pack', () => {
    const solid = spatialOrder(all).filter((splat) => all.rows[splat * all.stride + opacity] >= leastLogit);
    if (solid.length === 0) throw nothingToDraw();
    const table = pickRows(all, solid);
    flatten(
      table,
      recipe.fit || capture.format === 'slapsplat' || (isBaked(capture) && capture.baked.level.look === 'swatch'),
    );
    return madeLevel(table, encodeLevel(table), likeness);
  });
}
