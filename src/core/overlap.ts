let hasSpareCore = true;

/** Whether a core is free to do this thread's large reads and writes. If not, handing them over only costs. */
export const overlapsTransfers = (): boolean => hasSpareCore;

/** A thread runs one task at a time, so this holds for that task. */
export function setSpareCore(isSpare: boolean): void {
  hasSpareCore = isSpare;
}
