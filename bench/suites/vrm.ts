import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { compareLooks } from '../avatars/likeness.ts';
import { compareSpeed } from '../avatars/speed.ts';
import { startThree } from '../avatars/three.ts';
import type { Suite } from '../suite.ts';

export const suite: Suite = {
  options: {
    three: 'The folder of the "three" package',
    vrm: 'The folder of the "@pixiv/three-vrm" package',
    vrms: "A folder of MToon VRMs to compare and to time (the corpus's)",
    portraits: 'How many portraits to time (100); 0 for none',
    likeness: 'A folder for the pictures that are compared; "none" for no comparison',
  },
  async run({ options, shared, scratch }) {
    const folder = options.vrms ?? (shared && join(shared, 'corpus', 'avatars'));
    if (!folder || !options.three || !options.vrm) return console.log('  Left out: give --three, --vrm and --vrms.');
    const originals = globSync(options.vrms ? '**/*.vrm' : 'vrm0-*/*.vrm', { cwd: folder, absolute: true }).sort();
    const count = Number(options.portraits ?? 100);
    const models = Array.from({ length: Math.max(count, originals.length) }, (_, index) => {
      const original = originals[index % originals.length];
      const copy = join(scratch, String(index), basename(original).replace(/[^\w.-]/g, '_'));
      mkdirSync(join(copy, '..'));
      copyFileSync(original, copy);
      return copy;
    });
    const peer = await startThree(
      { three: options.three, vrm: options.vrm },
      options.chromium ?? '/usr/bin/chromium',
      scratch,
    );
    try {
      if (options.likeness !== 'none')
        await compareLooks(models.slice(0, originals.length), peer, scratch, options.likeness);
      const library = { models: models.slice(0, count), distinct: Math.min(count, originals.length) };
      const trial = { rounds: Number(options.rounds ?? 3), output: 'portrait', target: 3 };
      if (count > 0) await compareSpeed(library, [peer], trial, scratch);
    } finally {
      await peer.close();
    }
  },
};
