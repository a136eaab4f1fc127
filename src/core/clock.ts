/** The `performance` global would give the same, but takes a millisecond to load. */
const origin = Date.now() - 1000 * process.uptime();

/** Milliseconds since the epoch, so that times from different threads and processes line up, to within one. */
export const now = (): number => origin + 1000 * process.uptime();
