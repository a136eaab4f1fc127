import { realpathSync } from 'node:fs';

/**
 * A path with its links followed. The system's own way also gives each name's true letter case, but fails on
 * Windows RAM disks and some mounted drives, where Node's does not.
 */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return realpathSync(path);
  }
}
