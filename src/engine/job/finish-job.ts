import { join } from 'node:path';
import type { Diagnostic } from '../../core/errors.ts';
import { fold, portablePath } from '../../core/paths.ts';
import { type JobReport, type JobRow, titleOf } from '../../core/report.ts';
import { type Outcome, reportAsset } from '../asset-report.ts';
import type { PlannedJob } from '../plan/plan.ts';
import type { Asset, AssetRecord, Folders, StepRecord } from '../task/task.ts';
import { jobAssetsOf } from './job-assets.ts';
import { type Weighed, weighJob } from './totals.ts';

/** An asset with what is committed of it, whether or not this run looked at it. */
export interface Standing {
  asset: Asset;
  record: AssetRecord | undefined;
  error?: Diagnostic | null;
}

const stepsOf = ({ asset, record }: Standing): StepRecord[] =>
  asset.steps.flatMap(({ output }) => record?.steps[output] ?? []);

function rowOf(standing: Standing, { folder }: PlannedJob, { base, out }: Folders): JobRow {
  const { asset, record, error } = standing;
  const { status: _, ms: __, outputs, ...report } = reportAsset(asset, { status: 'cached', record, error });
  const hashes = new Map(stepsOf(standing).flatMap((step) => step.outputs.map(({ path, hash }) => [path, hash])));
  return {
    ...report,
    name: asset.assetPath.slice(folder.length),
    isBuilt: record !== undefined,
    outputs: outputs.map((output) => ({
      ...output,
      file: portablePath(base, join(out, output.path)),
      href: output.path.slice(folder.length),
      hash: hashes.get(output.path) ?? '',
    })),
  };
}

/** The output is out of date exactly when one of its rows has changed, since they are part of its settings. */
async function withRows(whole: Asset, job: PlannedJob, members: Standing[], folders: Folders): Promise<Asset> {
  const [step] = whole.steps;
  const rows = members
    .filter(({ asset }) => step.output in asset.jobOutputs)
    .map((member) => rowOf(member, job, folders));
  const { hashText } = await import('../store/hash.ts');
  return { ...whole, rows, steps: [{ ...step, settings: step.settings + hashText(JSON.stringify(rows)) }] };
}

/** Brings a job's own outputs up to date with `update`, and adds up its download. Null if there is nothing to say. */
export async function finishJob(
  job: PlannedJob,
  members: Standing[],
  folders: Folders,
  update: (asset: Asset) => Promise<Outcome>,
): Promise<JobReport | null> {
  const report: JobReport = {
    job: job.name,
    outputs: [],
    totals: {},
    budget: job.budget ?? null,
    warnings: [],
    errors: [],
  };
  const weighed = members.map(
    (member): Weighed => ({
      title: titleOf({ input: member.asset.input, member: member.record?.member }),
      steps: stepsOf(member),
    }),
  );
  for (const whole of jobAssetsOf(
    job,
    members.map(({ asset }) => asset),
  )) {
    const { output } = whole.steps[0];
    const namesake = members.find(({ asset }) => fold(asset.assetPath) === fold(whole.assetPath));
    const outcome: Outcome = namesake
      ? {
          status: 'failed',
          error: { code: 'name-clash', message: `${namesake.asset.input} has its name. Rename that.` },
        }
      : await update(await withRows(whole, job, members, folders));
    const { outputs, warnings, error } = reportAsset({ ...whole, input: output }, outcome);
    report.outputs.push(...outputs);
    report.warnings.push(...warnings);
    if (error) report.errors.push(error);
    weighed.push({ title: output, steps: stepsOf({ asset: whole, record: outcome.record }) });
  }
  const { totals, errors } = weighJob(weighed, job.budget);
  report.totals = totals;
  report.errors.push(...errors);
  return report.outputs.length + report.errors.length + Object.keys(totals).length > 0 ? report : null;
}
