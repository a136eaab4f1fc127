import { MEGABYTE } from '../core/descriptors.ts';

/** One lane's view of the memory budget. It is plain data but for `lanes`, which all threads share. */
export interface Share {
  /** The megabytes that each lane's task may use. */
  lanes: Int32Array;
  lane: number;
  budget: number;
}

export const openLanes = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));

export const bytesOf = (lanes: Int32Array, lane: number): number => Atomics.load(lanes, lane) * MEGABYTE;

export const bytesInUse = (lanes: Int32Array): number => lanes.reduce((sum, _, lane) => sum + bytesOf(lanes, lane), 0);

/**
 * Sets a lane's share, and says whether it fits. A lone task always does. It is stored before the others are read,
 * so of two threads that grow at once at least one sees the other.
 */
export function takeShare({ lanes, lane, budget }: Share, bytes: number): boolean {
  Atomics.store(lanes, lane, Math.min(Math.ceil(bytes / MEGABYTE), 2 ** 30));
  const total = bytesInUse(lanes);
  return total <= budget || total === bytesOf(lanes, lane);
}
