import { availableParallelism, cpus } from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import { UsageError } from '../../core/errors.ts';
import { standalone } from '../../engine/standalone.ts';
import { refuseToReplace } from '../../ui/report/foreign.ts';
import { type Baseline, measureAgainst, readBaseline } from '../bench/baseline.ts';
import { CHARTS_SIGNATURE, chartsPage } from '../bench/charts.ts';
import { chooseCases, measureCase, measureMemoryCopy } from '../bench/codecs.ts';
import { profileManifest } from '../bench/profile.ts';
import { type BenchRun, headingOf, tablesOf, tableText } from '../bench/tables.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../progress.ts';

export const handlesSignals = true;

async function timeCodecs(
  filters: string[],
  baseline: Baseline | undefined,
  signal: AbortSignal,
): Promise<Omit<BenchRun, 'machine'>> {
  const cases = await chooseCases(filters);
  console.error(`Timing ${cases.length} kernels and codecs`);
  const results = [];
  for (const chosen of cases) {
    results.push(await measureAgainst(baseline, () => measureCase(chosen)));
    await breathe(undefined, { signal });
  }
  return { results, memoryCopy: await measureMemoryCopy() };
}

export async function execute(invocation: Invocation): Promise<number> {
  const { args, signal } = invocation;
  const [filters, baselinePath, html] = [
    invocation.list('filter'),
    invocation.text('baseline'),
    invocation.text('html'),
  ];
  if (html) refuseToReplace('--html', html, CHARTS_SIGNATURE);
  const baseline = baselinePath === undefined ? undefined : readBaseline(baselinePath);
  const figures = args[0]
    ? await profileManifest(args[0], { only: filters, baseline, signal, onStep: console.error })
    : await timeCodecs(filters, baseline, signal);
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
  const run: BenchRun = { ...figures, machine };

  console.log(
    invocation.isOn('json')
      ? JSON.stringify(run, null, 2)
      : printable([headingOf(run), ...tablesOf(run).map(tableText)].join('\n\n')),
  );
  if (html) await standalone({ destination: () => html }, (context) => context.write('', chartsPage(run)));
  if (baseline && run.results.length > 0 && !run.results.some(({ name }) => baseline.has(name))) {
    throw new UsageError(`${baselinePath} has none of these benchmarks. Save it with the same arguments.`);
  }
  const problems = [
    ...(run.profile?.failures ?? []).map((message) => `failed  ${message}`),
    ...run.results.filter(({ slower }) => slower).map(({ name }) => `${name} is slower than the baseline.`),
  ];
  for (const problem of problems) console.error(printable(problem));
  return problems.length > 0 ? 1 : 0;
}
