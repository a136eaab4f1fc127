// How like its capture a prefab is when its own shader draws it, against the shared material's likeness.mjs.
//   node --import tsx test/vrchat/measure.ts SOURCE.ply OUT NAME.pc.prefab [X,Y,Z]
// The views circle the object. Given an eye, they turn on that spot.

import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { vec3 } from 'gl-matrix';
import { sandbox } from '../support/sandbox.ts';
import { shared } from '../support/shared.ts';
import { likeness, viewFrom } from './player.ts';
import { readPrefab } from './prefab.ts';
import { pixelsOf } from './support.ts';
import { player } from './with-player.ts';

const SIZE = 512;
const PITCHES = [5, 25, -5, 40, 15, 30];

const directionsOf = (pitches) =>
  pitches.map((degrees, index) => {
    const [yaw, pitch] = [0.4 + (2 * Math.PI * index) / pitches.length, (degrees * Math.PI) / 180];
    return [Math.cos(yaw) * Math.cos(pitch), Math.sin(pitch), Math.sin(yaw) * Math.cos(pitch)];
  });

export function viewsAround({ min, max }, count = PITCHES.length) {
  const target = vec3.lerp([], min, max, 0.5);
  const distance = 1.25 * Math.max(...vec3.subtract([], max, min));
  const eyeAt = (direction) => vec3.scaleAndAdd([], target, direction, distance);
  return directionsOf(PITCHES.slice(0, count)).map((direction) => ({ eye: eyeAt(direction), target, fov: 45 }));
}

const viewsFrom = (eye) =>
  directionsOf(PITCHES.map(() => -8)).map((direction) => ({
    eye,
    target: vec3.scaleAndAdd([], eye, direction, 2),
    fov: 60,
  }));

/** Squares of four pixels, as likeness.mjs compares them. */
function halved(pixels) {
  const squares = new Float32Array(pixels.length / 4);
  for (const [at, value] of pixels.entries()) {
    const [row, column] = [Math.floor(at / 3 / SIZE), Math.floor(at / 3) % SIZE];
    squares[3 * ((row >> 1) * (SIZE / 2) + (column >> 1)) + (at % 3)] += value / 4;
  }
  return squares;
}

/** PSNR in dB over all the views, on black: by pixels, and by squares. Swatches are drawn with 4x MSAA, as on Quest. */
export async function measure(source, { renderers: [finest] }, views) {
  const picture = sandbox().path('truth.png');
  const [expected, got] = [[], []];
  for (const { eye, target, fov } of views) {
    const camera = [`--eye=${eye}`, `--target=${target}`, `--fov=${fov}`, `--size=${SIZE}`];
    execFileSync(process.execPath, [shared('tools/likeness.mjs'), source, '--draw', picture, ...camera]);
    expected.push(await pixelsOf(picture));
    const samples = finest.textures._Orders ? 1 : 4;
    got.push(Buffer.from(await player.draw([finest], { size: SIZE, fov, samples, views: [viewFrom(eye, target)] })));
  }
  const pictures = [Buffer.concat(expected), Buffer.concat(got)];
  return { pixels: likeness(...pictures), squares: likeness(...pictures.map(halved)) };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [source, out, prefab, eye] = process.argv.slice(2);
  const { stdout } = await sandbox().vrkiln('inspect', resolve(source), '--json', '--set', 'up=-y');
  const views = eye ? viewsFrom(eye.split(',').map(Number)) : viewsAround(JSON.parse(stdout).subjectBounds);
  const { pixels, squares } = await measure(source, readPrefab(out, prefab), views);
  console.log(`${pixels.toFixed(1)} dB by pixels, ${squares.toFixed(1)} by squares of four`);
  process.exit();
}
