import { totalmem } from 'node:os';
import { extname } from 'node:path';
import { isPicture, type Task } from './task/task.ts';

const MEGABYTE = 2 ** 20;

/** Leaves room for the GPU worker, the disk cache and whatever else the machine runs. */
export function defaultMemoryBudget(): number {
  return 0.6 * Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** Peak bytes for each byte of input. A plain PLY is streamed; the rest are inflated or parsed whole. */
function growthOf({ asset, stale }: Task): number {
  // A point of some 25 bytes becomes seven vertices, of which a picture holds several copies.
  if (asset.kind === 'trails' && stale.some(isPicture)) return 48;
  if (asset.kind !== 'splats') return 12;
  const name = asset.input.toLowerCase();
  if (extname(name) === '.ply') return name.endsWith('.compressed.ply') ? 4 : 1;
  return extname(name) === '.glb' ? 2 : 10;
}

/** A cautious guess, made before the input is opened. */
export function estimateMemory(task: Task): number {
  const hasPicture = task.stale.some(isPicture);
  const scenery = task.asset.kind === 'worlds' || task.asset.steps.some(({ options }) => options.world);
  const fixed = (scenery ? 512 : hasPicture ? 128 : 32) * MEGABYTE;
  return fixed + task.asset.inputBytes * growthOf(task) * (hasPicture ? 1.5 : 1);
}
