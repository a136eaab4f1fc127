import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadSplats } from '../../bench/splats/differences.ts';
import { splatAttributes, splatGlbOf } from '../../src/cli/samples/capture-formats/gltf.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertMapped, assertNear, assertRefused, decoded, loaded, randomSplats } from './support.ts';

const SPLATTING = 'KHR_gaussian_splatting';
const splats = randomSplats(12, 3);
const before = valuesOf(splats);
const glbWith = (edit, extra) => splatGlbOf(splatAttributes(splats), edit, extra);
const primitiveOf = (json) => json.meshes[0].primitives[0];

test('each node that draws the splats places a copy, through its parents', async () => {
  const placed = await decoded(
    glbWith((json) => {
      const quarterAboutY = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
      json.nodes = [
        { children: [1, 2], translation: [1, 2, 3] },
        { mesh: 0, rotation: quarterAboutY, scale: [2, 2, 2] },
        { mesh: 0, scale: [-1, 1, 1] },
      ];
    }),
  );
  assertMapped(placed.slice(0, 12), before, ([x, y, z]) => [-(1 + 2 * z), -(2 + 2 * y), 3 - 2 * x]);
  assertMapped(placed.slice(12), before, ([x, y, z]) => [-(1 - x), -(2 + y), 3 + z]);
});

test('primitives of a lower degree get zeros, and indices pick splats', async () => {
  const file = glbWith(
    (json) => {
      const attributes = Object.entries(primitiveOf(json).attributes).filter(([name]) => !/DEGREE_[23]/.test(name));
      const indices =
        json.accessors.push({
          bufferView: json.bufferViews.length - 1,
          componentType: 5121,
          count: 2,
          type: 'SCALAR',
        }) - 1;
      json.meshes[0].primitives.push({ ...primitiveOf(json), attributes: Object.fromEntries(attributes), indices });
    },
    Uint8Array.of(7, 2),
  );
  const lowered = (splat) => ({
    ...splat,
    harmonics: splat.harmonics.map((value, index) => (index % 15 < 3 ? value : 0)),
  });
  assertAlike(await decoded(file), [...before, lowered(before[7]), lowered(before[2])]);
});

test("the drafts' names, colours and logarithmic sizes are read", async () => {
  const attributes = splatAttributes(splats);
  const file = splatGlbOf({
    POSITION: attributes.POSITION,
    _ROTATION: attributes[`${SPLATTING}:ROTATION`],
    _SCALE: before.map(({ logSizes }) => logSizes),
    COLOR_0: before.map(({ color, opacity }) => [...color, opacity]),
  });
  assertAlike(await decoded(file), before);
});

test('linear colours become sRGB', async () => {
  const linear = await decoded(
    glbWith((json) => Object.assign(primitiveOf(json).extensions[SPLATTING], { colorSpace: 'lin_rec709_display' })),
  );
  const encode = (value) => 1.055 * value ** (1 / 2.4) - 0.055;
  for (const [index, { color, harmonics }] of before.entries()) {
    assertNear(linear[index].color, color.map(encode));
    assertNear(
      linear[index].harmonics[15],
      (harmonics[15] * (encode(color[1] + 1e-7) - encode(color[1]))) / 1e-7,
      1e-4,
    );
  }
});

test("an SPZ inside holds glTF's coordinates", async () => {
  const spz = await encodeSplats(splats, 'spz');
  const file = glbWith((json) => {
    const extensions = { KHR_gaussian_splatting_compression_spz_2: { bufferView: json.bufferViews.length - 1 } };
    json.meshes[0].primitives = [{ mode: 0, attributes: {}, extensions: { [SPLATTING]: { extensions } } }];
  }, spz);
  assertAlike(await decoded(file), await loaded(spz, { up: '-y' }));
});

test('a .gltf finds its buffer beside it', async () => {
  const glb = glbWith();
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.toString('utf8', 20, jsonEnd));
  json.buffers[0].uri = 'my%20splats.bin';
  const box = sandbox({ 'a.gltf': JSON.stringify(json), 'my splats.bin': glb.subarray(jsonEnd + 8) });
  assertAlike(await loadSplats(box.path('a.gltf')), before);
  assert.is(JSON.parse((await box.vrkiln('inspect', 'a.gltf', '--json')).stdout).splats, 12);
});

test('what cannot be drawn as splats is refused', async () => {
  await assertRefused(
    glbWith((json) => delete primitiveOf(json).extensions),
    'ordinary-mesh',
  );
  await assertRefused(
    glbWith((json) => Object.assign(json.nodes[0], { scale: [1, 2, 1] })),
    'uneven-scale',
  );
  await assertRefused(
    glbWith((json) => json.accessors[1].count--),
    'bad-gltf',
    /differ in length/,
  );
  await assertRefused(
    glbWith((json) => Object.assign(json.accessors[0], { count: 1e9 })),
    'too-large',
  );
});

test.run();
