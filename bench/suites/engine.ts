import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { makeLibrary } from '../library.ts';
import { execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

function timeStartUp(scratch: string): void {
  const [input, out] = [join(scratch, 'small.ply'), join(scratch, 'small')];
  writeFileSync(input, sampleCapturePly(8192));
  const commands = [
    [process.execPath, '-e', '0'],
    vrkiln('--help'),
    vrkiln('convert', input, '--to', 'slapsplat', '--out', out),
  ];
  const timer = fileURLToPath(new URL('../start-up.cjs', import.meta.url));
  const [node, help, convert] = JSON.parse(
    execFileSync(process.execPath, [timer, out, JSON.stringify(commands)], { encoding: 'utf8' }),
  );
  printFigure('node -e 0', node, 'ms');
  printFigure(`--help (${help.toFixed(0)} ms)`, help / node, 'x node');
  printFigure(`convert 8,192 splats to slapsplat (${convert.toFixed(0)} ms)`, convert / node, 'x node');
}

async function timeLibrary(scratch: string, assets: number): Promise<void> {
  const { manifest } = makeLibrary(join(scratch, String(assets)), assets, 100);
  const run = (): Promise<void> => execute(vrkiln('run', manifest));
  const label = `${assets.toLocaleString('en')} tiny captures to slapsplat`;
  printFigure(`${label}, first build`, (await race({ run }, { rounds: 1 })).run, 'ms');
  printFigure(`${label}, nothing changed`, (await race({ run })).run, 'ms');
}

/** What the engine itself costs: start-up, and each asset of a large library. */
export const suite: Suite = {
  options: {},
  async run({ scratch }) {
    timeStartUp(scratch);
    for (const assets of [1000, 10_000]) await timeLibrary(scratch, assets);
  },
};
