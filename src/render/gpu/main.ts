// The GPU process. It is not a thread, because a fault in a driver would take every thread with it.

import { readSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { now } from '../../core/clock.ts';
import { AssetError, type Diagnostic, messageOf } from '../../core/errors.ts';
import { isLlvmpipe } from '../layer.ts';
import { unpackParcel } from '../parcel.ts';
import { Renderer, requestDevice } from '../renderer.ts';
import { describe, findAdapter } from './adapter.ts';
import { Gpu } from './job.ts';
import { JOBS } from './jobs.ts';
import { withoutHidden } from './occlusion.ts';
import type { JobRequest, ParcelNotice, ProcessMessage } from './protocol.ts';

const STDIN = 0;
const MAX_READ_BYTES = 2 ** 30;
/** Holds each parcel that fits, since fresh pages cost as much as filling them. Jobs take turns. */
const USUAL_ROOM = Buffer.allocUnsafeSlow(2 ** 25);

/** Skips the drivers' exit handlers, which can hang or crash. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

/** A driver can block the main thread for long, so another one notices when the parent has gone. */
function watchParent(parent: number): void {
  const watch = `setInterval(() => process.ppid === ${parent} || process.kill(process.pid, 'SIGKILL'), 200)`;
  new Worker(watch, { eval: true }).unref();
}

function send(message: ProcessMessage): Promise<void> {
  return new Promise((resolve) => process.send?.(message, () => resolve()));
}

function diagnose(error: unknown, code: string): Diagnostic {
  return { code: error instanceof AssetError ? error.code : code, message: messageOf(error) };
}

/** A blocking read puts the bytes straight where they are used. */
function readParcel({ bytes }: ParcelNotice): ArrayBuffer {
  const parcel = bytes <= USUAL_ROOM.length ? USUAL_ROOM : Buffer.allocUnsafeSlow(bytes);
  for (let filled = 0; filled < bytes; ) {
    const count = readSync(STDIN, parcel, filled, Math.min(bytes - filled, MAX_READ_BYTES), null);
    if (count === 0) die();
    filled += count;
  }
  return parcel.buffer;
}

async function runJob({ job, input }: JobRequest, renderer: Renderer): Promise<unknown> {
  const { run } = await JOBS[job]();
  using gpu = new Gpu<unknown>(renderer, send);
  return await run(input as never, gpu);
}

async function serve(): Promise<void> {
  const adapter = await findAdapter();
  const device = await requestDevice(adapter);
  const renderer = new Renderer(device, GPUBufferUsage.MAP_READ, isLlvmpipe(device) ? withoutHidden : undefined);
  let lost = false;
  device.lost.then(({ message }) => {
    lost = true;
    send({ type: 'lost', reason: message }).then(die);
  });

  process.on('message', async (notice: ParcelNotice) => {
    try {
      const start = now();
      const output = await runJob(unpackParcel(readParcel(notice)), renderer);
      await send({ type: 'done', span: [start, now()], output });
    } catch (error) {
      // A lost device fails the calls in flight, perhaps just before it says that it is lost.
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (!lost) await send({ type: 'failed', error: diagnose(error, 'gpu-error') });
    }
  });
  await send({ type: 'ready', adapter: describe(adapter) });
}

process.on('disconnect', die);
await serve().catch((error) => send({ type: 'unavailable', error: diagnose(error, 'no-adapter') }));
watchParent(Number(process.argv[2]));
