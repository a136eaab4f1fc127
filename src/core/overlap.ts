let hasSpareCore = true;

/** A file this small is done sooner than the threads that would move it can start. */
const SMALL_BYTES = 2 ** 21;

/**
 * Whether a core is free to do this thread's large reads and writes, and a file of so many bytes is worth it.
 * If not, handing them over only costs.
 */
export const overlapsTransfers = (fileBytes: number): boolean => hasSpareCore && fileBytes > SMALL_BYTES;

/** A thread runs one task at a time, so this holds for that task. */
export function setSpareCore(isSpare: boolean): void {
  hasSpareCore = isSpare;
}
