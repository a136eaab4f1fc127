import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { gaussiansOf } from '../../src/data/splat/gaussians.ts';
import { memorySource, SH_C0 } from '../../src/data/splat/source.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { DepthSorter } from '../../src/render/depth-sort.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { UPRIGHT } from '../../src/render/scene.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertNear, byteOf, card, draw, failureOf, readPicture } from './support.ts';

const host = new GpuHost();
test.after(() => host.close());

/** A row of a capture, given in upright axes. */
function gaussian({ at: [x, y, z] = [0, 0, 0], size = 0.5, color = [1, 1, 1], opacity = 0.5 }) {
  const shades = color.map((part) => (part - 0.5) / SH_C0);
  return [x, -y, -z, ...Array(3).fill(Math.log(size)), 1, 0, 0, 0, ...shades, Math.log(opacity / (1 - opacity))];
}

async function layerOf(rows, traits = {}) {
  const source = memorySource(Float32Array.from(rows.flat()), 0);
  return { ...(await standalone({}, (context) => gaussiansOf(source, context))).value, transform: UPRIGHT, ...traits };
}

/** From so far that there is no perspective: a unit is 25 pixels, and the middle pixel is on the axis. */
const FROM_AFAR = { width: 101, height: 101, eye: [0, 0, 100], target: [0, 0, 0], fov: 2.3144, background: '000000' };
const show = (layers, settings = {}) =>
  draw(host, { ...layers, framing: { points: card().positions } }, { ...FROM_AFAR, ...settings });
const middleOf = async (layers, settings) => (await show(layers, settings)).at(0.5, 0.5);

const redOverBlue = [gaussian({ color: [1, 0, 0], at: [0, 0, 1] }), gaussian({ color: [0, 0, 1], at: [0, 0, -1] })];

test('a Gaussian falls off by its size, and ends at three deviations', async () => {
  const picture = await show({ gaussians: [await layerOf([gaussian({ size: 0.4, opacity: 0.8 })])] });
  const shades = [0, 10, 20, 31].map((pixels) => picture.at((50.5 + pixels) / 101, 0.5)[0]);
  assertNear(shades, [204, 204 * Math.exp(-0.5), 204 * Math.exp(-2), 0], 1.2);
});

test('Gaussians are sorted for each view, and blended in display colour or in linear light', async () => {
  const gaussians = [await layerOf(redOverBlue)];
  assertNear(await middleOf({ gaussians }), [127.5, 0, 64], 1);
  assertNear(await middleOf({ gaussians }, { eye: [0, 0, -100] }), [64, 0, 127.5], 1);
  assertNear(await middleOf({ gaussians }, { background: '00c800' }), [127.5, 50, 64], 1);
  assertNear(await middleOf({ gaussians }, { background: 'transparent' }), [170, 0, 85, 191], 1.5);
  const inLinearLight = [await layerOf(redOverBlue, { blendsInLinearLight: true })];
  assertNear(await middleOf({ gaussians: inLinearLight }), [byteOf(0.5), 0, byteOf(0.25)], 1);
});

test('hundreds of faint Gaussians add up with no loss', async () => {
  const mist = Array.from({ length: 400 }, () => gaussian({ color: [0.8, 0.8, 0.8], opacity: 0.005 }));
  assertNear((await middleOf({ gaussians: [await layerOf(mist)] }))[0], 204 * (1 - 0.995 ** 400), 1);
});

test('in an antialiased capture, a splat smaller than a pixel fades', async () => {
  const speck = [gaussian({ size: Math.sqrt(0.1) / 25, opacity: 0.8 })];
  assertNear((await middleOf({ gaussians: [await layerOf(speck)] }))[0], 204, 1);
  assertNear((await middleOf({ gaussians: [await layerOf(speck, { antialiased: true })] }))[0], 204 / 2, 1);
});

test('a mesh hides the Gaussians behind it, and glass tints those alone', async () => {
  const gaussians = [await layerOf(redOverBlue)];
  assertNear(await middleOf({ gaussians, meshes: [card({ color: [0, 1, 0, 1] })] }), [127.5, 127.5, 0], 1);
  const glass = card({ color: [0, 1, 0, 0.5], alpha: 'blend' });
  const throughGlass = [0, byteOf(0.5), byteOf(0.214 / 2)];
  assertNear(await middleOf({ gaussians, meshes: [glass] }), [127.5, throughGlass[1] / 2, throughGlass[2] / 2], 1.5);
});

test("a mesh's edge against Gaussians is smooth, with no gap", async () => {
  const wall = await layerOf([gaussian({ color: [0, 0, 1], at: [0, 0, -5], size: 50, opacity: 0.999 })]);
  // The edge runs through the middle of a pixel.
  const picture = await show({ gaussians: [wall], meshes: [card({ color: [0, 1, 0, 1] })] });
  assertNear(picture.at(75.5 / 101, 0.5), [0, byteOf(0.5), byteOf(0.5)], 20);
  assertNear([...picture.at(0.7, 0.5), ...picture.at(0.8, 0.5)], [0, 255, 0, 0, 0, 252], 2);
});

test('an exact camera cuts nothing away, however far its target is', async () => {
  const camera = { eye: [0, 0, 3], target: [0, 0, -100_000], fov: 45 };
  assertNear(await middleOf({ gaussians: [await layerOf(redOverBlue)] }, camera), [127.5, 0, 64], 1);
  assertNear(await middleOf({ meshes: [card()] }, camera), [255, 255, 255]);
});

test('more Gaussians than can be drawn are refused before any is read', async () => {
  const endless = { ...memorySource(new Float32Array(), 0), count: 32_000_001, open: assert.unreachable };
  assert.is((await failureOf(standalone({}, (context) => gaussiansOf(endless, context)))).code, 'too-large');
});

test('a crowd that takes several submissions is all drawn, in order', async () => {
  const specks = Array.from({ length: 70_000 }, () => gaussian({ at: [1.5, 1.5, 0], size: 0.001 }));
  assertNear(await middleOf({ gaussians: [await layerOf([...redOverBlue, ...specks])] }), [127.5, 0, 64], 1);
});

test('the sort lists every splat in view once, farthest first', () => {
  const random = seededRandom(1);
  const centers = Float32Array.from({ length: 4 * 5000 }, (_, at) => (at % 4 === 3 ? 0 : (random() - 0.3) * 40));
  const toCamera = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const depthOf = (index) => centers[4 * index + 2];
  const expected = Array.from({ length: 5000 }, (_, index) => index)
    .filter(
      (index) => depthOf(index) > 1 && [0, 1].every((axis) => Math.abs(centers[4 * index + axis]) <= depthOf(index)),
    )
    .sort((first, second) => depthOf(second) - depthOf(first) || second - first);
  assert.equal([...new DepthSorter(centers).sort({ toCamera, near: 1, slopes: [-1, 1, -1, 1], reach: 3 })], expected);
});

withShared(test)('a real capture with harmonics agrees with the independent renderer', async () => {
  const box = sandbox();
  const capture = shared('corpus/splats/brush-leica.ply');
  const camera = ['--eye=1,1,1', '--target=0,-2,-8', '--fov=60'];
  spawnSync(process.execPath, [
    shared('tools/likeness.mjs'),
    capture,
    '--draw',
    box.path('a.png'),
    '--size=96',
    ...camera,
  ]);
  await box.vrkiln(
    'render',
    capture,
    '-o',
    'b.png',
    '--width=96',
    '--height=96',
    '--background=000000',
    '--set=up=-y',
    ...camera,
  );
  const [theirs, ours] = await Promise.all(['a.png', 'b.png'].map((name) => readPicture(box.read(name))));
  const squares = theirs.pixels.reduce((sum, byte, at) => sum + (byte - ours.pixels[at]) ** 2, 0);
  assert.ok(10 * Math.log10((255 ** 2 * ours.pixels.length) / squares) > 50);
});

test.run();
