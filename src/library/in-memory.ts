import { join, resolve } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { DiskIndex } from '../engine/store/disk-index.ts';
import { RecordingContext } from '../engine/task/read-context.ts';
import { Workspace } from '../engine/task/workspace.ts';
import { MountedArchive } from '../files/mounted-archive.ts';
import { sourceOf } from '../formats/archive/archive.ts';

const ROOT = resolve('/memory');

/** Runs `work` where `bytes` are the only file, and nothing of the disk can be seen. */
export async function inMemory<Value>(
  bytes: Uint8Array,
  work: (context: ReadContext, path: string) => Promise<Value>,
): Promise<Value> {
  const held = new MountedArchive(ROOT, { members: new Map([['input', () => sourceOf(bytes)]]) });
  const index = new DiskIndex({ base: ROOT, out: ROOT, outHoldsInputs: true });
  const workspace = new Workspace({ index, results: new Map(), held });
  try {
    return await work(new RecordingContext(workspace), join(ROOT, 'input'));
  } finally {
    await workspace.close();
  }
}
