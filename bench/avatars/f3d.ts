import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../measure.ts';
import type { Peer } from './peer.ts';

/** f3d, a process for each picture, on one Xvfb display. */
export async function startF3d(program: string, out: string): Promise<Peer> {
  const display = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x1024x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(display.stdout, 'data');
  return {
    name: 'f3d',
    prepare(model) {
      // It goes by extension.
      if (!model.endsWith('.vrm')) return model;
      copyFileSync(model, `${model}.glb`);
      return `${model}.glb`;
    },
    async draw(model, lane) {
      const picture = join(out, `f3d-${lane}.png`);
      const options = ['--dry-run', '--quiet', '--resolution=960,720', `--output=${picture}`];
      await execute(['env', `DISPLAY=:${String(number).trim()}`, program, model, ...options]);
      return picture;
    },
    close: async () => void display.kill(),
  };
}
