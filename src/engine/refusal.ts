import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { portablePath, resolveTyped } from '../core/paths.ts';
import { knowledgeOf, savePage } from './page.ts';
import type { ManifestOptions } from './prepare-run.ts';
import { openSession } from './session.ts';
import { recordsFolder } from './store/layout.ts';
import { lastRuns } from './store/runs.ts';
import { statOf } from './store/stamps.ts';
import { confine } from './task/workspace.ts';

/** A watcher is refused several times a second. */
const REPEAT_AFTER_MS = 60_000;

/** The manifest may be no valid YAML, so only this line of it is read. */
async function outOf(manifestPath: string): Promise<string> {
  const [line = ''] = /^\uFEFF?["']?out["']?:.*/m.exec(readFileSync(manifestPath, 'utf8')) ?? [];
  const { parse } = await import('yaml');
  return resolveTyped(dirname(manifestPath), String(parse(line)?.out ?? 'out'));
}

/** Says on the page of a manifest's earlier runs that this one was refused, if that folder can be found. */
export async function noteRefusal(manifestPath: string, options: ManifestOptions, message: string): Promise<void> {
  try {
    const { shard, signal, root } = options;
    const out = resolve(options.out ?? (await outOf(manifestPath)));
    confine(root, out, out);
    const manifest = portablePath(out, resolve(manifestPath));
    const last = lastRuns(out).find((run) => run.manifest === manifest);
    const isNoted = last?.message === message && Date.now() - Date.parse(last.started) < REPEAT_AFTER_MS;
    if (isNoted || !statOf(manifestPath) || !(last || statOf(recordsFolder(out)))) return;
    using session = await openSession({ base: dirname(resolve(manifestPath)), out, root }, shard, signal);
    const time = new Date().toISOString();
    const run = { manifest, shard, started: time, ended: time, message, notices: [], jobs: last?.jobs ?? [] };
    savePage({ ...run, outcome: 'refused' }, knowledgeOf(out), session.temporary, false);
  } catch {
    // The refusal itself is what the caller must hear of.
  }
}
