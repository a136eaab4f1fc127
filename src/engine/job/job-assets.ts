import { outputs } from '../catalog.ts';
import { codeFingerprints } from '../plan/assets.ts';
import type { Plan, PlannedJob } from '../plan/plan.ts';
import type { Asset } from '../task/task.ts';

/**
 * Each output of a whole job as an asset of its own, so that it is checked, committed and pruned like any other.
 * It has no rows yet. The job's first asset that asks for the output gives its options.
 */
export function jobAssetsOf({ name, folder }: PlannedJob, members: Asset[]): Asset[] {
  const found = new Map<string, Asset>();
  for (const { kind, origin, jobOutputs } of members) {
    for (const [output, options] of Object.entries(jobOutputs)) {
      if (found.has(output)) continue;
      const assetPath = folder + outputs[output].wholeJob?.stem;
      const step = {
        output,
        options,
        code: codeFingerprints()[`${kind}/${output}`],
        settings: JSON.stringify(options),
      };
      const identity = { job: name, kind, input: '.', assetPath, guidSeed: assetPath, origin };
      found.set(output, { ...identity, options: {}, steps: [step], jobOutputs: {}, inputBytes: 0, rows: [] });
    }
  }
  return [...found.values()];
}

export const allJobAssets = ({ jobs, assets }: Plan): Asset[] =>
  jobs.flatMap((job) =>
    jobAssetsOf(
      job,
      assets.filter((asset) => asset.job === job.name),
    ),
  );
