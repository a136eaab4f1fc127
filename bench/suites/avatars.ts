import { join } from 'node:path';
import { compareDecoders } from '../avatars/decoders.ts';
import { startF3d } from '../avatars/f3d.ts';
import { copyCorpus, withHeavyAvatars } from '../avatars/library.ts';
import type { Peer } from '../avatars/peer.ts';
import { clearOutputs, compareSpeed, pictureRun } from '../avatars/speed.ts';
import { startThree } from '../avatars/three.ts';
import { peakMegabytes, printFigure } from '../measure.ts';
import type { Suite } from '../suite.ts';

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
      if (options.three)
        peers.push(await startThree({ three: options.three }, options.chromium ?? '/usr/bin/chromium', scratch));
      else console.log('  three.js is left out: give --three.');
      const library = { models: models.slice(0, timed), distinct };
      if (timed > 0)
        await compareSpeed(
          library,
          peers,
          { rounds: Number(options.rounds ?? 3), output: 'png', target: 3.5 },
          scratch,
        );
    } finally {
      for (const peer of peers) await peer.close();
    }
    if (weighed > 0) await measureMemory(models.slice(0, weighed), scratch);
    await compareDecoders(shared);
  },
};
