import { loadApp } from '../../engine/start-up/bytecode.ts';
import type { WorkerMessage } from '../../engine/worker.ts';
import type * as App from './app.ts';

const loading = loadApp<typeof App>(__dirname, 'tasks', require).app.importWorker();

export const work = async (message: WorkerMessage): Promise<unknown> => (await loading).work(message);
