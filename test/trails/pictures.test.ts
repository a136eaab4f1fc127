import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { catalog } from '../../src/engine/catalog.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/trails/load.ts';
import { buildScene } from '../../src/kinds/trails/scene.ts';
import { fitCamera } from '../../src/render/camera.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { takePictures } from '../../src/render/gpu/pictures.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { drawingJson, pointsAlong, stroke } from './support.ts';

const test = suite('trail pictures');
const SIZE = 256;
/** From this far, with a field of view of 2 atan(1/40), a metre at the origin is half the picture. */
const LENS = { target: [0, 0, 0], distance: 40, fieldOfView: (2 * Math.atan(1 / 40) * 180) / Math.PI };
const PIXELS_PER_METRE = SIZE / 2;
const alongX = stroke(
  [
    [-0.5, 0, 0],
    [0.5, 0, 0],
  ],
  ['FFFFFF'],
  0.25,
);

let host;
let port;
test.before(() => {
  host = new GpuHost();
  port = host.connect();
});
test.after(() => host.close());

function imageOf(pixels) {
  const at = (x, y) => [...pixels.subarray((y * SIZE + x) * 4, (y * SIZE + x + 1) * 4)];
  const alphas = pointsAlong(SIZE * SIZE, (pixel) => pixels[pixel * 4 + 3] / 255);
  return { at, alphas, area: alphas.reduce((sum, alpha) => sum + alpha, 0) };
}

/** Drawn over nothing, so that a pixel's alpha is its coverage. */
async function draw(json, { orbit, ...options } = {}) {
  const box = sandbox({ drawing: json });
  const picture = { width: SIZE, height: SIZE, background: 'transparent' };
  const { value: scene } = await standalone({}, async (context) =>
    buildScene(await load(box.path('drawing'), catalog.trails.job.parse(options), context), picture, context),
  );
  const camera = orbit ? { ...LENS, ...orbit } : fitCamera(scene.framing, picture);
  return imageOf((await takePictures(port, scene, [camera], picture)).pixels);
}

const FRONT = { yaw: 90, pitch: 0 };

test('a line has its stated width from every direction', async () => {
  for (const [yaw, pitch] of [
    [90, 0],
    [270, 0],
    [90, 45],
    [90, 90],
    [90, -70],
    [45, 0],
    [150, 0],
  ]) {
    for (const width of [0.25, 0.1]) {
      const { at } = await draw(drawingJson(alongX), { width, orbit: { yaw, pitch } });
      const across = pointsAlong(SIZE, (y) => at(SIZE / 2, y)[3] / 255).reduce((sum, alpha) => sum + alpha, 0);
      // The shader's soft edge lies inside the line, and takes up to half a pixel from each side.
      assert.ok(Math.abs(across + 0.5 - width * PIXELS_PER_METRE) < 0.8, `${across} pixels at ${yaw}, ${pitch}`);
    }
  }
});

test('ends are round, from the side, from the end and from straight above', async () => {
  const cases = [
    [FRONT, 0.5],
    [{ yaw: 90, pitch: 90 }, 0.5],
    [{ yaw: 0, pitch: 0 }, 0],
  ];
  for (const [orbit, halfLength] of cases) {
    const { alphas } = await draw(drawingJson(alongX), { orbit });
    for (const [pixel, alpha] of alphas.entries()) {
      const [x, y] = [pixel % SIZE, Math.floor(pixel / SIZE)].map((value) => Math.abs(value + 0.5 - SIZE / 2));
      const outside = Math.hypot(Math.max(0, x - halfLength * PIXELS_PER_METRE), y) - 0.125 * PIXELS_PER_METRE;
      if (outside > 1 || outside < -1.7) assert.is(alpha, outside > 0 ? 0 : 1, `at ${x}, ${y}`);
    }
  }
});

test('one point is a disc', async () => {
  const { area } = await draw(drawingJson(stroke([[0, 0, 0]], ['FFFFFF'], 1)), { orbit: { yaw: 20, pitch: 30 } });
  assert.ok(Math.abs(area / (Math.PI * (PIXELS_PER_METRE / 2) ** 2) - 1) < 0.03);
});

test('edges are anti-aliased, and keep the colour of the ink', async () => {
  const { alphas, at } = await draw(drawingJson(alongX), { rotate: [0, 0, 17], color: 'ff8000', orbit: FRONT });
  const edge = [...alphas.keys()].filter((pixel) => alphas[pixel] > 0 && alphas[pixel] < 1);
  assert.ok(edge.length > PIXELS_PER_METRE);
  assert.equal([...new Set(edge.map((pixel) => Math.round(alphas[pixel] * 4)))].sort(), [1, 2, 3]);
  for (const pixel of edge) assert.ok(Math.abs(at(pixel % SIZE, Math.floor(pixel / SIZE))[1] - 128) <= 3);
});

test('emission multiplies the colour', async () => {
  const { at } = await draw(drawingJson(alongX), { color: '902010', emission: 2, orbit: FRONT });
  assert.equal(at(SIZE / 2, SIZE / 2), [255, 64, 32, 255]);
});

test('a gradient passes smoothly through every key, from left to right', async () => {
  const { at } = await draw(drawingJson(alongX), {
    width: 0.05,
    gradient: ['ff0000', '00ff00', '0000ff'],
    orbit: FRONT,
  });
  for (let x = 70; x < 186; x++) {
    const along = (x + 0.5 - 64) / 64;
    const expected = [1 - along, 1 - Math.abs(along - 1), along - 1].map((value) => Math.max(0, value) * 255);
    assert.ok(
      expected.every((value, channel) => Math.abs(at(x, SIZE / 2)[channel] - value) <= 2),
      `at ${x}`,
    );
  }
});

test('a gradient keeps its first and last colour in pixels that it only partly covers', async () => {
  const { alphas, at } = await draw(drawingJson(alongX), {
    width: 0.05,
    gradient: ['ff0000', '0000ff'],
    translate: [0.6 / PIXELS_PER_METRE, 0, 0],
    orbit: FRONT,
  });
  const inked = [...alphas.keys()].filter((pixel) => alphas[pixel] > 0 && pixel % SIZE < 70);
  assert.ok(inked.length > 20 && inked.every((pixel) => at(pixel % SIZE, Math.floor(pixel / SIZE))[2] < 20));
});

test('a drawing of thousands of strokes fills the picture, whichever of them is widest', async () => {
  const dots = pointsAlong(3000, (index) => stroke([[Math.cos(index), Math.sin(index), 0]], ['FFFFFF'], 0.02));
  const { alphas } = await draw(drawingJson(...dots, stroke([[0, 0, 0]], ['FFFFFF'], 1)));
  const top = Math.floor(alphas.findIndex((alpha) => alpha > 0) / SIZE);
  assert.ok(top > 0 && top < SIZE * 0.06, `It starts at row ${top}.`);
});

test("the wave follows VRCMarker's formula", async () => {
  const json = drawingJson(stroke(pointsAlong(SIZE, (index) => [(index + 0.5) / PIXELS_PER_METRE - 1, 0, 0])));
  const gradient = { colors: ['000000', 'ffffff'], mode: 'wave' };
  const { at } = await draw(json, { width: 0.03, gradient, orbit: FRONT });
  for (let x = 0; x < SIZE; x++) {
    assert.ok(Math.abs(at(x, SIZE / 2)[0] - (255 * (Math.sin((7 * x + 7) / 200) + 1)) / 2) < 11, `at ${x}`);
  }
});

test('writing is shown from its front, on whatever wall it is', async () => {
  const bar = (x, color) =>
    stroke(
      [
        [x, 1, 0],
        [x, 0, 0],
      ],
      [color],
      0.2,
    );
  for (const turn of [0, 70, 160, 250]) {
    const { at } = await draw(drawingJson(bar(0, 'FF0000'), bar(1, '0000FF')), { rotate: [0, turn, 0] });
    assert.equal(
      [at(35, SIZE / 2), at(SIZE - 35, SIZE / 2)],
      [
        [255, 0, 0, 255],
        [0, 0, 255, 255],
      ],
    );
  }
});

test('a drawing with no points is refused', async () => {
  assert.is(await draw('[]').catch(({ code }) => code), 'nothing-drawn');
});

withShared(test)('real drawings fill the picture without leaving it', async () => {
  for (const name of ['qvpen-gradient.json', 'qvpen-plain.json', 'openbrush-sketch1.tilt']) {
    const { alphas } = await draw(readFileSync(shared(`formats/samples/${name}`)));
    const inked = [...alphas.keys()].filter((pixel) => alphas[pixel] > 0);
    const sides = [inked.map((pixel) => pixel % SIZE), inked.map((pixel) => Math.floor(pixel / SIZE))];
    assert.ok(
      sides.some((places) => Math.max(...places) - Math.min(...places) > SIZE * 0.7),
      name,
    );
    assert.ok(
      sides.every((places) => Math.min(...places) > 0 && Math.max(...places) < SIZE - 1),
      name,
    );
  }
});

test("in render, --width is the picture's and --set width the line's", async () => {
  const box = sandbox({ 'line.json': drawingJson(alongX) });
  const flags = ['--width', `${SIZE}`, '--height', `${SIZE}`, '--background', 'transparent'];
  for (const [width, settings] of [
    [0.25, []],
    [0.1, ['--set', 'width=0.1']],
  ]) {
    const { code, stderr } = await box.vrkiln('render', 'line.json', '-o', 'line.png', ...flags, ...settings);
    assert.is(code, 0, stderr);
    const { at } = imageOf(await sharp(box.read('line.png')).raw().toBuffer());
    const inked = (pixelAt) => pointsAlong(SIZE, pixelAt).filter(([, , , alpha]) => alpha > 127).length;
    const slimness = inked((y) => at(SIZE / 2, y)) / inked((x) => at(x, SIZE / 2));
    assert.ok(Math.abs(slimness - width / (1 + width)) < 0.015, `${slimness} for ${width}`);
  }
});

test("a model's picture shows a drawing where Unity would, hidden where the model is nearer", async () => {
  const box = sandbox({
    'wall.obj': 'v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nf 1 2 3 4\n',
    'near.json': drawingJson(stroke([[0.5, 1, 0.2]], ['FF0000'], 0.3)),
    'far.json': drawingJson(stroke([[0, 1, 0]], ['00FF00'], 0.3)),
    'jobs.yaml': `jobs:
      both:
        models: wall.obj
        trails: [near.json, { file: far.json, translate: [0, 0, -0.5] }]
        outputs: { png: { width: ${SIZE}, height: ${SIZE}, view: front } }`,
  });
  const { code, stderr } = await box.vrkiln('run', 'jobs.yaml');
  assert.is(code, 0, stderr);
  const { at } = imageOf(await sharp(box.path('out/both/wall.obj.png')).ensureAlpha().raw().toBuffer());
  const row = pointsAlong(SIZE, (x) => at(x, SIZE / 2).join());
  assert.ok(row.includes('255,0,0,255') && row.lastIndexOf('255,0,0,255') < SIZE / 2);
  assert.not.ok(row.includes('0,255,0,255'));
});

test.run();
