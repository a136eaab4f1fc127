import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import { Workbench } from '../splats/workbench.ts';
import type { Suite } from '../suite.ts';

const CORPUS = ['lastchance.splat', 'guitar.compressed.ply', 'playbot-lod0'];

const convert = (bench: Workbench, input: string, output: string, ...settings: string[]): Command =>
  vrkiln(
    'convert',
    input,
    '--to',
    output,
    '--out',
    bench.out,
    ...settings.flatMap((set) => ['--set', `${output}.${set}`]),
  );

async function timeUnfitted(bench: Workbench): Promise<void> {
  const input = await bench.capture('million.ply', 1_000_000);
  const commands = {
    slapsplat: convert(bench, input, 'slapsplat'),
    plain: convert(bench, input, 'vrchat', 'fit=false', 'sh=false'),
    slapsplatWithHarmonics: convert(bench, input, 'slapsplat', 'sh=true'),
    withHarmonics: convert(bench, input, 'vrchat', 'fit=false'),
  };
  const contenders = Object.entries(commands).map(([name, command]) => [name, () => execute(command)]);
  const times = await race(Object.fromEntries(contenders), { rounds: 3, reset: bench.reset });
  printFigure('a million SH3 splats to both prefabs, unfitted', times.withHarmonics, 'ms');
  printFigure('  against slapsplat with harmonics', times.withHarmonics / times.slapsplatWithHarmonics, 'x');
  printFigure('the same without harmonics', times.plain, 'ms');
  printFigure('  against slapsplat', times.plain / times.slapsplat, 'x');
}

/** What LZMA makes of the bytes in a platform's assets. */
function packedBytes(out: string, platform: string, xz: string): number {
  const assets = readdirSync(out).filter((name) => name.includes(`.${platform}.`) && name.endsWith('.asset'));
  const texts = assets.map((name) => readFileSync(join(out, name), 'latin1'));
  const data = texts.flatMap((text) => text.split(/(?:_typelessdata|m_IndexBuffer): /).slice(1));
  // Hex ends at the first character that is no digit.
  const input = Buffer.concat(data.map((hex) => Buffer.from(hex, 'hex')));
  return spawnSync(xz, ['--format=lzma', '-5'], { input, maxBuffer: 2 ** 30 }).stdout.length;
}

async function measureFitted(bench: Workbench, input: string, name: string, xz?: string): Promise<void> {
  bench.reset();
  const start = performance.now();
  const megabytes = await peakMegabytes(convert(bench, input, 'vrchat', 'sh=false'));
  printFigure(`${name} to both prefabs, fitted, without harmonics`, (performance.now() - start) / 1000, 's');
  printFigure('  peak memory, with the GPU process', megabytes, 'MB');
  const { platforms } = JSON.parse(readFileSync(join(bench.out, 'report.json'), 'utf8')).assets[0].stats;
  for (const platform of ['pc', 'quest']) {
    const { splats, likeness, downloadBytes, videoBytes } = platforms[platform];
    printFigure(`  ${platform}: likeness of ${splats} splats`, likeness, 'dB');
    printFigure(`  ${platform}: video memory a splat`, videoBytes / splats, 'bytes');
    printFigure(`  ${platform}: estimated download a splat`, downloadBytes / splats, 'bytes');
    if (xz) printFigure(`  ${platform}: after LZMA`, packedBytes(bench.out, platform, xz) / splats, 'bytes');
  }
}

export const suite: Suite = {
  options: { xz: 'The xz program, to check the estimates of downloads' },
  async run(settings) {
    const { shared, options } = settings;
    const bench = new Workbench(settings);
    await timeUnfitted(bench);
    if (!options.xz) console.log('  Give --xz to check the estimates against LZMA.');
    if (!shared) return measureFitted(bench, await bench.capture('sample.ply', 50_000), 'the sample', options.xz);
    for (const name of CORPUS) await measureFitted(bench, join(shared, 'corpus/splats', name), name, options.xz);
  },
};
