import type { WorkerMessage } from '../../engine/worker.ts';
import { loadApp } from './load-app.ts';

const loading = loadApp(__dirname, 'tasks', require).app.importWorker();

export const work = async (message: WorkerMessage): Promise<unknown> => (await loading).work(message);
