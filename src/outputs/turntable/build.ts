import type { OutputContext } from '../../core/context.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { AssetError } from '../../core/errors.ts';
import { loadSharp } from '../../formats/image/sharp.ts';
import { photograph, sceneOf } from '../../preview/photograph.ts';
import { fitTurn } from '../../render/camera.ts';
import type { Pictures } from '../../render/gpu/pictures.ts';
import type { TurntableOptions } from './descriptor.ts';

const TURN_MILLISECONDS = 3000;
/** The encoder takes all frames at once. This many pixels are 1 GB. */
const MAX_PIXELS = 2 ** 28;

async function encodeAnimation({ width, height, channels, pixels }: Pictures, frames: number): Promise<Buffer> {
  const sharp = loadSharp();
  const raw = { width, height: height * frames, channels, pageHeight: height };
  const delay = new Array(frames).fill(Math.max(20, Math.round(TURN_MILLISECONDS / frames)));
  return sharp(pixels, { raw, limitInputPixels: false }).webp({ quality: 85, effort: 0, loop: 0, delay }).toBuffer();
}

export async function build(
  source: unknown,
  options: TurntableOptions,
  context: OutputContext,
  kind: KindDescriptor,
): Promise<void> {
  const { width, height, frames } = options;
  if (width * height * frames > MAX_PIXELS) {
    throw new AssetError(
      'too-large',
      `${frames} frames of ${width} x ${height} are more than the 268 million pixels that a turntable can hold. Use fewer or smaller frames.`,
    );
  }
  const scene = await sceneOf(source, options, context, kind);
  const pictures = await photograph(scene, (framing) => fitTurn(framing, options, frames), options, context);
  await context.write('.turntable.webp', await context.stage('encode', () => encodeAnimation(pictures, frames)));
}
