import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { sampleAvatarFbx, sampleAvatarObj } from '../../src/cli/samples/avatar.ts';
import { printFigure } from '../measure.ts';
import { describeWithUfbx, printAgreement } from '../model-readers/agreement.ts';
import type { Suite } from '../suite.ts';

/** Enough for V8 to finish compiling, as it does early in a batch. */
const ROUNDS = 61;

function timeLoader(path: string, ...peer: string[]): { first: number; later: number } {
  const script = fileURLToPath(new URL('../model-readers/time-loader.ts', import.meta.url));
  const args = ['--import', 'tsx', script, path, String(ROUNDS), ...peer];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

async function writeSamples(folder: string): Promise<string[]> {
  const large = { triangles: 70_000, blendShapes: 200, textureSize: 0 };
  const samples = {
    '70k-200-shapes.fbx': await sampleAvatarFbx(large),
    '70k-no-shapes.fbx': await sampleAvatarFbx({ ...large, blendShapes: 0 }),
    '70k-200-shapes-ascii.fbx': await sampleAvatarFbx({ ...large, encoding: 'ascii' }),
    '70k.obj': sampleAvatarObj(large.triangles),
  };
  return Object.entries(samples).map(([name, bytes]) => {
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  });
}

export const suite: Suite = {
  options: {
    three: 'The folder of the three package',
    ufbx: 'A program that loads files with ufbx and describes them (see docs/performance.md)',
    'ufbx-data': "The data folder of ufbx's repository",
  },
  async run({ options: { three, ufbx, ufbxData }, shared, scratch }) {
    if (ufbx && ufbxData) printAgreement(ufbxData, ufbx, shared);
    else console.log('  Agreement with ufbx is left out: it needs --ufbx and --ufbx-data.');
    if (!three) console.log('  three.js is left out: it needs --three.');
    if (!ufbx) console.log('  ufbx is left out: it needs --ufbx.');

    const real = shared ? globSync('corpus/avatars/**/*.fbx', { cwd: shared, absolute: true }).sort() : [];
    for (const path of [...(await writeSamples(scratch)), ...real]) {
      console.log(`  ${basename(path)}`);
      const own = timeLoader(path);
      printFigure('  vrkiln, first load in a process', own.first, 'ms of CPU');
      printFigure('  vrkiln, later loads', own.later, 'ms of CPU');
      const peers = {
        ufbx: ufbx && describeWithUfbx(ufbx, ROUNDS, [path])[0]?.ms,
        'three.js': three && timeLoader(path, three).later,
      };
      for (const [name, time] of Object.entries(peers)) {
        if (time) printFigure(`  ${name}, later loads (${time.toFixed(1)} ms)`, time / own.later, 'x ours');
      }
    }
  },
};
