import { basename, join, resolve } from 'node:path';
import { AssetError, type Diagnostic } from '../../core/errors.ts';
import { fold } from '../../core/paths.ts';
import { realPath } from '../../core/real-path.ts';
import { holdsVersion } from '../store/content.ts';
import { sortLeftovers } from '../store/leftovers.ts';
import { outputsOf, sourceFromOut } from '../store/ownership.ts';
import { isSameFile, stampOf, statOf } from '../store/stamps.ts';
import type { StagedOutput, StagingContext } from './output-context.ts';
import type { AssetRecord, Commit, OutputVersion, Step, Task } from './task.ts';

export interface BuiltStep {
  step: Step;
  context: StagingContext;
}

function isInput(task: Task, built: BuiltStep[], path: string): boolean {
  if (task.inputsInTheWay.some((input) => fold(input) === fold(path))) return true;
  const { base, out } = task.folders;
  const target = realPath(join(out, path));
  const name = fold(basename(target));
  const read = built.flatMap(({ context }) => [...context.footprint.files.keys()]);
  return [task.asset.input, ...read.filter((input) => fold(basename(input)) === name)].some(
    (input) => realPath(resolve(base, input)) === target,
  );
}

/**
 * Compares a task's staged files with what is in `out`, and decides what is to be moved and removed.
 * Nothing in `out` changes here.
 */
export async function prepareCommit(
  task: Task,
  previous: AssetRecord | undefined,
  built: BuiltStep[],
  warnings: Diagnostic[],
): Promise<Commit> {
  const { job, input, origin, assetPath, guidSeed } = task.asset;
  const { out } = task.folders;
  const source = sourceFromOut(task.asset, task.folders);
  const record: AssetRecord = {
    version: 1,
    job,
    input,
    source,
    guidSeed,
    built: previous?.built,
    steps: { ...previous?.steps },
  };
  const earlier = new Map(outputsOf(previous).map((output) => [fold(output.path), output]));
  /** Where the disk ignores letter case, it may have been written under another spelling. */
  const recordOf = (path: string): OutputVersion | undefined => {
    const output = earlier.get(fold(path));
    return output && (output.path === path || isSameFile(join(out, output.path), join(out, path))) ? output : undefined;
  };
  const moves: Commit['moves'] = [];

  async function place({ suffix, file, editable, basedOn }: StagedOutput): Promise<OutputVersion> {
    const path = assetPath + suffix;
    const version: OutputVersion = { path, hash: await file.finish(), bytes: file.bytes, stamp: null };
    const target = join(out, path);
    const stats = statOf(target);
    const recorded = recordOf(path);
    const asRecorded = Boolean(stats && recorded && (await holdsVersion(target, stats, recorded)));
    const unchanged =
      stats && (asRecorded ? recorded?.hash === version.hash : await holdsVersion(target, stats, version));
    if (editable) Object.assign(version, { editable, edited: Boolean(stats && (recorded?.edited || !asRecorded)) });
    if (unchanged) return { ...version, stamp: stampOf(stats) };

    if (stats && !stats.isFile()) throw new AssetError('foreign-file', `${path} is a folder. Move it out of the way.`);
    if (stats && isInput(task, built, path)) {
      throw new AssetError('overwrites-input', `Its output ${path} is itself an input. Choose another output folder.`);
    }
    if (stats && !asRecorded && !editable) {
      if (!recorded && !task.force) {
        throw new AssetError(
          'foreign-file',
          `${path} is already in the output folder, and vrkiln did not write it. Move it, or replace it with --force.`,
        );
      }
      const history = recorded ? 'had been altered since vrkiln wrote it' : 'was not written by vrkiln';
      warnings.push({ code: 'replaced-file', message: `${path} ${history}, and was replaced.` });
    }
    moves.push({ staged: basename(file.path), path, replaces: basedOn });
    return version;
  }

  for (const { step, context } of built) {
    const outputs: OutputVersion[] = [];
    for (const staged of context.staged) outputs.push(await place(staged));
    record.steps[step.output] = {
      origin,
      code: step.code,
      settings: step.settings,
      guidSeed: context.usedGuidSeed,
      ...(Object.keys(context.unusualGuids).length > 0 && { guids: context.unusualGuids }),
      dependencies: context.footprint.dependencies,
      outputs,
      warnings: [...context.footprint.warnings.values()],
      stats: context.stats,
      memory: JSON.stringify(context.toRemember),
      ...(context.shared.length > 0 && { shared: context.shared.map(({ name }) => name) }),
    };
  }

  const stillMade = new Set(outputsOf(record).map(({ path }) => recordOf(path)));
  const leftovers = await sortLeftovers(
    out,
    [...earlier.values()].filter((output) => !stillMade.has(output)),
  );
  warnings.push(...leftovers.warnings);
  const removals = leftovers.removals.filter((path) => !isInput(task, built, path));
  return { assetPath, record, moves, removals, shared: built.flatMap(({ context }) => context.shared) };
}
