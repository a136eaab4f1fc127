import { type JobReport, type RunState, weightsOf } from '../../../core/report.ts';
import { formatSize, formatWeight } from '../../../core/sizes.ts';
import { element } from './element.ts';
import { nameOf } from './entry.ts';
import { fileLink } from './files.ts';
import { formatCount, formatDate, formatTime } from './format.ts';

function nameOfRun({ manifest, shard }: RunState): string {
  const name = manifest === null ? 'convert' : nameOf(manifest);
  return shard ? `${name}, shard ${shard.index}/${shard.count}` : name;
}

/** What went wrong with a run as a whole, if anything. */
export function troublesOf({ outcome, message, started, unfinished, jobs }: RunState): string[] {
  const undone = unfinished ? `, with ${formatCount(unfinished, 'assets')} not done` : '';
  const endings = {
    finished: [],
    running: [`The run that started on ${formatDate(started)} has not finished. It is still going, or it was killed.`],
    stopped: [`The run stopped early${undone}. ${message}`],
    refused: [`The run did not start, so nothing below was brought up to date. ${message}`],
  };
  return [...endings[outcome], ...jobs.flatMap(({ job, errors }) => errors.map((error) => `${job}: ${error.message}`))];
}

/** A job's own files, and its download on each platform against its budget. */
function jobSummary({ job, outputs, totals, budget }: JobReport): HTMLElement {
  const weights = weightsOf(totals).map((weight) => {
    const meter = budget !== null && element('meter', { max: budget, value: weight.downloadBytes });
    const share =
      budget === null ? '' : ` ${Math.round((100 * weight.downloadBytes) / budget)}% of ${formatSize(budget)} ·`;
    const className = budget !== null && weight.downloadBytes > budget ? 'over' : '';
    return element('span', { className }, meter, `${share} ${weight.label} ${formatWeight(weight)}`);
  });
  return element('p', { className: 'job' }, element('b', {}, job), ...weights, ...outputs.map(fileLink));
}

/** When a manifest last ran, and all that it had to say about no one asset. */
export function runSummary(run: RunState): HTMLElement {
  const { started, ended = started, ms, adapter, pruned, notices, jobs } = run;
  const facts = [
    formatDate(ended),
    ...(ms === undefined ? [] : [`run in ${formatTime(ms)}`]),
    ...(adapter ? [`drawn on ${adapter}`] : []),
    ...(pruned ? [`${formatCount(pruned, 'files')} pruned`] : []),
  ];
  const warnings = [
    ...notices,
    ...jobs.flatMap(({ job, warnings }) => warnings.map(({ message }) => `${job}: ${message}`)),
  ];
  return element(
    'section',
    { className: 'run' },
    element('p', {}, element('b', {}, nameOfRun(run)), ` · ${facts.join(' · ')}`),
    ...jobs.map(jobSummary),
    ...troublesOf(run).map((text) => element('p', { className: 'cause' }, text)),
    ...warnings.map((text) => element('p', { className: 'warning' }, text)),
  );
}
