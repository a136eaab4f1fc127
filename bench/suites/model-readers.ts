import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { sampleAvatarFbx, sampleAvatarObj } from '../../src/cli/samples/avatar.ts';
import { printFigure } from '../measure.ts';
import { describeWithUfbx, printAgreement } from '../model-readers/agreement.ts';
import type { Suite } from '../suite.ts';

const ROUNDS = 61;

/** Each file's time in one warm process, loaded many times running, as the ufbx program loads it. */
function timeLoader(paths: string[], threeFolder = ''): number[] {
  const script = fileURLToPath(new URL('../model-readers/time-loader.ts', import.meta.url));
  const args = ['--import', 'tsx', script, String(ROUNDS), threeFolder, ...paths];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

function compareLoaders(paths: string[], three: string | undefined, ufbx: string | undefined): void {
  if (paths.length === 0) return;
  const own = timeLoader(paths);
  const peers = {
    ufbx: ufbx ? describeWithUfbx(ufbx, ROUNDS, paths).map((description) => description?.ms) : [],
    'three.js': three ? timeLoader(paths, three) : [],
  };
  for (const [index, path] of paths.entries()) {
    printFigure(basename(path), own[index], 'ms of CPU');
    for (const [name, { [index]: time }] of Object.entries(peers)) {
      if (time) printFigure(`  ${name} (${time.toFixed(2)} ms)`, time / own[index], 'x ours');
    }
  }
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
    fbx: "A folder of FBX files to time beside the corpus's",
  },
  async run({ options: { three, ufbx, ufbxData, fbx }, shared, scratch }) {
    if (ufbx && ufbxData) printAgreement(ufbxData, ufbx, shared);
    else console.log('  Agreement with ufbx is left out: it needs --ufbx and --ufbx-data.');
    if (!three) console.log('  three.js is left out: it needs --three.');
    if (!ufbx) console.log('  ufbx is left out: it needs --ufbx.');

    const folders = [shared && join(shared, 'corpus', 'avatars'), fbx].filter((folder) => folder !== undefined);
    const real = folders.flatMap((cwd) => globSync('**/*.fbx', { cwd, absolute: true }).sort());
    compareLoaders(real, three, ufbx);
    compareLoaders(await writeSamples(scratch), three, ufbx);
  },
};
