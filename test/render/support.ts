import sharp from 'sharp';
import * as assert from 'uvu/assert';
import { linearToSrgb } from '../../src/core/srgb.ts';
import { fitCamera } from '../../src/render/camera.ts';
import { takePictures } from '../../src/render/gpu/pictures.ts';

export const byteOf = (linear) => linearToSrgb(linear) * 255;

/** A square in a plane of constant z, anticlockwise from +Z, with the whole texture upright on it. */
export function card(material = {}, { z = 0, half = 1, ...rest } = {}) {
  return {
    positions: Float32Array.of(-half, half, z, -half, -half, z, half, -half, z, half, half, z),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
    uvs: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
    batches: [
      { firstIndex: 0, indexCount: 6, material: { color: [1, 1, 1, 1], alpha: 'opaque', unlit: true, ...material } },
    ],
    ...rest,
  };
}

export const sceneOf = (...meshes) => ({ meshes, framing: { points: meshes[0].positions } });

export function withProbes(picture) {
  const { width, height, channels, pixels } = picture;
  const pixel = (x, y) => [...pixels.subarray((y * width + x) * channels).subarray(0, channels)];
  const drawn = [];
  if (channels === 4) {
    for (let at = 0; at < width * height; at++)
      if (pixels[at * 4 + 3] > 0) drawn.push([at % width, Math.floor(at / width)]);
  }
  const span = (axis) =>
    drawn.reduce(
      ([least, most], place) => [Math.min(least, place[axis]), Math.max(most, place[axis] + 1)],
      [Infinity, 0],
    );
  return {
    ...picture,
    /** The pixel at these fractions of the width and height. */
    at: (across, down) => pixel(Math.floor(across * width), Math.floor(down * height)),
    /** On a transparent background: every pixel that shows, their box, and their area. */
    drawn: () => drawn.map(([x, y]) => pixel(x, y)),
    box: () => ({ x: span(0), y: span(1) }),
    area: () => drawn.reduce((sum, [x, y]) => sum + pixel(x, y)[3] / 255, 0),
  };
}

/** Draws a scene from the front, 100 pixels square unless `settings` say otherwise. */
export async function draw(host, scene, settings = {}) {
  const options = { width: 100, height: 100, view: 'front', ...settings };
  const port = host.connect();
  try {
    return withProbes(await takePictures(port, scene, [fitCamera(scene.framing, options)], options));
  } finally {
    port.close();
  }
}

export async function readPicture(bytes) {
  const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
  return withProbes({ ...info, pixels: data });
}

export function assertNear(actual, expected, tolerance = 3) {
  const [ours, theirs] = [[actual].flat(), [expected].flat()];
  assert.ok(
    theirs.every((value, at) => Math.abs(ours[at] - value) <= tolerance),
    `${ours} is not ${theirs}`,
  );
}

/** The mean difference of two pictures' bytes. */
export function difference(first, second) {
  assert.is(first.pixels.length, second.pixels.length);
  return first.pixels.reduce((sum, byte, at) => sum + Math.abs(byte - second.pixels[at]), 0) / first.pixels.length;
}

export const failureOf = (promise) =>
  promise.then(
    () => assert.unreachable('It should have failed.'),
    (error) => error,
  );
