import { totalmem } from 'node:os';
import { MEGABYTE, type Workload } from '../core/descriptors.ts';
import { isPicture, kinds, outputs, wantsGpu } from './catalog.ts';
import { staleSteps, type Task } from './task/task.ts';

/** Leaves room for the disk cache and whatever else the machine runs. */
export function defaultMemoryBudget(): number {
  return 0.6 * Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** What this process and the GPU's hold with no task in hand. */
export const standingMemory = (usesGpu: boolean): number => (usesGpu ? 256 : 64) * MEGABYTE;

/** Whether what a task of this size leaves behind is worth a new thread, so that idle ones hold a fifth of the budget at most. */
export const isHeavy = (bytes: number, budget: number, workers: number): boolean =>
  bytes > Math.max(192 * MEGABYTE, budget / (5 * workers));

function workloadOf(task: Task): Workload {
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
