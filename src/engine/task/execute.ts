import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import { now } from '../../core/clock.ts';
import type { ReadContext } from '../../core/context.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { AssetError } from '../../core/errors.ts';
import { kinds, outputs } from '../catalog.ts';
import { DiskIndex } from '../store/disk-index.ts';
import { buildsOutputs } from '../store/freshness.ts';
import { COMMIT_FILE, recordPath } from '../store/layout.ts';
import { outputsOf } from '../store/ownership.ts';
import { readRecord } from '../store/records.ts';
import { statOf } from '../store/stamps.ts';
import { diagnose, writingIn } from './diagnose.ts';
import { listMembers, loadMember } from './members.ts';
import { type Destination, StagingContext } from './output-context.ts';
import { type BuiltStep, prepareCommit } from './prepare-commit.ts';
import {
  type AssetRecord,
  type Commit,
  STATS_STEP,
  type Step,
  staleSteps,
  type Task,
  type TaskResult,
} from './task.ts';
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

function destinationOf(task: Task, previous: AssetRecord | undefined, gpuPort: MessagePort | null): Destination {
  const { asset, folders } = task;
  const steps = staleSteps(task).filter(({ output }) => output !== STATS_STEP);
  const [stem, staging] = [join(folders.out, asset.assetPath), join(folders.out, task.staging)];
  let stagedFiles = 0;
  return {
    assetPath: asset.assetPath,
    guidSeed: asset.guidSeed,
    requested: Object.fromEntries(steps.map(({ output, options }) => [output, options])),
    needs: steps.flatMap(({ output, options }) => outputs[output]?.needs?.(options) ?? []),
    earlier: Object.values(previous?.steps ?? {}),
    gpuPort,
    finalPath: (suffix) => stem + suffix.replaceAll('/', sep),
    temporaryPath: () => staging + sep + stagedFiles++,
  };
}

/** A task under way. What it has gathered is wanted whether or not it ends well. */
interface Attempt {
  task: Task;
  start: number;
  workspace: Workspace;
  contexts: StagingContext[];
  outcome: Pick<TaskResult, 'commit' | 'error' | 'warnings' | 'members'>;
}

/** Makes the staging folder, and gives the asset's record, if it has one. */
function begin(task: Task): AssetRecord | undefined {
  const { input, assetPath } = task.asset;
  const { root, base, out } = task.folders;
  confine(root, resolve(base, input), 'It');
  confine(root, join(out, task.staging), 'The output folder');
  confine(root, join(out, assetPath), assetPath);
  // Its parent goes when the run ends, and a late worker must not bring that back.
  inStaging(task, (folder) => mkdirSync(folder));
  // Failing to read a file takes ten times as long as looking for it.
  return statOf(recordPath(out, assetPath)) ? readRecord(out, assetPath) : undefined;
}

async function load(
  { task, outcome }: Attempt,
  previous: AssetRecord | undefined,
  context: ReadContext,
): Promise<unknown> {
  const { asset, folders } = task;
  if (asset.rows) return asset.rows;
  const opened = { path: resolve(folders.base, asset.input), kind: asset.kind, options: asset.options };
  if (!asset.member) outcome.members = await listMembers(opened, task.members ?? [], context);
  if (outcome.members?.[0]?.infix) throw new AssetError('output-changed', 'Its first member has left. Run again.');
  return loadMember(opened, asset.member ?? outcome.members?.[0], context).catch((error) => {
    // Packages of materials and shaders lie among the avatars that use them. One that was an avatar has gone wrong.
    if (!(error instanceof AssetError && error.code === 'no-subject') || outputsOf(previous).length > 0) throw error;
    context.warn('passed-over', error.message);
    return undefined;
  });
}

async function runStep(
  kind: KindDescriptor,
  { output, options }: Step,
  source: unknown,
  context: StagingContext,
): Promise<void> {
  if (source === undefined) return;
  if (output === STATS_STEP) context.addStats(await (await kind.body()).describe(source, context));
  else await (await outputs[output].body()).build(source, options, context, kind);
}

async function buildSteps(
  attempt: Attempt,
  previous: AssetRecord | undefined,
  destination: Destination,
): Promise<BuiltStep[]> {
  const { task, workspace, contexts, outcome } = attempt;
  const built: BuiltStep[] = [];
  for (const step of staleSteps(task)) {
    const { memory, remembered } = previous?.steps[step.output] ?? {};
    const context = new StagingContext(workspace, destination, memory ? JSON.parse(memory) : remembered);
    contexts.push(context);
    const source = await context.once('source', (loading) =>
      context.stage('load', () => load(attempt, previous, loading)),
    );
    try {
      await context.stage(step.output, () => runStep(kinds[task.asset.kind], step, source, context));
      built.push({ step, context });
    } catch (error) {
      // A machine with no GPU adapter is no fault of the asset, whose other outputs are still good.
      if (!(error instanceof AssetError && error.code === 'no-adapter')) throw error;
      outcome.error = diagnose(error);
    }
  }
  return built;
}

function stageCommit({ task, start, outcome }: Attempt, built: BuiltStep[], commit: Commit): void {
  const { record } = commit;
  const names = built.map(({ step }) => step.output);
  if (buildsOutputs(task.asset, names))
    record.built = { time: new Date().toISOString(), ms: Math.round(now() - start) };
  record.member = (task.asset.member ?? outcome.members?.[0])?.name;
  if (outcome.members?.length) record.members = outcome.members;
  inStaging(task, (folder) => writeFileSync(join(folder, COMMIT_FILE), JSON.stringify(commit)));
  outcome.commit = commit;
}

/** Builds a task's steps into its staging folder, and prepares their commit. It never throws. */
export async function executeTask(task: Task, gpuPort: MessagePort | null): Promise<TaskResult> {
  const attempt: Attempt = {
    task,
    start: now(),
    workspace: new Workspace(memoryOf(task)),
    contexts: [],
    outcome: { commit: null, error: null, warnings: [] },
  };
  const { start, workspace, contexts, outcome } = attempt;
  try {
    const previous = begin(task);
    const built = await buildSteps(attempt, previous, destinationOf(task, previous, gpuPort));
    await workspace.finishFiles();
    stageCommit(attempt, built, await prepareCommit(task, previous, built, outcome.warnings));
  } catch (error) {
    outcome.error = diagnose(error);
  }

  await Promise.all(contexts.map((context) => context.closeFiles()));
  await workspace.close();
  const attempted = outcome.error && workspace.attempted.dependencies;
  return { ...outcome, attempted, spans: workspace.spans, start, end: now(), lane: '', adapter: null };
}
