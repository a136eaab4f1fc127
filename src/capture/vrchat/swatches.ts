import { quat } from 'gl-matrix';
import type { OutputContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { HALF_SIZE } from '../../data/splat/packed-part.ts';
import { leastLogit } from '../../data/splat/scan.ts';
import { type Capture, plainLayout } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import { pickRows, readTable, type SplatTable } from '../../data/splat/table.ts';
import { isBaked } from '../../formats/vrchat/baked-source.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { type MadeLevel, madeLevel, nothingToDraw } from './level.ts';
import type { Recipe } from './options.ts';
import { splatsFor } from './splats.ts';
import { sampleSwatches } from './swatch-sample.ts';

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
function flatten({ rows, stride }: SplatTable, keepsSizes: boolean): void {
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
    const growth = keepsSizes ? 0 : Math.log(Math.sqrt(2 * Math.log(alpha / EDGE_ALPHA)) / HALF_SIZE);
    const first = rows[sizes + ((thinnest + 1) % 3)] + growth;
    const second = rows[sizes + ((thinnest + 2) % 3)] + growth;
    const least = Math.max(first, second) + Math.log(LEAST_WIDTH);
    rows[sizes] = Math.max(first, least);
    rows[sizes + 1] = Math.max(second, least);
    rows[sizes + 2] = -Infinity;
    rows[row + opacity] = OPAQUE_LOGIT;
  }
}

/** Whether a capture was read from swatches, whose sizes and colours are then right as they are. */
const holdsSwatches = (capture: Capture): boolean =>
  capture.format === 'slapsplat' || (isBaked(capture) && capture.baked.level.look === 'swatch');

function withRemedy(error: unknown): never {
  if (!(error instanceof AssetError && error.code === 'no-adapter')) throw error;
  const others = "Fitting swatches draws pictures: to do without, set vrchat's platforms to pc, or its fit to false.";
  throw new AssetError(error.code, `${error.message} ${others}`);
}

async function fitted(capture: Capture, { most, harmonics }: Recipe, context: OutputContext): Promise<MadeLevel> {
  const { fitCapture } = await import('../fit/fit-capture.ts');
  const shDegree = harmonics ? capture.shDegree : 0;
  const { capture: swatches, likeness } = await fitCapture(capture, { most, shDegree }, context).catch(withRemedy);
  const unordered = await readTable(swatches, 0, context);
  if (unordered.count === 0) throw nothingToDraw();
  const table = pickRows(unordered, spatialOrder(unordered));
  flatten(table, true);
  return madeLevel(table, encodeLevel(table), likeness);
}

async function unfitted(capture: Capture, { most, harmonics }: Recipe, context: OutputContext): Promise<MadeLevel> {
  const { table: whole, numbers } = await splatsFor(capture, { most: Infinity, harmonics }, context);
  const least = leastLogit(capture.minOpacity ?? LEAST_OPACITY);
  return context.stage('pack', () => {
    const isSolid = new Uint8Array(whole.count);
    for (let splat = 0; splat < whole.count; splat++)
      isSolid[splat] = Number(whole.rows[splat * whole.stride + opacity] >= least);
    const solid = new Uint32Array(whole.count);
    let count = 0;
    for (let at = 0; at < numbers.length; count += isSolid[numbers[at++]]) solid[count] = numbers[at];
    if (count === 0) throw nothingToDraw();
    const table = sampleSwatches(whole, solid.subarray(0, count), most);
    flatten(table, holdsSwatches(capture));
    return madeLevel(table, encodeLevel(table));
  });
}

/** One level of swatches, stored for a shader with no geometry stage. */
export const swatchLevel = (capture: Capture, recipe: Recipe, context: OutputContext): Promise<MadeLevel> =>
  (recipe.fit && !holdsSwatches(capture) ? fitted : unfitted)(capture, recipe, context);
