import { UsageError } from '../../core/errors.ts';
import type { ManifestOptions, RunSettings } from '../prepare-run.ts';

export interface RunOptions extends ManifestOptions {
  /** A `redis://` or `rediss://` URL. The assets are then built by `vrkiln worker` processes. */
  queue?: string;
  /** Seconds to go on with no usable worker, or with no Redis, before giving up. The default is 60. */
  queueWait?: number;
}

function decodes(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** The message never repeats the URL, since it may hold a password. */
export function parseQueueUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isRedis = url?.hostname && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname) && !url.hash;
  if (isRedis && decodes(url.username) && decodes(url.password)) return url;
  throw new UsageError('--queue should be like redis://host:6379. Percent-encode any punctuation in its password.');
}

/** BullMQ and its Redis client are loaded only if a queue is given and there is work for it. */
export function withQueue(options: RunOptions): RunSettings {
  if (options.queue === undefined) return options;
  const url = parseQueueUrl(options.queue);
  return {
    ...options,
    openRunner: async (sample) => (await import('./coordinator.ts')).QueueRunner.open(url, sample, options),
  };
}
