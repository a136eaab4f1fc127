import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { modelOfMesh } from '../../src/data/model/nodes.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { withGltfMaps } from '../../src/export/gltf-maps.ts';
import { encodeGlb } from '../../src/formats/glb/encode.ts';
import { decodeGltf } from '../../src/formats/gltf/index.ts';
import { decodeImage } from '../../src/formats/image/decode.ts';
import { encodeBc7 } from '../../src/kernels/bc7.ts';
import { assertValidGlb } from '../codecs/compare.ts';
import { randomFrom } from '../codecs/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertLoaderReads } from './loader-check.ts';
import { convert, openGlb, painted, squaresObj } from './support.ts';

const PILLOW =
  'import sys; from PIL import Image; size = tuple(map(int, sys.argv[1:])); sys.stdout.buffer.write(Image.frombytes("RGBA", size, sys.stdin.buffer.read(), "bcn", 7).tobytes())';
const python = ['/usr/bin/python3', 'python3'].find((name) => spawnSync(name, ['-c', 'import PIL']).status === 0);
const withPillow = (run) => (python ? run : test.skip);

const decodeBc7 = (input, width, height) =>
  spawnSync(python, ['-c', PILLOW, width, height], { input, maxBuffer: 2 ** 28 }).stdout;

function decibels({ width, height, pixels }) {
  const decoded = decodeBc7(encodeBc7({ width, height, pixels }), width, height);
  let squares = 0;
  for (let at = 0; at < pixels.length; at++) squares += (pixels[at] - decoded[at]) ** 2;
  // Over three channels, so that an opaque image's alpha flatters nothing.
  return 10 * Math.log10((255 ** 2 * width * height * 3) / squares);
}

const use = (bytes, more) => ({ image: { names: ['map.png'], bytes }, uvSet: 0, wrap: ['repeat', 'repeat'], ...more });
const flat = (color) => painted(8, () => color);

function modelWith(material) {
  const model = modelOfMesh('sample', sampleShell(6, 6));
  model.materials = [{ name: 'Mapped', color: [1, 1, 1, 1], alphaMode: 'opaque', ...material }];
  model.nodes[0].materials = [0];
  return model;
}

test('a GLB keeps the normal, emission, roughness and occlusion maps, each with its own tiling', async () => {
  const [base, bumps, glow, metal, shade] = await Promise.all(
    [10, 20, 30, 40, 50].map((red) => flat([red, 0, 0, 255])),
  );
  const model = modelWith({
    texture: use(base, { uvTransform: [2, 0, 0, 2, 0, 0] }),
    normal: { texture: use(bumps, { uvTransform: [0, 6, -8, 0, 0.25, 0.5] }), scale: 0.5 },
    emission: { color: [4, 2, 0], texture: use(glow) },
    metallicRoughness: { metallic: 0.25, roughness: 0.75, texture: use(metal) },
    occlusion: { texture: use(shade, { uvSet: 1 }), channel: 0, strength: 0.5 },
  });
  const bytes = (await convert({ 'a.glb': encodeGlb(model) }, 'glb')).read('out/a.glb.glb');
  await assertValidGlb(bytes, 'mapped');
  const [{ texture, normal, emission, metallicRoughness, occlusion }] = (await decodeGltf(bytes)).materials;
  const maps = [texture, normal.texture, emission.texture, metallicRoughness.texture, occlusion.texture];
  assert.equal(
    maps.map(({ image }) => Buffer.from(image.bytes)),
    [base, bumps, glow, metal, shade],
  );
  assert.equal(
    [normal.scale, emission.color, metallicRoughness.metallic, occlusion.strength, occlusion.texture.uvSet],
    [0.5, [4, 2, 0], 0.25, 0.5, 1],
  );
  // The base colour's tiling is now in the UVs, so the others have that much less.
  assert.equal(
    normal.texture.uvTransform.map((value) => Math.round(value * 100) / 100 + 0),
    [0, 3, -4, 0, 0.25, 0.5],
  );
});

test("Unity's metal, smoothness and occlusion move to glTF's channels", async () => {
  const model = modelWith({
    metallicRoughness: { metallic: 1, roughness: 0.5, packing: 'unity', texture: use(await flat([200, 0, 0, 102])) },
    occlusion: { texture: use(await flat([0, 77, 0, 255])), channel: 1, strength: 1 },
  });
  const { value } = await standalone({}, (context) => withGltfMaps(model, undefined, context));
  const { json, view } = openGlb(Buffer.from(encodeGlb(value)));
  const texels = await Promise.all(json.images.map(({ bufferView }) => sharp(view(bufferView)).raw().toBuffer()));
  assert.equal([[...texels[0].subarray(1, 3)], texels[1][0]], [[204, 200], 77]);
});

test('for VRChat, textures are raw and top row first, colours are as Unity takes them, and the pose is baked', async () => {
  const files = {
    'a.obj': squaresObj([['odd'], ['flat'], ['odd']]),
    'a.mtl': 'newmtl odd\nmap_Kd odd.png\nnewmtl flat\nKd 1 0.5 0\n',
    'odd.png': await painted(10, (_, y) => (y < 5 ? [255, 0, 0, 255] : [0, 0, 255, 255])),
  };
  const standard = openGlb((await convert(files, 'glb')).read('out/a.obj.glb'));
  const box = await convert(files, 'glb', 'glb.for=vrchat', 'glb.textures=rgba8');
  const { json, view } = assertLoaderReads(box.read('out/a.obj.glb'));
  assert.equal([json.meshes.length, json.extensionsRequired], [2, ['EXT_voyage_exporter']]);
  assert.equal([...view(json.images[0].bufferView).subarray(0, 4)], [255, 0, 0, 255]);
  const [linear, given] = [standard.json, json].map(
    ({ materials }) => materials[1].pbrMetallicRoughness.baseColorFactor[1],
  );
  assert.ok(Math.abs(((given + 0.055) / 1.055) ** 2.4 - linear) < 1e-3);
  assert.equal(box.stats.glb.downloadBytes, box.read('out/a.obj.glb').length);
});

test("a two-sided material's open surfaces get their back faces, within maxTriangles", async () => {
  const sheet = (cullsBack) => {
    const model = modelWith({ cullsBack });
    model.meshes[0] = sampleShell(20, 20);
    model.meshes[0].submeshes = [{ start: 0, count: 900 }];
    return { 'a.glb': encodeGlb(model) };
  };
  const trianglesOf = async (...args) =>
    assertLoaderReads((await convert(...args, 'glb.for=vrchat')).read('out/a.glb.glb')).triangles;
  assert.equal([await trianglesOf(sheet(true), 'glb'), await trianglesOf(sheet(false), 'glb')], [300, 600]);
  assert.ok((await trianglesOf(sheet(false), 'glb', 'maxTriangles=400')) <= 400);
});

withPillow(test)('Pillow decodes our BC7: gradients, cut-outs and a channel that goes its own way', () => {
  const blocks = fc.sample(fc.record({ seed: fc.nat(), apart: fc.integer({ min: -1, max: 3 }) }), {
    seed: 7,
    numRuns: 200,
  });
  const texels = blocks.flatMap(({ seed, apart }) => {
    const random = randomFrom(seed);
    const [from, to] = [0, 1].map(() => [random() * 255, random() * 255, random() * 255, 255]);
    return Array.from({ length: 16 }, () => {
      const share = apart < 0 ? random() : Math.floor(random() * 4) / 3;
      return from.map((value, channel) =>
        channel === apart ? (random() < 0.5) * 255 : value + (to[channel] - value) * share,
      );
    });
  });
  const pixels = Uint8Array.from(texels.flat());
  assert.ok(decibels({ width: 4, height: blocks.length * 4, pixels }) > 40);
  const decoded = decodeBc7(encodeBc7({ width: 4, height: blocks.length * 4, pixels }), 4, blocks.length * 4);
  assert.ok(
    pixels.every((value, at) => at % 4 !== 3 || value === decoded[at]),
    'solid and clear texels stay so',
  );
});

withPillow(withShared(test))("the corpus's textures keep 35 dB, and the loader reads every avatar", async () => {
  const find = (pattern) => globSync(pattern, { cwd: shared('corpus/avatars'), absolute: true });
  const images = find('**/*.tga')
    .slice(0, 1)
    .map((path) => readFileSync(path));
  for (const path of find('**/*.{glb,vrm}')) {
    const { json, view } = openGlb(readFileSync(path));
    images.push(...(json.images ?? []).map(({ bufferView }) => view(bufferView)));
  }
  for (const bytes of images) {
    const image = await decodeImage(bytes, 512);
    if ((image.width | image.height) % 4 === 0) assert.ok(decibels(image) > 35, `${decibels(image)} dB`);
  }
  const box = sandbox();
  const settings = ['--set', 'glb.for=vrchat', '--set', 'maxTexture=128'];
  const { code, stderr } = await box.vrkiln('convert', ...find('**/*.{glb,vrm,fbx,gltf}'), '--to', 'glb', ...settings);
  assert.is(code, 0, stderr);
  for (const { outputs } of box.json('out/report.json').assets) assertLoaderReads(box.read(`out/${outputs[0].path}`));
});

test.run();
