import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listPackage } from '../../files/disk-file.ts';
import { hashText } from './hash.ts';
import { recordsFolder } from './layout.ts';
import { readJson } from './records.ts';
import { settledStampOf, statOf } from './stamps.ts';

interface Listed {
  stamp: string;
  guids: string[];
}

/**
 * The GUIDs in the package at `path`, which `name` stands for in the state. They are saved there, so that a package
 * is gone through once, however many neighbours and runs look for their materials in it.
 */
export function guidsOfPackage(path: string, name: string, out: string): Set<string> {
  const stats = statOf(path);
  const stamp = stats && settledStampOf(stats);
  const state = dirname(recordsFolder(out));
  const saved = join(state, 'packages', `${hashText(name)}.json`);
  const known = readJson<Listed | null>(saved);
  if (stamp && known?.stamp === stamp) return new Set(known.guids);
  const guids = [...(listPackage(path)?.keys() ?? [])];
  try {
    if (stamp && statOf(state)) {
      mkdirSync(dirname(saved), { recursive: true });
      writeFileSync(saved, JSON.stringify({ stamp, guids } satisfies Listed));
    }
  } catch {
    // Without the list the package is only gone through again.
  }
  return new Set(guids);
}
