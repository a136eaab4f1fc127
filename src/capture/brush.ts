import type { ReadContext } from '../core/context.ts';
import { AssetError, messageOf } from '../core/errors.ts';
import type { RgbaImage } from '../kernels/image.ts';

const WIDTH = 64;
const HEIGHT = 192;
const MAX_BRUSH_SIDE = 1024;

/** From -1 to 1, smooth, and with no period that the eye finds. */
function ripple(at: number): number {
  return (Math.sin(at) + Math.sin(at * 2.31 + 1.7) + Math.sin(at * 4.13 + 0.4)) / 3;
}

/**
 * Our own paint stroke, as slapsplat's shader wants one: red on white and upright. It is kept where there
 * is no blue, and green darkens it into bristle marks.
 */
function defaultBrush(): RgbaImage {
  const pixels = new Uint8Array(WIDTH * HEIGHT * 4).fill(255);
  for (let row = 0; row < HEIGHT; row++) {
    const along = ((row + 0.5) / HEIGHT) * 2 - 1;
    const halfWidth = (0.9 + 0.05 * ripple(along * 5)) * (1 - along ** 4) ** 0.3;
    for (let column = 0; column < WIDTH; column++) {
      const across = ((column + 0.5) / WIDTH) * 2 - 1;
      const bristle = ripple((across + 0.05 * ripple(along * 2)) * 9);
      // The bristles run dry one by one towards the bottom.
      if (Math.abs(across) > halfWidth || along < -0.97 || along > 0.8 + 0.18 * bristle) continue;
      pixels.set([200, Math.round(30 - 30 * bristle), 0], (row * WIDTH + column) * 4);
    }
  }
  return { width: WIDTH, height: HEIGHT, pixels };
}

/** The brush that an option names, or else our own. */
export async function loadBrush(optionPath: string | undefined, context: ReadContext): Promise<RgbaImage> {
  if (!optionPath) return defaultBrush();
  const path = context.resolve(optionPath);
  const bytes = context.read(path);
  const { decodeImage } = await import('../formats/image/decode.ts');
  return decodeImage(bytes, MAX_BRUSH_SIDE).catch((error) => {
    throw new AssetError('bad-brush', `The brush ${context.display(path)} cannot be used. ${messageOf(error)}`);
  });
}
