import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { type Command, peakMegabytes, printFigure, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const SPLAT_COUNTS = [10_000, 250_000, 1_000_000, 4_000_000];
const STYLE_COUNT = 250_000;

async function measure(label: string, command: Command): Promise<void> {
  const start = performance.now();
  const megabytes = await peakMegabytes(command);
  printFigure(`${label}, whole process`, performance.now() - start, 'ms');
  printFigure('  peak memory, with the GPU process', megabytes, 'MB');
}

export const suite: Suite = {
  options: {},
  async run({ scratch }) {
    const [avatar, capture, picture] = ['avatar.fbx', 'capture.ply', 'picture.png'].map((name) => join(scratch, name));
    writeFileSync(avatar, await sampleAvatarFbx({ triangles: 20_000 }));
    await measure('20,000 triangles to png', vrkiln('render', avatar, '-o', picture));
    await measure(
      'the same to a turntable of 24 frames',
      vrkiln('convert', avatar, '--to', 'turntable', '--out', join(scratch, 'out')),
    );

    for (const count of SPLAT_COUNTS) {
      writeFileSync(capture, sampleCapturePly(count));
      for (const style of count === STYLE_COUNT ? ['gaussian', 'swatch', 'brush', 'obeloid'] : ['gaussian']) {
        await measure(
          `${count} SH3 splats to png, ${style}`,
          vrkiln('render', capture, '-o', picture, '--style', style),
        );
      }
      rmSync(capture);
    }
  },
};
