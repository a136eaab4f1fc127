import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleForestFiles } from '../../src/cli/samples/world/forest.ts';
import { execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const CORPUS = ['billiards', 'map-maker', 'ubiq-demo'];
const GUESTS = 12;

function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function timeCorpus(worlds: string, scratch: string): Promise<void> {
  const render = (name: string) => () =>
    execute(vrkiln('render', '--world', join(worlds, name), '-o', join(scratch, 'a.png')));
  const times = await race(Object.fromEntries(CORPUS.map((name) => [name, render(name)])), { rounds: 3 });
  for (const name of CORPUS) printFigure(`${name}, 960 x 720 (target: under 3000)`, times[name], 'ms');

  const avatar = await sampleAvatarFbx();
  const files = Object.fromEntries(Array.from({ length: GUESTS }, (_, index) => [`guest${index}.fbx`, avatar]));
  const jobs = { guests: { models: '*.fbx', world: join(worlds, 'billiards'), outputs: ['png'] } };
  const folder = writeFiles(join(scratch, 'guests'), { ...files, 'jobs.yaml': JSON.stringify({ jobs }) });
  const { all } = await race(
    { all: () => execute(vrkiln('run', join(folder, 'jobs.yaml'), '--force')) },
    { rounds: 1 },
  );
  printFigure(`each of ${GUESTS} avatars in billiards`, all / GUESTS, 'ms');
}

async function timeInstances(scratch: string): Promise<void> {
  const [few, many] = [2000, 20_000].map((count) => {
    const world = writeFiles(join(scratch, String(count)), sampleForestFiles(count));
    return vrkiln('render', '--world', world, '-o', join(scratch, 'a.png'));
  });
  const times = await race({ few: () => execute(few), many: () => execute(many) }, { rounds: 3 });
  printFigure('2,000 prefab instances', times.few, 'ms');
  printFigure('20,000 prefab instances', times.many, 'ms');
  printFigure('their ratio (target: at most 12)', times.many / times.few, 'x');
  printFigure('peak memory for 20,000 (target: 500)', await peakMegabytes(many), 'MB');
}

export const suite: Suite = {
  options: {},
  async run({ shared, scratch }) {
    const worlds = shared && join(shared, 'corpus', 'worlds');
    if (worlds && existsSync(worlds)) await timeCorpus(worlds, scratch);
    else console.log('  Real worlds are left out: VRKILN_SHARED is not set.');
    await timeInstances(scratch);
  },
};
