import { totalmem } from 'node:os';
import { MEGABYTE, type Workload } from '../core/descriptors.ts';
import { isPicture, kinds, outputs, wantsGpu } from './catalog.ts';
import { staleSteps, type Task } from './task/task.ts';

/** Leaves room for the GPU worker, the disk cache and whatever else the machine runs. */
export function defaultMemoryBudget(): number {
  return 0.6 * Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function workloadOf(task: Task): Workload {
  const { input, inputBytes, options } = task.asset;
  const pictures = staleSteps(task).flatMap((step) => (isPicture(step.output) ? [step.options] : []));
  return { name: input.toLowerCase(), bytes: inputBytes, options, pictures };
}

export const streams = (task: Task): boolean => Boolean(kinds[task.asset.kind].streams?.(workloadOf(task)));

/** A cautious guess, made before the input is opened. */
export function estimateMemory(task: Task): number {
  const [workload, steps] = [workloadOf(task), staleSteps(task)];
  const fixed = (steps.some(wantsGpu) ? 128 : 32) * MEGABYTE;
  const added = steps.map(({ output, options }) => outputs[output]?.memory?.(workload, options) ?? 0);
  return fixed + kinds[task.asset.kind].memory(workload) + Math.max(0, ...added);
}
