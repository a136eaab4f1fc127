import type { MessagePort } from 'node:worker_threads';
import { executeTask } from './task/execute.ts';
import type { Task, TaskResult } from './task/task.ts';

export interface WorkerMessage {
  task: Task;
  gpuPort: MessagePort | null;
}

/** The entry point of the pool's threads. */
export async function work({ task, gpuPort }: WorkerMessage): Promise<TaskResult> {
  try {
    return await executeTask(task, gpuPort);
  } finally {
    gpuPort?.close();
  }
}
