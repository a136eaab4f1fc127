import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { outputs as descriptors, kinds } from '../../src/engine/catalog.ts';
import { dryRun } from '../../src/engine/dry-run.ts';
import { readManifest } from '../../src/engine/manifest/manifest.ts';
import { recipeOf } from '../../src/engine/plan/assets.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { listMembers, loadMember } from '../../src/engine/task/members.ts';
import { detectKind } from '../../src/files/detect.ts';
import { sceneOf } from '../../src/preview/photograph.ts';
import { fitCamera } from '../../src/render/camera.ts';
import { encodeMaterial } from '../../src/unity/write/material.ts';
import { mergeMaterial } from '../../src/unity/write/material-merge.ts';
import { SavedMaterial } from '../../src/unity/write/saved-material.ts';
import '../support/text-modules.ts';
import { checkFinite, checkOutput, checkScene } from './check.ts';

/** Loads an input, builds its outputs into `out` and describes it, as a task does. A `png` stops at its camera. */
export async function build({ kind, input, options = {}, outputs, out }) {
  const { recipe } = recipeOf(kind, [{ options, outputs }], {}, []);
  const steps = recipe.steps.slice(0, -1);
  const requested = Object.fromEntries(steps.map((step) => [step.output, step.options]));
  const { describe } = await kinds[kind].body();
  const destination = (suffix) => join(out, `asset${suffix}`);
  const { value } = await standalone({ base: dirname(input), destination, requested }, async (context) => {
    const opened = { path: input, kind, options: recipe.options };
    const source = await loadMember(opened, (await listMembers(opened, [], context))[0], context);
    for (const step of steps) {
      if (step.output === 'png') {
        const scene = await sceneOf(source, step.options, context, kinds[kind]);
        checkScene(scene);
        checkFinite(fitCamera(scene.framing, step.options), 'camera');
      } else await (await descriptors[step.output].body()).build(source, step.options, context, kinds[kind]);
    }
    context.addStats(await describe(source, context));
    return context;
  });
  return {
    stats: value.stats,
    written: value.staged.map(({ suffix }) => destination(suffix)),
    read: [...value.footprint.files.keys()].map((path) => resolve(dirname(input), path)),
  };
}

async function exerciseAsset(trial) {
  detectKind(trial.input);
  rmSync(trial.out, { recursive: true, force: true });
  const { stats, written, read } = await build(trial);
  checkFinite(stats, 'stats');
  for (const path of written) await checkOutput(path, readFileSync(path));
  return read;
}

async function exerciseManifest({ input }) {
  const { jobs, out } = readManifest(input);
  // A changed pattern must not send the planner through the rest of the disk.
  const leavesFolder = (pattern) => isAbsolute(pattern) || /\.\.|[~\\]|[{,!]\//.test(pattern);
  const patterns = jobs.flatMap((job) => job.patterns);
  if (out.startsWith(dirname(input)) && !patterns.some(leavesFolder)) await dryRun(input);
}

/** `options` are the material that was generated last time, and the one to merge in. */
function exerciseMerge({ input, options: { base, next } }) {
  const text = readFileSync(input, 'utf8');
  const merged = mergeMaterial({ file: 'it', text, base, next, dataProperties: ['_MainTex'] });
  assert.ok(SavedMaterial.parse(merged ?? encodeMaterial(next)), 'the merged material does not parse');
}

/** Resolves to the files that were read, where that is known. */
export const exercise = async (trial) =>
  (({ manifest: exerciseManifest, material: exerciseMerge })[trial.kind] ?? exerciseAsset)(trial);
