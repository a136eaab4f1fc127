// The process in which the product meets the inputs. It runs each trial that it is sent, and answers how it ended.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { AssetError, UsageError } from '../../src/core/errors.ts';
import { exercise } from './exercise.ts';

const watchdog = new Worker(new URL('watchdog.cjs', import.meta.url), { execArgv: [] });
await once(watchdog, 'online');
watchdog.unref();

process.on('message', async (trial) => {
  watchdog.postMessage(trial.caps);
  const outcome = await exercise(trial).then(
    (read) => ({ read }),
    (error) => {
      const isClear = error instanceof AssetError || (error instanceof UsageError && trial.kind === 'manifest');
      return isClear ? { refusal: error.message } : { fault: String(error?.stack ?? error) };
    },
  );
  watchdog.postMessage(null);
  process.send(outcome);
});
process.send('ready');
