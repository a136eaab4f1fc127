import type { Stats } from 'node:fs';
import type { FileVersion } from '../task/task.ts';
import { stampOf } from './stamps.ts';

/** Whether the file at `path` holds this version. It is read only if its stamp cannot tell. An abort gives false. */
export async function holdsVersion(
  path: string,
  stats: Stats,
  version: FileVersion,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!stats.isFile() || stats.size !== version.bytes) return false;
  if (stampOf(stats) === version.stamp) return true;
  const { hashFile } = await import('./hash-file.ts');
  return (await hashFile(path, signal).catch(() => null)) === version.hash;
}
