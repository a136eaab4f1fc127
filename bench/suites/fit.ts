import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite, SuiteSettings } from '../suite.ts';

const SAMPLE_SPLATS = 90_000;
const SEEDS = ['1', '2', '3', '4'];

/** The worst and the mean of what the independent measure finds, over its seeds. */
function printLikeness(label: string, tool: string, source: string, sidecar: string): void {
  const found = SEEDS.map((seed): number => {
    const text = execFileSync(process.execPath, [tool, source, sidecar, '--seed', seed], { encoding: 'utf8' });
    return JSON.parse(text).psnr;
  });
  printFigure(`  ${label}, worst of ${SEEDS.length} seeds`, Math.min(...found), 'dB');
  printFigure(`  ${label}, mean`, found.reduce((sum, decibels) => sum + decibels) / found.length, 'dB');
}

async function measure(capture: string, { options, shared, scratch }: SuiteSettings): Promise<void> {
  const name = basename(capture);
  const convert = (out: string, ...args: string[]): Command =>
    vrkiln('convert', capture, '--force', '--out', join(scratch, out), ...args);
  let megabytes = 0;
  const ours = async (): Promise<void> => {
    megabytes = await peakMegabytes(convert('fitted', '--to', 'slapsplat', '--set', 'slapsplat.fit=true'), 250);
  };
  printFigure(`${name}: fitting, whole process`, (await race({ ours }, { rounds: 1 })).ours / 1000, 's');
  const { ms, assets } = JSON.parse(readFileSync(join(scratch, 'fitted', 'report.json'), 'utf8'));
  const { stats, outputs } = assets[0];
  printFigure('  peak memory, both processes', megabytes, 'MB');
  printFigure(`  swatches, of ${stats.splats} splats`, stats.kept, '');
  printFigure('  likeness, as reported', stats.likeness, 'dB');

  if (options.splatTransform) {
    const thin = ['--quiet', '--overwrite', '--gpu', 'cpu', capture, '-d', '25%', join(scratch, 'thinned.ply')];
    const { theirs } = await race(
      { theirs: () => execute([process.execPath, options.splatTransform as string, ...thin]) },
      { rounds: 3 },
    );
    printFigure("  time, over splat-transform's -d 25%", ms / theirs, 'x');
  }
  if (!shared) return;
  await execute(convert('plain', '--to', 'slapsplat,ply'));
  const sidecar = outputs.map(({ path }: { path: string }) => path).find((path: string) => path.endsWith('.json'));
  const source = join(scratch, 'plain', sidecar.replace(/slapsplat\.json$/, 'ply'));
  const tool = join(shared, 'tools', 'likeness.mjs');
  printLikeness('unfitted', tool, source, join(scratch, 'plain', sidecar));
  printLikeness('fitted', tool, source, join(scratch, 'fitted', sidecar));
}

export const suite: Suite = {
  options: {
    'splat-transform': "splat-transform's bin/cli.mjs",
    captures: 'Capture files, separated by commas (default: a generated one)',
  },
  async run(settings) {
    const { captures, splatTransform } = settings.options;
    if (!splatTransform) console.log('  The time against splat-transform is left out: it needs --splat-transform.');
    const sample = join(settings.scratch, 'sample.ply');
    if (!captures) writeFileSync(sample, sampleCapturePly(SAMPLE_SPLATS));
    for (const capture of captures?.split(',') ?? [sample]) await measure(capture, settings);
  },
};
