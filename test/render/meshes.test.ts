import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { assertNear, byteOf, card, difference, draw, failureOf, sceneOf } from './support.ts';

const host = new GpuHost();
test.after(() => host.close());

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const BACKGROUND = [0.1, 0.11, 0.13].map(byteOf);

function texture(side, colorAt) {
  const pixels = new Uint8Array(side * side * 4).fill(255);
  for (let at = 0; at < side * side; at++) pixels.set(colorAt(at % side, Math.floor(at / side)), at * 4);
  return { width: side, height: side, pixels };
}

const quarters = (...colors) => texture(16, (x, y) => colors[(y >> 3) * 2 + (x >> 3)]);
const cornersOf = (picture) => [0.25, 0.75].flatMap((down) => [0.25, 0.75].map((across) => picture.at(across, down)));

test('a texture is upright and unmirrored from the front, and mirrored from the back', async () => {
  const scene = sceneOf(card({ texture: quarters(RED, GREEN, BLUE, WHITE) }));
  const front = await draw(host, scene);
  assert.equal(cornersOf(front), [RED, GREEN, BLUE, WHITE]);
  assertNear(front.at(0, 0), BACKGROUND, 0.5);
  assert.equal(cornersOf(await draw(host, scene, { view: 'back' })), [GREEN, RED, WHITE, BLUE]);
});

test('both sides are lit alike, and what faces the camera is near its own colour', async () => {
  const scene = sceneOf(card({ unlit: false, color: [1, 0.5, 0.25, 1] }));
  for (const view of ['front', 'back']) {
    assertNear(
      (await draw(host, scene, { view })).at(0.5, 0.5),
      [1, 0.5, 0.25].map((part) => byteOf(part * 0.9)),
    );
  }
});

test('a mesh with zero normals, or no UVs, shows its colour', async () => {
  const mesh = card({ unlit: false, color: [0, 1, 0, 1] }, { normals: new Float32Array(12), uvs: undefined });
  assertNear((await draw(host, sceneOf(mesh))).at(0.5, 0.5), GREEN);
});

test('frontOnly hides the back, and a picture with nothing in it is an error', async () => {
  const scene = sceneOf(card({ frontOnly: true }));
  assert.equal((await draw(host, scene)).at(0.5, 0.5), WHITE);
  assert.is((await failureOf(draw(host, scene, { view: 'back' }))).code, 'nothing-drawn');
  assert.is(
    (await failureOf(draw(host, sceneOf(card({ alpha: 'cutout', color: [1, 1, 1, 0] }))))).code,
    'nothing-drawn',
  );
});

test('a subject in the colour of the background still counts as drawn', async () => {
  assert.equal((await draw(host, sceneOf(card()), { background: '#ffffff' })).at(0, 0), WHITE);
});

test('cutout drops what is under half alpha, and opaque ignores alpha', async () => {
  const holes = quarters([...RED, 120], [...RED, 135], [...RED, 0], RED);
  const behind = card({ color: [0, 0, 1, 1] }, { z: -0.01 });
  const show = async (alpha) => cornersOf(await draw(host, sceneOf(card({ alpha, texture: holes }), behind)));
  assert.equal(await show('cutout'), [BLUE, RED, BLUE, RED]);
  assert.equal(await show('opaque'), [RED, RED, RED, RED]);
});

test('blending mixes in linear light, even with what is listed later or lies in the same plane', async () => {
  const veil = card({ alpha: 'blend', color: [1, 0, 0, 0.25] });
  for (const z of [-0.1, 0]) {
    const picture = await draw(host, sceneOf(veil, card({ color: [0, 0, 1, 1] }, { z })));
    assertNear(picture.at(0.4, 0.3), [byteOf(0.25), 0, byteOf(0.75)]);
  }
});

test('the solid parts of a blended material hide what is behind them', async () => {
  const front = card({ alpha: 'blend', texture: quarters(RED, [...RED, 0], RED, RED) });
  const behind = card({ alpha: 'blend', texture: quarters(BLUE, BLUE, BLUE, [...BLUE, 100]) }, { z: -0.01 });
  assert.equal(cornersOf(await draw(host, sceneOf(front, behind))), [RED, BLUE, RED, RED]);
});

test('wrap modes and the UV transform apply', async () => {
  const shifted = (wrap) =>
    card({ texture: { ...quarters(RED, GREEN, RED, GREEN), uvTransform: [1, 0, 0, 1, 1, 0], wrap } });
  const show = async (mode) => cornersOf(await draw(host, sceneOf(shifted([mode, 'repeat'])))).slice(0, 2);
  assert.equal(await show('repeat'), [RED, GREEN]);
  assert.equal(await show('mirror'), [GREEN, RED]);
  assert.equal(await show('clamp'), [GREEN, GREEN]);
});

test('vertex colours count only for materials that ask for them', async () => {
  const colors = Uint8Array.from({ length: 16 }, (_, at) => [0, 255, 0, 255][at % 4]);
  assert.equal((await draw(host, sceneOf(card({ vertexColors: true }, { colors })))).at(0.5, 0.5), GREEN);
  assert.equal((await draw(host, sceneOf(card({}, { colors })))).at(0.5, 0.5), WHITE);
});

test('mipmaps turn a fine chequer to an even grey, at any texture size', async () => {
  for (const side of [512, 500]) {
    const chequer = texture(side, (x, y) => ((x + y) % 2 ? WHITE : [0, 0, 0]));
    const picture = await draw(host, sceneOf(card({ texture: chequer })));
    for (let step = 10; step < 90; step++) assertNear(picture.at(step / 100, 0.37), [128, 128, 128], 8);
  }
});

test('on a transparent background edges are partly clear and keep their colour', async () => {
  const picture = await draw(host, sceneOf(card({ color: [1, 0.2, 0, 1] })), {
    background: 'transparent',
    yaw: 60,
    pitch: 25,
  });
  assert.equal(picture.at(0, 0), [0, 0, 0, 0]);
  assert.is(new Set(picture.drawn().map(([, , , alpha]) => Math.round(alpha / 64))).size, 4);
  for (const pixel of picture.drawn()) assertNear(pixel, [255, byteOf(0.2), 0], 4);
});

test('distant scenery is not clipped, and a transform places a mesh', async () => {
  const transform = [1e4, 0, 0, 0, 0, 1e4, 0, 0, 0, 0, 1e4, 0, 0, 0, -1e4, 1];
  const picture = await draw(host, sceneOf(card(), card({ color: [0, 1, 0, 1] }, { transform })), { width: 200 });
  assert.equal([picture.at(0.05, 0.5), picture.at(0.5, 0.5)], [GREEN, WHITE]);
});

test('drawing only the area that the subject covers changes nothing', async () => {
  const subject = card({ texture: quarters(RED, GREEN, BLUE, WHITE) });
  const behindTheEye = card({ alpha: 'cutout', color: [1, 1, 1, 0] }, { z: 1000 });
  const settings = { width: 301, height: 97, yaw: 50, pitch: 30 };
  const [cropped, whole] = [
    await draw(host, sceneOf(subject), settings),
    await draw(host, sceneOf(subject, behindTheEye), settings),
  ];
  assert.ok(difference(cropped, whole) < 0.05);
});

test('an outline is whole at the side of a very wide picture, where perspective stretches it', async () => {
  const shading = { outline: { width: { scale: 0.4 }, color: [1, 0, 0, 1] } };
  const facingAway = card({ frontOnly: true, shading }, { half: 0.2, indices: Uint32Array.of(0, 2, 1, 0, 3, 2) });
  const behindTheEye = card({ alpha: 'cutout', color: [1, 1, 1, 0] }, { z: 1000 });
  const settings = { width: 800, height: 100, eye: [9, 0, 4], target: [9, 0, 0] };
  const cropped = await draw(host, sceneOf(facingAway), settings);
  assert.ok(difference(cropped, await draw(host, sceneOf(facingAway, behindTheEye), settings)) < 0.01);
});

test("an outline whose width is a part of the picture keeps it, whatever the mesh's scale", async () => {
  const shading = { outline: { width: { scale: 0.2 }, onScreen: true, color: [1, 0, 0, 1] } };
  const widthAt = async (scale) => {
    const mesh = card({ frontOnly: true, shading }, { half: 0.5 / scale, indices: Uint32Array.of(0, 2, 1, 0, 3, 2) });
    const transform = [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1];
    const scene = { meshes: [{ ...mesh, transform, normals: mesh.positions }], framing: sceneOf(card()).framing };
    const { x } = (await draw(host, scene, { background: 'transparent' })).box();
    return x[1] - x[0];
  };
  // Half of the 94 pixels that are framed, and corners that move 10 pixels along the diagonals.
  assertNear([await widthAt(1), await widthAt(5), await widthAt(0.2)], Array(3).fill(47 + 10 * Math.SQRT2), 1.5);
});

test('a picture that is drawn in bands has no seam', async () => {
  const { pixels } = await draw(host, sceneOf(card({ color: [0, 1, 0, 1] })), { width: 2400, height: 2400 });
  const greenRows = Array.from({ length: 2400 }, (_, row) => pixels[(row * 2400 + 1200) * 3 + 1] === 255);
  assertNear([greenRows.indexOf(true), greenRows.lastIndexOf(true)], [72, 2328], 1);
  assert.ok(greenRows.slice(73, 2327).every(Boolean));
});

test('an error on the GPU fails that picture alone', async () => {
  // Each buffer must be a multiple of four bytes long.
  const broken = card({ vertexColors: true }, { colors: new Uint8Array(15) });
  assert.is((await failureOf(draw(host, sceneOf(broken)))).code, 'gpu-error');
  assert.equal((await draw(host, sceneOf(card()))).at(0.5, 0.5), WHITE);
});

test.run();
