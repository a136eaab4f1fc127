const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** `noun` is a regular English plural. */
export function formatCount(count: number, noun: string): string {
  return `${count < 10_000 ? count.toLocaleString('en') : compact.format(count)} ${count === 1 ? noun.slice(0, -1) : noun}`;
}

export function formatTime(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

const dateAndTime = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** In the reader's own time zone. */
export const formatDate = (time: string): string => dateAndTime.format(new Date(time));
