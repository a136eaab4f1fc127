import { type MessagePort, parentPort } from 'node:worker_threads';
import { loadApp } from './load-app.ts';

loadApp(__dirname, 'tasks', require)
  .app.importWorker()
  .then(({ serve }) => serve(parentPort as MessagePort));
