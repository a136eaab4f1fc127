// Two output folders of a project have a lock each, so runs that start together cannot see each other's new files.
// They agree through the one folder that both know and that Unity does not import.

import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { codeOf } from '../../core/errors.ts';
import { readGuid } from './disk-index.ts';
import { hashText } from './hash.ts';
import { exists } from './processes.ts';
import { readJson } from './records.ts';

interface Claim {
  path: string;
  pid: number;
}

/** Claims a GUID that the project seems to lack for the file at `path`, and gives the file that is to have it. */
export function claimGuid(project: string, guid: string, path: string): string {
  const folder = join(tmpdir(), `vrkiln-guids-${process.getuid?.() ?? ''}`);
  const file = join(folder, hashText(`${project}\0${guid}`));
  const own = `${file}-${process.pid}-${threadId}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(own, JSON.stringify({ path, pid: process.pid } satisfies Claim), { flag: 'wx' });
  } catch {
    return path;
  }
  try {
    // A link comes whole, or fails.
    linkSync(own, file);
  } catch (error) {
    const claim = codeOf(error) === 'EEXIST' && readJson<Claim>(file);
    const isUnderWay = claim && claim.pid !== process.pid && exists(claim.pid);
    if (claim && (isUnderWay || readGuid(`${claim.path}.meta`) === guid)) return claim.path;
    renameSync(own, file);
  } finally {
    rmSync(own, { force: true });
  }
  return path;
}
