import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { portablePath } from '../../src/core/paths.ts';
import { compareDecoders } from '../avatars/decoders.ts';
import { startF3d } from '../avatars/f3d.ts';
import { copyCorpus, type Library, withHeavyAvatars } from '../avatars/library.ts';
import { canDraw, drawAll, type Peer } from '../avatars/peer.ts';
import { startThree } from '../avatars/three.ts';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

/** Writes a manifest for a 960 x 720 picture of each model, and gives the command that runs it. */
function pictureRun(models: string[], scratch: string): Command {
  const manifest = join(scratch, 'avatars.yaml');
  const job = { models: models.map((model) => portablePath(scratch, model)), outputs: ['png'] };
  writeFileSync(manifest, JSON.stringify({ jobs: { avatars: job } }));
  return vrkiln('run', manifest);
}

const clearOutputs = (scratch: string): void => rmSync(join(scratch, 'out'), { recursive: true, force: true });

/** A peer is timed on the avatars that it can draw, and is not charged for the rest. */
async function compareSpeed(
  { models, distinct }: Library,
  peers: Peer[],
  rounds: number,
  scratch: string,
): Promise<void> {
  const command = pictureRun(models, scratch);
  const contenders: Record<string, () => Promise<void>> = { vrkiln: () => execute(command) };
  const counts: Record<string, number> = { vrkiln: models.length };
  for (const peer of peers) {
    const inputs = models.map(peer.prepare);
    const able: boolean[] = [];
    for (const input of inputs.slice(0, distinct)) able.push(await canDraw(peer, input));
    const drawable = inputs.filter((_, index) => able[index % distinct]);
    contenders[peer.name] = () => drawAll(peer, drawable);
    counts[peer.name] = drawable.length;
  }
  const times = await race(contenders, { rounds, reset: () => clearOutputs(scratch) });
  const rateOf = (name: string): number => (counts[name] * 1000) / times[name];
  for (const name of Object.keys(times)) {
    printFigure(`${name}, ${counts[name]} of ${models.length} avatars at 960 x 720`, rateOf(name), 'avatars/s');
  }
  if (peers.length === 0) return;
  printFigure(
    'vrkiln over the faster peer (target 2.5)',
    rateOf('vrkiln') / Math.max(...peers.map(({ name }) => rateOf(name))),
    'x',
  );
}

/** Memory that creeps would make the long run's peak much higher than the short one's. */
async function measureMemory(models: string[], scratch: string): Promise<void> {
  const mixed = await withHeavyAvatars(models, join(scratch, 'heavy'));
  for (const count of [Math.ceil(mixed.length / 5), mixed.length]) {
    clearOutputs(scratch);
    const peak = await peakMegabytes(pictureRun(mixed.slice(0, count), scratch));
    printFigure(`peak memory, ${count} avatars, a fifth with 4096² textures`, peak, 'MB');
  }
}

export const suite: Suite = {
  options: {
    f3d: 'The f3d program; Xvfb must be on the PATH',
    three: 'The folder of the "three" package',
    chromium: 'The Chromium program, for three.js (/usr/bin/chromium)',
    avatars: 'How many avatars to time (100); 0 for none',
    rounds: 'How many times each contender runs (3)',
    memory: 'How many avatars the memory run has (500); 0 for none',
  },
  async run({ options, shared, scratch }) {
    if (!shared) return console.log('  Left out: it needs the corpus in VRKILN_SHARED.');
    const [timed, weighed] = [Number(options.avatars ?? 100), Number(options.memory ?? 500)];
    const { models, distinct } = copyCorpus(shared, join(scratch, 'library'), Math.max(timed, weighed));
    const peers: Peer[] = [];
    try {
      if (options.f3d) peers.push(await startF3d(options.f3d, scratch));
      else console.log('  f3d is left out: give --f3d.');
      if (options.three) peers.push(await startThree(options.three, options.chromium ?? '/usr/bin/chromium', scratch));
      else console.log('  three.js is left out: give --three.');
      const library = { models: models.slice(0, timed), distinct };
      if (timed > 0) await compareSpeed(library, peers, Number(options.rounds ?? 3), scratch);
    } finally {
      for (const peer of peers) await peer.close();
    }
    if (weighed > 0) await measureMemory(models.slice(0, weighed), scratch);
    await compareDecoders(shared);
  },
};
