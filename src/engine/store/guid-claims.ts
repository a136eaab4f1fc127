// Two output folders of a project have a lock each, so runs that start together cannot see each other's new files.
// They agree through the one folder that both know and that Unity does not import.

import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { readGuid } from './disk-index.ts';
import { hashText } from './hash.ts';
import { readJson } from './records.ts';
import { statOf } from './stamps.ts';

interface Claim {
  /** The file that wants the GUID. */
  path: string;
  /** A folder that is there until that file has been written, or given up. */
  staging: string;
}

/** Claims a GUID that the project seems to lack, and gives the file that is to have it. */
export function claimGuid(project: string, guid: string, claim: Claim): string {
  const folder = join(tmpdir(), `vrkiln-guids-${process.getuid?.() ?? ''}`);
  const file = join(folder, hashText(`${project}\0${guid}`));
  const own = `${file}-${process.pid}-${process.getBuiltinModule('node:worker_threads').threadId}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(own, JSON.stringify(claim), { flag: 'wx' });
  } catch {
    return claim.path;
  }
  try {
    // A link comes whole, or fails.
    linkSync(own, file);
  } catch (error) {
    const rival = codeOf(error) === 'EEXIST' && readJson<Claim>(file);
    if (rival && (statOf(rival.staging) || readGuid(`${rival.path}.meta`) === guid)) return rival.path;
    renameSync(own, file);
  } finally {
    rmSync(own, { force: true });
  }
  return claim.path;
}
