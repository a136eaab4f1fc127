import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { run } from '../../src/index.ts';
import { makeLibrary } from '../library.ts';
import { execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const LIBRARY = { assets: 200, splats: 300_000 };
const TINY_ASSETS = 10_000;

async function startWorker(queue: string): Promise<ChildProcess> {
  const [program, ...args] = vrkiln('worker', '--queue', queue, '--workers', '1');
  const worker = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(worker.stderr, 'data');
  return worker;
}

async function compareWithLocal(scratch: string, queue: string): Promise<number> {
  const { manifest, clear } = makeLibrary(join(scratch, 'library'), LIBRARY.assets, LIBRARY.splats);
  const { local, queued } = await race(
    {
      local: () => execute(vrkiln('run', manifest, '--workers', '2')),
      queued: () => execute(vrkiln('run', manifest, '--queue', queue)),
    },
    { rounds: 3, reset: clear },
  );
  clear();
  printFigure(
    `${LIBRARY.assets} captures of ${LIBRARY.splats.toLocaleString('en')} splats, two local threads`,
    local,
    'ms',
  );
  printFigure('the same on two one-thread workers', queued, 'ms');
  printFigure('queued throughput', (100 * local) / queued, '% of local');
  return (2 * local) / LIBRARY.assets;
}

/** The coordinator is this process, so its own processor time can be read. */
async function coordinatorMsPerAsset(scratch: string, queue: string): Promise<number> {
  const { manifest } = makeLibrary(join(scratch, 'tiny'), TINY_ASSETS, 100);
  const before = process.cpuUsage();
  await run(manifest, { queue });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / TINY_ASSETS;
}

export const suite: Suite = {
  options: { redis: 'The URL of a Redis server to queue on' },
  async run({ scratch, options: { redis } }) {
    if (!redis) return console.log('  Left out: give --redis URL.');
    const workers = await Promise.all([startWorker(redis), startWorker(redis)]);
    try {
      const msPerCapture = await compareWithLocal(scratch, redis);
      const cost = await coordinatorMsPerAsset(scratch, redis);
      printFigure(`coordinator's processor time, on ${TINY_ASSETS.toLocaleString('en')} tiny assets`, cost, 'ms each');
      printFigure(
        `threads that it could feed with those captures (${msPerCapture.toFixed(0)} ms each)`,
        msPerCapture / cost,
        '',
      );
      printFigure('threads that it could feed with assets of one second', 1000 / cost, '');
    } finally {
      for (const worker of workers) worker.kill();
    }
  },
};
