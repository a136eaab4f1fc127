import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { execute, printFigure, vrkiln } from '../measure.ts';
import { pictureOf, type ThreePeer } from './three.ts';

const rgbaOf = (picture: Buffer | string): Promise<Buffer> => sharp(picture).ensureAlpha().raw().toBuffer();

/** PSNR in dB over black, on the pixels that either picture covers wholly. */
function likenessOf(ours: Buffer, theirs: Buffer): number {
  let [squares, count] = [0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    if (ours[at + 3] < 255 && theirs[at + 3] < 255) continue;
    for (let part = at; part < at + 3; part++, count++) {
      squares += ((ours[part] * ours[at + 3] - theirs[part] * theirs[at + 3]) / 255) ** 2;
    }
  }
  return 10 * Math.log10((255 ** 2 * count) / squares);
}

/** Draws each VRM with both programs, at one camera and light. The pictures are left in `keep`, if it is given. */
export async function compareLooks(models: string[], peer: ThreePeer, scratch: string, keep?: string): Promise<void> {
  const ours = join(scratch, 'ours.png');
  for (const model of models) {
    const { shot, picture } = await peer.call<{ shot: object; picture: string }>('reference', peer.prepare(model));
    const settings = Object.entries({ ...shot, background: 'transparent' }).flatMap(([name, value]) => [
      '--set',
      `${name}=${value}`,
    ]);
    await execute(vrkiln('render', model, '-o', ours, ...settings));
    const likeness = likenessOf(await rgbaOf(ours), await rgbaOf(pictureOf(picture)));
    printFigure(`${basename(model)} against three-vrm (target 30)`, likeness, 'dB');
    if (!keep) continue;
    mkdirSync(keep, { recursive: true });
    copyFileSync(ours, join(keep, `${basename(model)}.ours.png`));
    writeFileSync(join(keep, `${basename(model)}.theirs.png`), pictureOf(picture));
  }
}
