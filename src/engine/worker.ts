import type { MessagePort } from 'node:worker_threads';
import { executeTask } from './task/execute.ts';
import { setSpareCore } from './task/overlap.ts';
import type { Task, TaskResult } from './task/task.ts';

export interface WorkerMessage {
  task: Task;
  gpuPort: MessagePort | null;
  /** The pool is running fewer tasks than the machine has cores. */
  hasSpareCore: boolean;
}

/** The entry point of the pool's threads. */
export async function work({ task, gpuPort, hasSpareCore }: WorkerMessage): Promise<TaskResult> {
  setSpareCore(hasSpareCore);
  try {
    return await executeTask(task, gpuPort);
  } finally {
    gpuPort?.close();
  }
}
