import { join, relative } from 'node:path';
import type { MultiBar, SingleBar } from 'cli-progress';
import { type AssetReport, type JobReport, type Report, type Totals, titleOf, weightsOf } from '../core/report.ts';
import { formatSize, formatWeight } from '../core/sizes.ts';
import type { ProgressEvent } from '../engine/build.ts';

const seconds = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** File names may hold escape codes, which must not drive the terminal. */
export const printable = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, '\uFFFD');

const describeTotals = (totals: Totals): string =>
  weightsOf(totals)
    .map((weight) => `${weight.label} ${formatWeight(weight)}`.trim())
    .join('; ');

function linesAbout(asset: AssetReport, onTerminal: boolean): string[] {
  const { status, ms, outputs, stats, warnings, error } = asset;
  if (status === 'cached') return [];
  const lines = warnings.map(({ message }) => `warning ${titleOf(asset)}: ${message}`);
  if (error) return [...lines, `failed  ${error.message}`];
  const written = outputs.reduce((sum, output) => sum + output.bytes, 0);
  const built = `built   ${titleOf(asset)} (${formatSize(written)}, ${seconds(ms)})`;
  if (stats.platforms) return [`${built}: ${describeTotals(stats.platforms)}`, ...lines];
  return onTerminal ? lines : [built, ...lines];
}

function linesAboutJob({ job, totals, budget, warnings, errors }: JobReport): string[] {
  const total = describeTotals(totals);
  return [
    ...(total ? [`total   ${job}: ${total}${budget ? `; the budget is ${formatSize(budget)}` : ''}`] : []),
    ...warnings.map(({ message }) => `warning ${job}: ${message}`),
    ...errors.map(({ message }) => `failed  ${job}: ${message}`),
  ];
}

/** A bar with throughput and time left on a terminal, and a plain line for each asset in a log. */
export class Progress implements Disposable {
  #bars: MultiBar | undefined;
  #bar: SingleBar | undefined;
  #plan = { assets: 0, bytes: 0, start: 0 };
  #done = { assets: 0, bytes: 0 };

  private constructor(private readonly Bars: typeof MultiBar | undefined) {}

  static async open(): Promise<Progress> {
    const onTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb';
    return new Progress(onTerminal ? (await import('cli-progress')).MultiBar : undefined);
  }

  readonly listener = (event: ProgressEvent): void => {
    if (event.type === 'notice') this.#print([event.message]);
    else if (event.type === 'planned') this.#begin(event.toBuild, event.bytes);
    else {
      this.#print(linesAbout(event.asset, this.Bars !== undefined));
      this.#advance(event.bytes);
    }
  };

  /** Prints the summary, and the report if asked. Returns the exit code. */
  finish(report: Report, out: string, asJson: boolean): number {
    this[Symbol.dispose]();
    const count = (status: AssetReport['status']): number =>
      report.assets.filter((asset) => asset.status === status).length;
    const warned = report.assets.filter(({ warnings }) => warnings.length > 0).length;
    const failedJobs = report.jobs.filter(({ errors }) => errors.length > 0).length;
    const extras = {
      'not started': report.unfinished,
      'with warnings': warned,
      'files pruned': report.pruned.length,
      [failedJobs === 1 ? 'job failed as a whole' : 'jobs failed as a whole']: failedJobs,
    };
    const parts = [
      ...(['built', 'cached', 'failed'] as const).map((status) => `${count(status)} ${status}`),
      ...Object.entries(extras).flatMap(([label, amount]) => (amount > 0 ? `${amount} ${label}` : [])),
    ];
    this.#print(report.jobs.flatMap(linesAboutJob));
    this.#print([`${parts.join(', ')} in ${seconds(report.ms)}. See ${join(relative('', out), 'index.html')}`]);
    if (asJson) process.stdout.write(`${JSON.stringify(report)}\n`);
    return count('failed') + failedJobs > 0 ? 1 : 0;
  }

  [Symbol.dispose](): void {
    this.#bars?.stop();
    this.#bars = this.#bar = undefined;
  }

  #begin(assets: number, total: number): void {
    this[Symbol.dispose]();
    if (!this.Bars || assets === 0) return;
    this.#plan = { assets, bytes: total, start: performance.now() };
    this.#done = { assets: 0, bytes: 0 };
    const format = '{bar} {assets} | {speed} | {left}';
    this.#bars = new this.Bars({
      format,
      barsize: 30,
      clearOnComplete: true,
      // Otherwise the terminal is told to cut every line, and with it the cause of a failure.
      linewrap: true,
      barCompleteChar: '█',
      barIncompleteChar: '░',
    });
    this.#bar = this.#bars.create(1, 0, { assets: `0/${assets}`, speed: 'starting', left: '' });
  }

  #advance(inputBytes: number): void {
    if (!this.#bar) return;
    this.#done = { assets: this.#done.assets + 1, bytes: this.#done.bytes + inputBytes };
    // An archive's further members are found only as it is built.
    this.#plan.assets = Math.max(this.#plan.assets, this.#done.assets);
    this.#plan.bytes = Math.max(this.#plan.bytes, this.#done.bytes);
    const elapsed = performance.now() - this.#plan.start;
    // Large assets go first, so bytes alone would promise too much and counts alone too little.
    const share = (this.#done.assets / this.#plan.assets + (this.#done.bytes + 1) / (this.#plan.bytes + 1)) / 2;
    this.#bar.update(share, {
      assets: `${this.#done.assets}/${this.#plan.assets}`,
      speed: `${formatSize((this.#done.bytes * 1000) / elapsed)}/s`,
      left: `${Math.ceil((elapsed * (1 - share)) / share / 1000)} s left`,
    });
  }

  #print(lines: string[]): void {
    if (lines.length === 0) return;
    const text = `${printable(lines.join('\n'))}\n`;
    if (!this.#bars) process.stderr.write(text);
    else {
      this.#bars.log(text);
      this.#bars.update();
    }
  }
}
