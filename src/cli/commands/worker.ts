import { resolve } from 'node:path';
import { parseQueueUrl } from '../../engine/queue/options.ts';
import { serveQueue } from '../../engine/queue/worker.ts';
import { tuneForLongBatch } from '../../engine/start-up/v8-flags.ts';
import { statOf } from '../../engine/store/stamps.ts';
import { poolOptions } from '../build-flags.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../progress.ts';

export const handlesSignals = true;

export async function execute(invocation: Invocation): Promise<number> {
  const url = parseQueueUrl(invocation.text('queue') ?? '');
  const root = invocation.parsed('root', 'a folder', (text) =>
    statOf(text)?.isDirectory() ? resolve(text) : undefined,
  );
  const log = (message: string): void => console.error(printable(message));
  await tuneForLongBatch();
  await serveQueue(url, { ...poolOptions(invocation), root, signal: invocation.signal, log });
  // BullMQ's own connections go on retrying if Redis is away.
  return process.exit(0);
}
