import { spawnSync } from 'node:child_process';
import { vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

/** Every kernel and codec, exactly as users time them. */
export const suite: Suite = {
  options: {},
  async run() {
    const [program, ...args] = vrkiln('bench');
    if (spawnSync(program, args, { stdio: 'inherit' }).status !== 0) throw new Error('vrkiln bench failed.');
  },
};
