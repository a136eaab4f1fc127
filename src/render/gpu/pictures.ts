import type { MessagePort } from 'node:worker_threads';
import { AssetError } from '../../core/errors.ts';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.ts';
import { backgroundColor } from '../background.ts';
import type { Size } from '../camera.ts';
import type { Shot } from '../renderer.ts';
import type { Orbit, Scene } from '../scene.ts';
import { patchesOf } from '../screen-area.ts';
import { requestRender } from './client.ts';
import { withMipmaps } from './mipmaps.ts';
import type { Capture, Span } from './protocol.ts';

/** Pictures of one size, one below the other: sRGB, as RGB or as RGBA with straight alpha. */
export interface Pictures extends Size {
  channels: 3 | 4;
  pixels: Buffer;
  span: Span;
}

const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
const toByte = (linear: number): number => Math.round(linearToSrgb(Math.min(linear, 1)) * 255);

/** Copies what was drawn onto a picture that holds the background. Returns whether there was anything. */
function paste({ pixels, bytesPerRow }: Capture, { area, size }: Shot, picture: Buffer, channels: number): boolean {
  let drawn = false;
  for (let row = 0; row < area.height; row++) {
    const rowEnd = row * bytesPerRow + area.width * 4;
    let to = ((area.top + row) * size.width + area.left) * channels;
    for (let from = row * bytesPerRow; from < rowEnd; from += 4, to += channels) {
      const alpha = pixels[from + 3];
      if (alpha === 0) continue;
      drawn = true;
      picture[to] = pixels[from];
      picture[to + 1] = pixels[from + 1];
      picture[to + 2] = pixels[from + 2];
      if (channels === 3) continue;
      picture[to + 3] = alpha;
      if (alpha === 255) continue;
      for (let at = to; at < to + 3; at++) picture[at] = toByte((LINEAR[picture[at]] * 255) / alpha);
    }
  }
  return drawn;
}

/** Draws a scene from each orbit, with one upload. */
export async function takePictures(
  port: MessagePort,
  { framing: _, ...layers }: Scene,
  orbits: Orbit[],
  { width, height, background: option }: Size & { background?: string },
): Promise<Pictures> {
  const size = { width, height };
  const background = backgroundColor(option);
  const shots = orbits.flatMap((orbit, frame) =>
    patchesOf(layers, orbit, size).map((patch) => ({ orbit, size, background, ...patch, frame })),
  );

  const channels = background[3] === 0 ? 4 : 3;
  const pictureBytes = width * height * channels;
  const pixels = Buffer.alloc(pictureBytes * orbits.length, Uint8Array.from(background.slice(0, 3), toByte));
  let drawn = false;
  const span = await requestRender(port, { layers: withMipmaps(layers), shots }, (capture, shot) => {
    drawn = paste(capture, shots[shot], pixels.subarray(shots[shot].frame * pictureBytes), channels) || drawn;
  });
  if (!drawn) {
    throw new AssetError(
      'nothing-drawn',
      'Nothing shows in the picture: all of it is transparent, too small, edge-on or out of view. Aim the camera elsewhere.',
    );
  }
  return { ...size, channels, pixels, span };
}
