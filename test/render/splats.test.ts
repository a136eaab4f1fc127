import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCaptureRows } from '../../src/cli/samples/capture.ts';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { memorySource } from '../../src/data/splat/source.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { buildScene } from '../../src/kinds/splats/scene.ts';
import { axesOf } from '../../src/render/camera.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertNear, byteOf, difference, draw, failureOf } from './support.ts';

const host = new GpuHost();
test.after(() => host.close());

/** A row of a capture with all harmonics, in a PLY's axes: Y is down, and the front is -Z. */
function splat({ at = [0, 0, 0], size = [1, 1, 0.01], turn = [1, 0, 0, 0], color = [1, 1, 1], harmonics = {} }) {
  const row = [...at, ...size.map((half) => Math.log(half / 2.5)), ...turn];
  row.push(...color.map((part) => (part - 0.5) / 0.28209479), 5);
  return [...row, ...Array.from({ length: 45 }, (_, index) => harmonics[index] ?? 0)];
}

async function sceneOf(rows, options = {}) {
  const capture = memorySource(Array.isArray(rows) ? Float32Array.from(rows.flat()) : rows, 3);
  const settings = { style: options.brush ? 'brush' : 'swatch', ...options };
  return (await standalone({}, (context) => buildScene(capture, settings, context))).value;
}

/** From so far that there is no perspective: a unit is 50 of the picture's 200 pixels. */
async function measure(rows, options = {}) {
  const scene = await sceneOf(rows, options);
  const orbit = { target: [0, 0, 0], distance: 100, fieldOfView: (Math.atan(2 / 100) * 360) / Math.PI };
  const framing = { points: scene.framing.points, orbit };
  return draw(host, { ...scene, framing }, { width: 200, height: 200, background: 'transparent', ...options });
}

const shown = (color) => byteOf(color ** 2.2);

test('a capture is upright and not mirrored', async () => {
  const dot = (at, color) => splat({ at, color, size: [0.3, 0.3, 0.01] });
  const picture = await measure([
    dot([0, -1, 0], [1, 0, 0]),
    dot([1, 0, 0], [0, 1, 0]),
    dot([0, 0, 0], [0, 0, 1]),
    dot([0, 0, -1], [1, 1, 1]),
  ]);
  assertNear(picture.at(0.5, 0.25), [255, 0, 0]);
  assertNear(picture.at(0.75, 0.5), [0, 255, 0]);
  assertNear(picture.at(0.5, 0.5), [255, 255, 255]);
});

test("a swatch has the shader's outline, size and colour, with a smooth edge", async () => {
  const picture = await measure([splat({ size: [1.6, 0.8, 0.01], color: [0.8, 0.5, 0.2] })]);
  assertNear([...picture.box().x, ...picture.box().y], [20, 180, 60, 140], 2);
  // The area of |u|^2.2 + |v|^2.2 <= 0.9835.
  assertNear(picture.area() / (80 * 40), 3.196, 0.11);
  assertNear(picture.at(0.5, 0.5), [...[0.8, 0.5, 0.2].map((part) => shown(part)), 255]);
  assert.ok(picture.drawn().filter(([, , , alpha]) => alpha < 255).length > 200);
});

test('a swatch turns with its quaternion', async () => {
  const eighth = Math.PI / 8;
  const picture = await measure([splat({ size: [1.8, 0.2, 0.01], turn: [Math.cos(eighth), 0, 0, Math.sin(eighth)] })]);
  assert.equal([picture.at(0.7, 0.7)[3], picture.at(0.3, 0.3)[3], picture.at(0.7, 0.3)[3]], [255, 255, 0]);
});

test('brightness, gamma and emission act as in the material', async () => {
  const picture = await measure([splat({ color: [0.4, 0.4, 0.4] })], { brightness: 1.5, gamma: 2, emission: 1 });
  assertNear(picture.at(0.5, 0.5)[0], byteOf(0.36 ** 1.4 * 1.36));
});

/** Bands 1 to 3, as 3D Gaussian Splatting defines them. */
const basisAt = ([x, y, z]) => [
  -0.48860251 * y,
  0.48860251 * z,
  -0.48860251 * x,
  1.09254843 * x * y,
  -1.09254843 * y * z,
  0.31539157 * (2 * z * z - x * x - y * y),
  -1.09254843 * x * z,
  0.54627422 * (x * x - y * y),
  -0.59004359 * y * (3 * x * x - y * y),
  2.89061144 * x * y * z,
  -0.4570458 * y * (4 * z * z - x * x - y * y),
  0.37317633 * z * (2 * z * z - 3 * x * x - 3 * y * y),
  -0.4570458 * x * (4 * z * z - x * x - y * y),
  1.44530572 * z * (x * x - y * y),
  -0.59004359 * x * (x * x - 3 * y * y),
];

test('each harmonic tints its own channel as it does in the source', async () => {
  const angles = { yaw: 65, pitch: 25 };
  const [backX, backY, backZ] = axesOf(angles).back;
  for (const [coefficient, weight] of basisAt([-backX, backY, backZ]).entries()) {
    const channel = coefficient % 3;
    const grey = splat({ color: [0.5, 0.5, 0.5], harmonics: { [channel * 15 + coefficient]: 0.4 } });
    const expected = [0, 1, 2].map((each) => shown(each === channel ? 0.5 + 0.4 * weight : 0.5));
    assertNear((await measure([grey], angles)).at(0.5, 0.5), expected, 2.5);
  }
});

test('an obeloid is solid from every side, and has true depth', async () => {
  const egg = [splat({ size: [1.6, 1, 0.6], color: [0.5, 0.5, 0.5] })];
  const [front, side] = [
    await measure(egg, { style: 'obeloid' }),
    await measure(egg, { style: 'obeloid', view: 'side' }),
  ];
  assertNear([front.area() / (80 * 50), side.area() / (30 * 50)], [Math.PI, Math.PI], 0.12);
  assertNear(front.at(0.5, 0.5)[0], shown(0.5));

  // A sheet in front of a ball's centre is pierced by a cap of radius 0.6.
  const ball = splat({ size: [1, 1, 1], color: [1, 0, 0] });
  const sheet = splat({ at: [0, 0, -0.73], size: [1.6, 1.6, 0.01], color: [0, 0, 1] });
  const pierced = await measure([ball, sheet], { style: 'obeloid' });
  assertNear(Math.sqrt(pierced.drawn().filter(([red]) => red > 128).length / Math.PI) / 50, 0.6, 0.04);
});

test("our brush is a ragged stroke with bristle marks, and the user's lies along the swatch", async () => {
  const stroke = [splat({ size: [1.6, 0.8, 0.01], color: [0.6, 0.6, 0.6] })];
  const ours = await measure(stroke, { style: 'brush' });
  assertNear(ours.area() / (160 * 80), 0.7, 0.1);
  assert.ok(new Set(ours.drawn().map(([red]) => red)).size > 15);

  const paintedTop = Buffer.from(
    Array.from({ length: 64 * 64 }, (_, at) => (at < 64 * 32 ? [200, 0, 0] : [255, 255, 255])).flat(),
  );
  const box = sandbox({
    'brush.png': await sharp(paintedTop, { raw: { width: 64, height: 64, channels: 3 } })
      .png()
      .toBuffer(),
    'text.png': 'no',
  });
  const { x, y } = (await measure(stroke, { brush: box.path('brush.png') })).box();
  assertNear([x[1] - x[0], ...y], [80, 60, 140], 2);
  assert.match((await failureOf(sceneOf(stroke, { brush: box.path('text.png') }))).message, /brush .*text\.png/);
});

function ball(count, radius, size, color, random) {
  return Array.from({ length: count }, () => {
    const [height, angle] = [random() * 2 - 1, random() * 2 * Math.PI];
    const around = Math.sqrt(1 - height ** 2);
    const at = [around * Math.cos(angle), height, around * Math.sin(angle)].map((part) => part * radius);
    return splat({
      at,
      size: [size, size, size],
      color,
      turn: [random(), random() - 0.5, random() - 0.5, random() - 0.5],
    });
  });
}

test('the picture is of the object, not of its floaters or of a sky that outnumbers it', async () => {
  const random = seededRandom(2);
  const object = ball(2000, 0.15, 0.015, [1, 0, 0], random);
  for (const others of [ball(30, 9, 0.05, [0, 0, 1], random), ball(10_000, 240, 8, [0, 0, 1], random)]) {
    const { pixels } = await draw(host, await sceneOf([...object, ...others]), { background: '000000' });
    const redShare = pixels.filter((byte, at) => at % 3 === 0 && byte > 128).length / 100 ** 2;
    assertNear(redShare, 0.55, 0.12);
  }
});

test('a room is seen from inside, and an empty box from outside', async () => {
  const random = seededRandom(5);
  const shell = Array.from({ length: 6000 }, (_, index) => {
    const at = [random() * 2 - 1, random() * 2 - 1, random() * 2 - 1];
    at[index % 3] = index % 2 ? 1 : -1;
    return splat({ at: [at[0] * 3, at[1] * 1.3, at[2] * 4], size: [0.3, 0.3, 0.3], color: [0, 0, 1] });
  });
  const show = async (rows) => draw(host, await sceneOf(rows, { style: 'obeloid' }), { background: 'transparent' });
  const room = await show([...shell, ...ball(800, 0.5, 0.08, [1, 0, 0], random)]);
  assertNear([...room.at(0.5, 0.45), ...room.at(0, 0)], [255, 0, 0, 255, 0, 0, 255, 255], 8);
  assert.is((await show(shell)).at(0, 0)[3], 0);
});

test('a place that coarse splats hide is seen from among them, and a hollow object from outside', async () => {
  const random = seededRandom(6);
  const fine = ball(12_000, 3, 0.15, [1, 0, 0], random);
  const place = [...fine, ...ball(1500, 3.7, 0.6, [0, 0, 1], random)];
  for (const view of [undefined, 'front', 'side', 'back']) {
    const { pixels } = await draw(host, await sceneOf(place), { background: '000000', view });
    assertNear(pixels.filter((byte, at) => at % 3 === 0 && byte > 128).length / 100 ** 2, 1, 0.1);
  }
  assert.is((await sceneOf(fine)).framing.orbit, undefined);
});

test('a long, sparse limb of an object stays in the picture', async () => {
  const random = seededRandom(3);
  const neck = Array.from({ length: 150 }, (_, step) =>
    splat({ at: [0, -1 - step / 50, 0], size: [0.05, 0.05, 0.01] }),
  );
  const scene = await sceneOf([...ball(3000, 1, 0.05, [1, 0, 0], random), ...neck]);
  const { y } = (await draw(host, scene, { background: 'transparent' })).box();
  assert.ok(y[0] > 0 && y[0] < 10 && y[1] > 90 && y[1] < 100, `${y}`);
});

test('the order in which splats are stored does not change the picture', async () => {
  const rows = sampleCaptureRows(20_000);
  const stride = rows.length / 20_000;
  const reversed = rows.map((_, at) => rows[rows.length - stride * (1 + Math.floor(at / stride)) + (at % stride)]);
  assert.ok(difference(await draw(host, await sceneOf(rows)), await draw(host, await sceneOf(reversed))) < 0.05);
});

test('splats far smaller than a pixel still add up to a surface', async () => {
  const random = seededRandom(4);
  const dust = Array.from({ length: 20_000 }, () =>
    splat({ at: [random() * 0.3, random() * 0.3, 0], size: [0.004, 0.004, 0.001] }),
  );
  assertNear((await measure(dust)).area() / 15 ** 2, 1, 0.15);
});

test('a capture with nothing opaque is an error', async () => {
  const faint = splat({});
  faint[13] = -5;
  assert.match((await failureOf(sceneOf([faint]))).message, /minOpacity/);
});

test.run();
