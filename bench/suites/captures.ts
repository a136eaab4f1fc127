import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import { Workbench } from '../splats/workbench.ts';
import type { Suite, SuiteSettings } from '../suite.ts';

const CORPUS = ['lastchance.splat', 'guitar.compressed.ply'];

interface Contest {
  /** A standard PLY, and how many splats it has. */
  source: string;
  count: number;
  out: string;
  peer(...args: string[]): Command;
  likeness(result: string): number;
}

async function timeInTurns(commands: Record<string, Command>, { out }: Contest): Promise<Record<string, number>> {
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out);
  const contenders = Object.entries(commands).map(([name, command]) => [name, () => execute(command)]);
  return race(Object.fromEntries(contenders), { rounds: 3 });
}

const ours = ({ source, out }: Contest, output: string, ...settings: string[]): Command =>
  vrkiln(
    'convert',
    source,
    '--to',
    output,
    '--out',
    out,
    '--force',
    ...['up=-y', ...settings].flatMap((each) => ['--set', each]),
  );

async function compareThinning(contest: Contest, percent: number): Promise<void> {
  const { source, count, out, peer, likeness } = contest;
  const mode = (name: string): Command =>
    peer(source, `--${name}`, `${percent}%`, join(out, `${name}.ply`), '--ply-inria');
  const maxSplats = Math.round((count * percent) / 100);
  const times = await timeInTurns(
    { ours: ours(contest, 'ply', `maxSplats=${maxSplats}`), uniform: mode('decimate') },
    contest,
  );
  await execute(mode('decimate-adaptive'));
  const [own, ...theirs] = [`${basename(source)}.ply`, 'decimate.ply', 'decimate-adaptive.ply'].map((name) =>
    likeness(join(out, name)),
  );
  const detail = `${times.ours.toFixed(0)} ms against ${times.uniform.toFixed(0)}; ${own} dB against ${theirs.join(' and ')}`;
  printFigure(`${basename(source)} to ${percent}%`, times.uniform / times.ours, `x (${detail})`);
}

/** Both files are read back by the peer, which shows that it reads ours. */
async function compareWriting(contest: Contest, suffix: string, command: Command): Promise<void> {
  const { source, out, peer, likeness } = contest;
  const files = [join(out, basename(source) + suffix), join(out, `theirs${suffix}`)];
  const times = await timeInTurns({ ours: command, theirs: peer(source, files[1]) }, contest);
  const figures: string[] = [];
  for (const file of files) {
    await execute(peer(file, join(out, 'back.ply'), '--ply-inria'));
    figures.push(`${likeness(join(out, 'back.ply'))} dB in ${(statSync(file).size / 1e6).toFixed(3)} MB`);
  }
  const detail = `${times.ours.toFixed(0)} ms against ${times.theirs.toFixed(0)}; ${figures.join(' against ')}`;
  printFigure(`${basename(source)} as ${suffix}`, times.theirs / times.ours, `x (${detail})`);
}

async function printGrowth(settings: SuiteSettings): Promise<void> {
  const bench = new Workbench(settings);
  for (const count of [1e6, 1e7]) {
    const command = vrkiln(
      'convert',
      await bench.capture('tiled.ply', count),
      '--to',
      'ply',
      '--out',
      bench.out,
      '--set',
      `maxSplats=${count / 4}`,
    );
    bench.reset();
    const start = performance.now();
    const megabytes = await peakMegabytes(command);
    printFigure(`${count / 1e6} million to a quarter`, performance.now() - start, `ms, ${megabytes.toFixed(0)} MB`);
  }
}

export const suite: Suite = {
  options: {
    'splat-transform': "The path of @playcanvas/splat-transform's bin/cli.mjs",
    captures: 'Objects to thin and write, apart by commas, in place of two from the corpus',
  },
  async run(settings) {
    const { options, shared, scratch } = settings;
    const peerPath = options.splatTransform;
    if (!options.captures) await printGrowth(settings);
    if (!peerPath || !shared)
      return console.log('  The rest is left out: it needs --splat-transform and VRKILN_SHARED.');
    const inputs =
      options.captures?.split(',').map((path) => resolve(path)) ??
      CORPUS.map((name) => join(shared, 'corpus/splats', name));
    for (const input of inputs) {
      const [program, ...args] = vrkiln('convert', input, '--to', 'ply', '--out', scratch, '--json');
      const [{ stats, outputs }] = JSON.parse(execFileSync(program, args, { stdio: 'pipe' }).toString()).assets;
      const source = join(scratch, outputs[0].path);
      const contest: Contest = {
        source,
        count: stats.written,
        out: join(scratch, 'results'),
        peer: (...rest) => [process.execPath, peerPath, '--quiet', '--overwrite', '--gpu', 'cpu', ...rest],
        likeness: (result) =>
          JSON.parse(execFileSync(process.execPath, [join(shared, 'tools/likeness.mjs'), source, result]).toString())
            .psnr,
      };
      for (const percent of [25, 10]) await compareThinning(contest, percent);
      await compareWriting(contest, '.compressed.ply', ours(contest, 'ply', 'ply.compressed=true'));
      await compareWriting(contest, '.sog', ours(contest, 'sog'));
    }
  },
};
