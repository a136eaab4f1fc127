import { renameSync } from 'node:fs';
import { codeOf } from './errors.ts';

const PAUSES_MS = [10, 20, 40, 80, 160, 320];

/** On Windows a virus scanner or an indexer holds each new file for a moment, and a rename fails meanwhile. */
export function renamePatiently(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
