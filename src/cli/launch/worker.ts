import { loadBundle } from '../../engine/start-up/bytecode.ts';
import type { WorkerMessage } from '../../engine/worker.ts';
import type * as App from './app.ts';

const loading = loadBundle<typeof App>(__dirname, 'app.tasks', require).exports.importWorker();

export const work = async (message: WorkerMessage): Promise<unknown> => (await loading).work(message);
