import { mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { AssetError } from '../../core/errors.ts';
import { renamePatiently } from '../../core/rename.ts';
import { writingIn } from '../task/diagnose.ts';
import type { AssetRecord, Folders } from '../task/task.ts';
import { confine } from '../task/workspace.ts';
import type { Holdings } from './holdings.ts';
import { recordPath, recordsFolder } from './layout.ts';
import { outputsOf } from './ownership.ts';
import { writeRecord } from './records.ts';
import { removeEmptyFolders, removeWithEmptyFolders } from './remove.ts';
import { isSameFile, statOf } from './stamps.ts';

/** What must change in `out` before an asset is checked: its record, and its files if they are to move. */
export interface Handover {
  /** The asset's path afterwards. Until then its `assetPath` is where its files are. */
  to: string;
  record: AssetRecord;
}

/** Unity gives a `.meta` to the files that vrkiln gives none, such as pictures, and scenes refer to those too. */
function moveFiles({ out, root }: Folders, record: AssetRecord, from: string, to: string): void {
  const paths = new Set(outputsOf(record).flatMap(({ path }) => [path, `${path}.meta`]));
  const moves = [...paths]
    .filter((path) => statOf(join(out, path)))
    .map((path) => [path, to + path.slice(from.length)].map((name) => join(out, name)));
  for (const [source, target] of moves) {
    confine(root, target, to);
    if (!statOf(target) || isSameFile(source, target)) continue;
    throw new AssetError('foreign-file', `Its outputs cannot follow it, since ${target} is in the way. Move that.`);
  }
  if (moves.length > 0) mkdirSync(dirname(join(out, to)), { recursive: true });
  for (const [source, target] of moves) renamePatiently(source, target);
  if (moves.length > 0) removeEmptyFolders(dirname(join(out, from)), out);
}

function renamed(record: AssetRecord, from: string, to: string): AssetRecord {
  const steps = Object.entries(record.steps).map(([output, step]) => [
    output,
    {
      ...step,
      // Files name one another, so a new name needs a rebuild.
      settings: posix.basename(from) === posix.basename(to) ? step.settings : '',
      outputs: step.outputs.map((file) => ({ ...file, path: to + file.path.slice(from.length) })),
    },
  ]);
  return { ...record, steps: Object.fromEntries(steps) };
}

/** Moves one asset's files and record. */
export function moveAsset(
  folders: Folders,
  holdings: Holdings,
  from: string,
  { to, record: held }: Handover,
  temporary: string,
): void {
  const { out } = folders;
  const record = renamed(held, from, to);
  writingIn(posix.dirname(to), () => {
    if (from !== to) moveFiles(folders, held, from, to);
    writeRecord(out, to, record, temporary);
    const old = recordPath(out, from);
    if (!isSameFile(old, recordPath(out, to))) removeWithEmptyFolders(old, recordsFolder(out));
  });
  holdings.set(from, undefined);
  holdings.set(to, record);
}

/**
 * Moves an input's files and records, with those of its further members. Its own record goes last, so if this is
 * cut short the next run recognises the input again, and moves the rest.
 */
export function handOver(
  folders: Folders,
  holdings: Holdings,
  from: string,
  handover: Handover,
  temporary: string,
): void {
  const { job, input, source, members = [] } = handover.record;
  for (const infix of [...members.slice(1).map((member) => member.infix), '']) {
    const held = infix ? holdings.get(from + infix) : handover.record;
    const record = held && { ...held, job, input, source };
    if (record) moveAsset(folders, holdings, from + infix, { to: handover.to + infix, record }, temporary);
  }
}
