import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { KindName } from '../../core/descriptors.ts';
import { distFile } from '../../core/dist.ts';
import type { Options } from '../../core/options.ts';
import { filesOfInput } from '../../files/folders.ts';
import { catalog, isPicture, isWholeJob, kinds, mayUseGpu } from '../catalog.ts';
import type { Layer } from '../manifest/manifest.ts';
import { check, type KeyPath, type Mistake } from '../manifest/mistakes.ts';
import type { DiskIndex } from '../store/disk-index.ts';
import { statOf } from '../store/stamps.ts';
import { type Asset, STATS_STEP } from '../task/task.ts';

/** What is to be made of one or more inputs, with every default filled in. */
export interface Recipe {
  kind: KindName;
  options: Options;
  steps: { output: string; options: Options; settings: string }[];
  /** The outputs of the whole job that these inputs are part of, with their options. */
  jobOutputs: Record<string, Options>;
}

let fingerprints: Record<string, string> | undefined;

/** The build hashes each output's code, so that an upgrade rebuilds only what it changes. */
export function codeFingerprints(): Record<string, string> {
  fingerprints ??= JSON.parse(readFileSync(distFile('fingerprints.json'), 'utf8')) as Record<string, string>;
  return fingerprints;
}

const only = (shape: object, options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([key]) => key in shape));

/** Lays `layers` over one another, the last on top. `defaults` may hold options of other kinds too. */
export function recipeOf(
  kind: KindName,
  layers: Layer[],
  defaults: Record<string, Options | null>,
  path: KeyPath,
): { recipe: Recipe; mistakes: Mistake[] } {
  const { job, staging, outputs } = catalog[kind];
  const typed: Options = Object.assign({}, ...layers.map(({ options }) => options));
  const wanted = new Map<string, Options>();
  for (const [output, options] of layers.flatMap((layer) => Object.entries(layer.outputs))) {
    if (options === false) wanted.delete(output);
    else
      wanted.set(output, {
        ...(wanted.get(output) ?? only(outputs[output].shape, defaults[output] ?? {})),
        ...options,
      });
  }

  const mistakes: Mistake[] = [];
  const parse = (schema: typeof job, options: Options, at: KeyPath): Options => {
    const result = check(schema, options, at);
    mistakes.push(...result.mistakes);
    return result.value;
  };
  const options = parse(job, only(job.shape, typed), path);
  const stage = parse(staging, only(staging.shape, typed), path);
  const parsed = new Map(
    [...wanted].map(([output, given]) => [output, parse(outputs[output], given, [...path, 'outputs', output])]),
  );
  const shown = kinds[kind].shipped?.find((output) => parsed.has(output));
  const ships = shown && { ships: { output: shown, options: parsed.get(shown) } };
  const jobOutputs = Object.fromEntries([...parsed].filter(([output]) => isWholeJob(output)));
  const steps = [...parsed]
    .filter(([output]) => !isWholeJob(output))
    .map(([output, own]) => ({
      output,
      options: isPicture(output) ? { ...stage, ...own, ...ships } : own,
    }));
  return {
    mistakes,
    recipe: {
      kind,
      options,
      jobOutputs,
      steps: [...steps, { output: STATS_STEP, options: {} }].map((step) => ({
        ...step,
        settings: JSON.stringify([options, step.options]),
      })),
    },
  };
}

export function weighInput({ input }: Asset, index: DiskIndex): number {
  const files = filesOfInput(resolve(index.folders.base, input), index);
  return files.reduce((sum, file) => sum + (statOf(file)?.size ?? 0), 0);
}

export type AssetIdentity = Pick<Asset, 'job' | 'input' | 'assetPath' | 'guidSeed' | 'origin'>;

export function assetOf(identity: AssetIdentity, recipe: Recipe): Asset {
  const input = JSON.stringify(identity.input);
  return {
    ...identity,
    kind: recipe.kind,
    options: recipe.options,
    steps: recipe.steps.map(({ output, options, settings }) => ({
      output,
      options,
      code:
        codeFingerprints()[`${recipe.kind}/${output}`] + (mayUseGpu({ output, options }) ? codeFingerprints().gpu : ''),
      settings: input + settings,
    })),
    jobOutputs: recipe.jobOutputs,
    inputBytes: 0,
  };
}
