import type { MessagePort } from 'node:worker_threads';
import { onExpectMemory } from '../core/expect-memory.ts';
import { setSpareCore } from '../core/overlap.ts';
import { bytesOf, type Share, takeShare } from './shares.ts';
import { executeTask } from './task/execute.ts';
import type { Task, TaskResult } from './task/task.ts';

export interface WorkerMessage {
  task: Task;
  gpuPort: MessagePort | null;
  /** The pool is running fewer tasks than the machine has cores. */
  hasSpareCore: boolean;
  share: Share;
  /** The bytes that the task was guessed to need before it was opened. */
  estimate: number;
}

/** Tells the pool that the task is too large to run beside the others, and waits to be ended. */
function giveWay(): void {
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  if (!parentPort) return;
  parentPort.postMessage('too-large');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

/** The entry point of the pool's threads. */
export async function work({ task, gpuPort, hasSpareCore, share, estimate }: WorkerMessage): Promise<TaskResult> {
  const expected = new Map<string, number>();
  let needed = estimate;
  setSpareCore(hasSpareCore);
  onExpectMemory((what, bytes) => {
    const before = expected.get(what) ?? 0;
    if (!(bytes > before)) return;
    expected.set(what, bytes);
    needed += bytes - before;
    if (needed > bytesOf(share.lanes, share.lane) && !takeShare(share, needed)) giveWay();
  });
  try {
    return await executeTask(task, gpuPort);
  } finally {
    onExpectMemory(undefined);
    gpuPort?.close();
  }
}
