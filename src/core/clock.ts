/** Milliseconds since the epoch, so that times from different threads and processes line up. */
export const now = (): number => performance.timeOrigin + performance.now();
