import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { UsageError } from '../../core/errors.ts';

const HEAD_BYTES = 512;

/** Whether something is at `path` whose start does not look like what vrkiln writes there. */
export function isSomeoneElses(path: string, signature: RegExp): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  if (stats.isDirectory()) return true;
  if (!stats.isFile() || stats.size === 0) return false;
  const descriptor = openSync(path, 'r');
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return !signature.test(head.toString('utf8', 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** A flag that is taken for a switch, as in `--trace *.ply`, would name an input as the file to write. */
export function refuseToReplace(flag: string, path: string, signature: RegExp): void {
  if (!isSomeoneElses(path, signature)) return;
  throw new UsageError(`${flag} would replace ${path}, which vrkiln did not write. Name another file.`);
}
