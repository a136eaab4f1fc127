import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import { Workbench } from '../splats/workbench.ts';
import type { Suite, SuiteSettings } from '../suite.ts';

const FLOOR = fileURLToPath(new URL('../splats/floor.cjs', import.meta.url));
const LIBRARY_SIZE = 24;
const manifestFor = (inputs: string): string => `jobs:
  library:
    splats: ${inputs}
    outputs: { slapsplat: { sh: true }, quads: {} }
`;

const running = (command: Command) => (): Promise<void> => execute(command);

async function timeMillion(bench: Workbench, rounds: number): Promise<void> {
  const input = await bench.capture('million.ply', 1e6);
  const { peer, reset } = bench;
  reset();
  const megabytes = await peakMegabytes(bench.convert(input));
  const written = readdirSync(bench.out).reduce((sum, name) => sum + statSync(join(bench.out, name)).size, 0);
  writeFileSync(bench.path('million.yaml'), manifestFor('million.ply'));
  const commands: Record<string, Command> = {
    'run with a manifest': vrkiln('run', bench.path('million.yaml')),
    convert: bench.convert(input),
    'convert on a pool thread': bench.convert(input, '--workers', '1'),
    'vrkiln resplat2': vrkiln('resplat2', ...bench.upstreamArguments(input)),
    floor: [process.execPath, FLOOR, input, join(bench.out, 'floor'), `${written}`],
    ...(peer && { resplat2: [peer, ...bench.upstreamArguments(input)] }),
  };
  const contenders = Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, running(command)]));
  const { floor, resplat2, ...ours } = await race(contenders, { rounds, reset });

  printFigure('a million splats: the floor, which only reads and writes', floor, 'ms');
  if (peer) printFigure('a million splats: resplat2', resplat2, 'ms');
  for (const [name, ms] of Object.entries(ours)) {
    printFigure(`a million splats: ${name}`, ms, 'ms');
    printFigure('  times the floor', ms / floor, 'x');
    if (peer) printFigure('  faster than resplat2', resplat2 / ms, 'x');
  }
  printFigure('peak memory of convert', megabytes, 'MB');
  if (peer) printFigure('peak memory of resplat2', await peakMegabytes(commands.resplat2), 'MB');
}

async function timeLibrary(bench: Workbench, rounds: number): Promise<void> {
  const inputs: string[] = [];
  // From a million splats down to ten thousand, which is also the best order for two processes to take them in.
  for (let index = 0; index < LIBRARY_SIZE; index++) {
    const count = Math.round(1e6 / 100 ** (index / (LIBRARY_SIZE - 1)));
    inputs.push(await bench.capture(`library-${index}.ply`, count, index + 1));
  }
  writeFileSync(bench.path('library.yaml'), manifestFor('library-*.ply'));
  const command = vrkiln('run', bench.path('library.yaml'));
  const { peer, reset } = bench;

  async function sideBySide(): Promise<void> {
    const waiting = inputs.entries();
    const drain = async (program: string): Promise<void> => {
      for (const [index, input] of waiting) await execute([program, ...bench.upstreamArguments(input, `${index}`)]);
    };
    if (peer) await Promise.all([drain(peer), drain(peer)]);
  }
  const { ours, theirs } = await race({ ours: running(command), theirs: sideBySide }, { rounds, reset });
  printFigure(`a library of ${LIBRARY_SIZE} captures, 5.5 million splats: run`, ours, 'ms');
  if (peer) printFigure('  faster than two resplat2 processes', theirs / ours, 'x');
  reset();
  printFigure('  peak memory', await peakMegabytes(command), 'MB');
  for (const input of inputs) rmSync(input);
}

async function timeScaling(bench: Workbench, rounds: number): Promise<void> {
  const [small, large] = [await bench.capture('million.ply', 1e6), await bench.capture('ten-million.ply', 1e7)];
  const { reset } = bench;
  const { one, ten } = await race(
    { one: running(bench.convert(small)), ten: running(bench.convert(large)) },
    { rounds, reset },
  );
  printFigure('ten million splats: convert', ten, 'ms');
  printFigure('  times as long as one million', ten / one, 'x');
  reset();
  printFigure('  peak memory', await peakMegabytes(bench.convert(large)), 'MB');
  rmSync(large);
}

/** What a folder's image and order textures come to after LZMA, as in a built world. */
function downloadBytes(folder: string): number {
  const textures = readdirSync(folder).filter((name) => /\.(image|order)\.asset$/.test(name));
  return textures.reduce((sum, name) => {
    const hex = /_typelessdata: (\w*)/.exec(readFileSync(join(folder, name), 'latin1'))?.[1] ?? '';
    const { stdout, error } = spawnSync('xz', ['--format=lzma'], {
      input: Buffer.from(hex, 'hex'),
      maxBuffer: Infinity,
    });
    if (error) throw error;
    return sum + stdout.length;
  }, 0);
}

async function measureCompact(bench: Workbench, _rounds: number, { shared }: SuiteSettings): Promise<void> {
  const { peer, out, reset } = bench;
  if (!peer || !shared) return console.log('  The download comparison needs --resplat2 and VRKILN_SHARED.');
  const real = ['brush-leica.ply', 'brush-yashica.ply', 'scaniverse-leica.spz'];
  // resplat2 reads only the original layout, with no comments.
  await execute(
    vrkiln(
      'convert',
      ...real.map((name) => join(shared, 'corpus/splats', name)),
      '--to',
      'ply',
      '--out',
      bench.path(''),
    ),
  );
  await bench.capture('a tiling of 200,000.ply', 200_000);
  for (const name of [...real, 'a tiling of 200,000']) {
    const input = bench.path(`${name}.ply`);
    writeFileSync(input, readFileSync(input, 'latin1').replace(/^comment .*\n/m, ''), 'latin1');
    reset();
    await execute([peer, ...bench.upstreamArguments(input)]);
    const upstream = downloadBytes(out);
    reset();
    await execute(bench.convert(input, '--set', 'slapsplat.compact=true'));
    printFigure(`compact after LZMA, of resplat2's: ${name}`, downloadBytes(out) / upstream, 'x');
  }
}

const MEASURES = { million: timeMillion, library: timeLibrary, scaling: timeScaling, compact: measureCompact };

export const suite: Suite = {
  options: {
    resplat2: "slapsplat's resplat2, built with gcc -O3",
    measure: `Only these of the splats suite: ${Object.keys(MEASURES)}`,
    rounds: 'How many times each contender runs (5 for splats)',
  },
  async run(settings) {
    const { measure, resplat2, rounds = 5 } = settings.options;
    if (!resplat2) console.log('  Give --resplat2 PATH to compare with it.');
    for (const [name, run] of Object.entries(MEASURES)) {
      if (!measure || measure.includes(name)) await run(new Workbench(settings), Number(rounds), settings);
    }
  },
};
