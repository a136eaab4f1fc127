import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import { now } from '../../core/clock.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { kinds, outputs } from '../catalog.ts';
import { DiskIndex } from '../store/disk-index.ts';
import { buildsOutputs } from '../store/freshness.ts';
import { COMMIT_FILE } from '../store/layout.ts';
import { outputsOf } from '../store/ownership.ts';
import { readRecord } from '../store/records.ts';
import { diagnose, writingIn } from './diagnose.ts';
import { listMembers, loadMember } from './members.ts';
import { type Destination, StagingContext } from './output-context.ts';
import { type BuiltStep, prepareCommit } from './prepare-commit.ts';
import { STATS_STEP, staleSteps, type Task, type TaskResult } from './task.ts';
import { confine, type RunMemory, Workspace } from './workspace.ts';

let remembered: { runId: string; memory: RunMemory } | undefined;

function memoryOf({ runId, folders }: Task): RunMemory {
  if (remembered?.runId !== runId)
    remembered = { runId, memory: { index: new DiskIndex(folders), results: new Map() } };
  return remembered.memory;
}

function inStaging(task: Task, write: (folder: string) => void): void {
  writingIn('the output folder', () => write(join(task.folders.out, task.staging)));
}

/** Builds a task's steps into its staging folder, and prepares their commit. It never throws. */
export async function executeTask(task: Task, gpuPort: MessagePort | null): Promise<TaskResult> {
  const { asset, folders } = task;
  const start = now();
  const workspace = new Workspace(memoryOf(task));
  const outcome: Pick<TaskResult, 'commit' | 'error' | 'warnings' | 'members'> = {
    commit: null,
    error: null,
    warnings: [],
  };
  const steps = staleSteps(task);
  const contexts: StagingContext[] = [];
  let stagedFiles = 0;
  const destination: Destination = {
    assetPath: asset.assetPath,
    guidSeed: asset.guidSeed,
    requested: Object.fromEntries(
      steps.filter(({ output }) => output !== STATS_STEP).map(({ output, options }) => [output, options]),
    ),
    needs: steps.flatMap(({ output, options }) => outputs[output]?.needs?.(options) ?? []),
    gpuPort,
    finalPath: (suffix) => join(folders.out, asset.assetPath + suffix),
    temporaryPath: () => join(folders.out, task.staging, String(stagedFiles++)),
  };

  try {
    const input = resolve(folders.base, asset.input);
    confine(folders.root, input, 'It');
    confine(folders.root, join(folders.out, task.staging), 'The output folder');
    confine(folders.root, destination.finalPath(''), asset.assetPath);
    // Its parent goes when the run ends, and a late worker must not bring that back.
    inStaging(task, (folder) => mkdirSync(folder));
    const previous = readRecord(folders.out, asset.assetPath);
    const [kind, ...bodies] = await Promise.all([
      kinds[asset.kind].body(),
      ...steps.map(({ output }) => (output === STATS_STEP ? null : outputs[output].body())),
    ]);

    const opened = { path: input, kind: asset.kind, options: asset.options };
    async function load(context: ReadContext): Promise<unknown> {
      if (asset.rows) return asset.rows;
      if (!asset.member) outcome.members = await listMembers(opened, task.members ?? [], context);
      if (outcome.members?.[0]?.infix) throw new AssetError('output-changed', 'Its first member has left. Run again.');
      return loadMember(opened, asset.member ?? outcome.members?.[0], context).catch((error) => {
        // Packages of materials and shaders lie among the avatars that use them. One that was an avatar has gone wrong.
        if (!(error instanceof AssetError && error.code === 'no-subject') || outputsOf(previous).length > 0)
          throw error;
        context.warn('passed-over', error.message);
        return undefined;
      });
    }

    const built: BuiltStep[] = [];
    for (const [index, step] of steps.entries()) {
      const { memory, remembered } = previous?.steps[step.output] ?? {};
      const context = new StagingContext(workspace, destination, memory ? JSON.parse(memory) : remembered);
      contexts.push(context);
      const source = await context.once('source', (loading) => context.stage('load', () => load(loading)));
      const output = bodies[index];
      try {
        await context.stage(step.output, async () => {
          if (source === undefined) return;
          if (output) await output.build(source, step.options, context, kinds[asset.kind]);
          else context.addStats(await kind.describe(source, context));
        });
        built.push({ step, context });
      } catch (error) {
        // A machine with no GPU adapter is no fault of the asset, whose other outputs are still good.
        if (!(error instanceof AssetError && error.code === 'no-adapter')) throw error;
        outcome.error = diagnose(error);
      }
    }

    await workspace.finishFiles();
    const commit = await prepareCommit(task, previous, built, outcome.warnings);
    if (
      buildsOutputs(
        asset,
        built.map(({ step }) => step.output),
      )
    ) {
      commit.record.built = { time: new Date().toISOString(), ms: Math.round(now() - start) };
    }
    commit.record.member = (asset.member ?? outcome.members?.[0])?.name;
    if (outcome.members?.length) commit.record.members = outcome.members;
    inStaging(task, (folder) => writeFileSync(join(folder, COMMIT_FILE), JSON.stringify(commit)));
    outcome.commit = commit;
  } catch (error) {
    outcome.error = diagnose(error);
  }

  await Promise.all(contexts.map((context) => context.closeFiles()));
  await workspace.close();
  const attempted = outcome.error && workspace.attempted.dependencies;
  return { ...outcome, attempted, spans: workspace.spans, start, end: now(), lane: '', adapter: null };
}
