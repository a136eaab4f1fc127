import { type Dirent, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { renamePatiently } from '../../core/rename.ts';
import type { AssetRecord, StepRecord } from '../task/task.ts';
import { recordPath } from './layout.ts';
import { statOf } from './stamps.ts';

/** Undefined for a file that is missing, or was cut short by a crash. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    // Trimming drops the byte order mark that PowerShell saves.
    return JSON.parse(readFileSync(path, 'utf8').trimStart());
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return statOf(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    // Another shard has just removed it, or its assets will report why it cannot be used.
    return [];
  }
}

/** The JSON files anywhere below a folder of the state, with forward slashes and without their extension. */
export function namesBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isDirectory()) return namesBelow(folder + sep + entry.name).map((name) => `${entry.name}/${name}`);
    return entry.name.endsWith('.json') ? entry.name.slice(0, -'.json'.length) : [];
  });
}

const isWhole = (step: Partial<StepRecord> | null): boolean =>
  [step?.outputs, step?.warnings, step?.dependencies?.files, step?.dependencies?.queries].every(Array.isArray);

/** A damaged record counts as none, and its asset is rebuilt. */
export function readRecord(out: string, assetPath: string): AssetRecord | undefined {
  const record = readJson<AssetRecord | null>(recordPath(out, assetPath));
  return record?.version === 1 && record.steps && Object.values(record.steps).every(isWhole) ? record : undefined;
}

/** `temporary` is a free name on the same disk. */
export function writeRecord(out: string, assetPath: string, record: AssetRecord, temporary: string): void {
  const path = recordPath(out, assetPath);
  writeFileSync(temporary, JSON.stringify(record));
  mkdirSync(dirname(path), { recursive: true });
  renamePatiently(temporary, path);
}
