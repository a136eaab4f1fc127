import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { decodeGltf } from '../../src/formats/gltf/index.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { dataUri, failureOf, flatImage, gltf, SQUARE, squareGltf } from '../avatars/support.ts';
import { assertNear, byteOf } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { show } from './support.ts';

const test = suite('glTF shading');
const host = new GpuHost();
test.after(() => host.close());

const showFile = (file, settings?) => show(host, sandbox({ 'a.gltf': file }).path('a.gltf'), settings);
const withFields = (file, fields) => Buffer.from(JSON.stringify({ ...JSON.parse(file), ...fields }));

/** A square whose texture 0 is this colour. */
async function square(material, color = 'white', fields = {}) {
  const image = dataUri(await flatImage(color));
  return withFields(squareGltf({ material }), { images: [{ uri: image }], ...fields });
}
const middleOf = async (...args) => (await showFile(await square(...args))).middle;
const matte = (baseColorFactor) => ({ pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } });
const UNLIT = { extensions: { KHR_materials_unlit: {} } };
const RED = [1, 0, 0, 1];

test('unlit is unlit, black stays black, and emission adds', async () => {
  assert.equal(await middleOf({ ...matte(RED), ...UNLIT }), [255, 0, 0]);
  assert.equal(
    await middleOf({ ...matte([0, 0, 0, 1]), emissiveFactor: [0, 1, 1], emissiveTexture: { index: 0 } }, 'yellow'),
    [0, 255, 0],
  );
});

test('with no alphaMode, alpha is ignored', async () => {
  assert.equal(await middleOf({ ...matte([1, 0, 0, 0]), ...UNLIT }), [255, 0, 0]);
});

test('a back face shows only where the material is double-sided, and is then lit alike', async () => {
  const fromBehind = async (doubleSided) => showFile(await square({ ...matte(RED), doubleSided }), { view: 'back' });
  assert.is((await failureOf(fromBehind(false))).code, 'nothing-drawn');
  assertNear((await fromBehind(true)).middle, await middleOf(matte(RED)));
});

test('a normal map turns the surface to the light, which is above and to the left, or away from it', async () => {
  const lightWith = async (r, g) =>
    (await middleOf({ ...matte([0.5, 0.5, 0.5, 1]), normalTexture: { index: 0 } }, { r, g, b: 230 }))[0];
  const flat = await lightWith(128, 128);
  assert.ok((await lightWith(60, 128)) > flat && flat > (await lightWith(196, 128)));
  assert.ok((await lightWith(128, 196)) > flat && flat > (await lightWith(128, 60)));
});

test("specular-glossiness takes nothing from the fallback's texture", async () => {
  const glossy = (fields) => ({
    pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
    extensions: { KHR_materials_pbrSpecularGlossiness: { specularFactor: [0, 0, 0], ...fields } },
  });
  assertNear(await middleOf(glossy({}), 'red'), Array(3).fill(byteOf(0.9)));
  assertNear(await middleOf(glossy({ diffuseTexture: { index: 0 } }), 'red'), [byteOf(0.9), 0, 0]);
});

test('MToon 1.0 mixes its shade, and adds its rim and matcap', async () => {
  const toon = (fields) => ({ ...matte(RED), extensions: { KHR_materials_unlit: {}, VRMC_materials_mtoon: fields } });
  assertNear(await middleOf(toon({})), [255, 0, 0]);
  assertNear(await middleOf(toon({ shadingShiftFactor: -1, shadeColorFactor: [0, 0, 1] })), [
    byteOf(0.28),
    0,
    byteOf(0.72),
  ]);
  const rim = { parametricRimColorFactor: [0, 1, 0], parametricRimLiftFactor: 0.5, parametricRimFresnelPowerFactor: 2 };
  assertNear(await middleOf(toon({ ...rim, matcapTexture: { index: 0 } }), 'blue'), [255, byteOf(0.25), 255]);
});

test("VRM 0.x colours are sRGB in MToon's values, and in glTF's before UniVRM 0.54", async () => {
  const redOf = async (exporterVersion, saved) => {
    const extensions = { VRM: { exporterVersion, materialProperties: [saved] } };
    const { materials } = await decodeGltf(
      await square({ ...matte([0.5, 0, 0, 1]), ...UNLIT }, 'white', { extensions }),
    );
    return materials[0].color[0].toFixed(3);
  };
  assert.is(await redOf('UniVRM-0.53.0', { shader: 'VRM_USE_GLTFSHADER' }), '0.214');
  assert.is(await redOf('UniVRM-0.54.0', { shader: 'VRM_USE_GLTFSHADER' }), '0.500');
  assert.is(
    await redOf('UniVRM-0.99.0', { shader: 'VRM/MToon', vectorProperties: { _Color: [0.5, 0, 0, 1] } }),
    '0.214',
  );
});

test('points and lines are drawn', async () => {
  for (const [mode, corners] of [
    [0, 4],
    [1, 4],
    [2, 8],
    [3, 6],
  ]) {
    const file = gltf((add) => ({
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ mode, attributes: { POSITION: add(SQUARE, 3) } }] }],
    }));
    const { model, picture } = await showFile(file);
    assert.is(model.wires[0].indices.length, corners);
    assert.ok(picture.pixels.some(Boolean));
  }
});

test('what a file requires and we do not know is refused, and what it only uses is not', async () => {
  const codeOf = async (fields) => (await failureOf(decodeGltf(withFields(squareGltf(), fields)))).code;
  assert.is(await codeOf({ extensionsRequired: ['FAKE_quantum'] }), 'unsupported-extension');
  assert.is(await codeOf({ asset: { version: '2.1', minVersion: '2.1' } }), 'unsupported-version');
  assert.is(
    await codeOf({ asset: { version: '2.1' }, extensionsUsed: ['FAKE_quantum'], extensionsRequired: ['VRM'] }),
    'no failure',
  );
});

test('an extension that is not drawn is named', async () => {
  const { warnings } = await showFile(
    await square({ extensions: { KHR_materials_clearcoat: { clearcoatFactor: 1 } } }),
  );
  assert.match(warnings[0].message, 'clear coat ("Skin")');
});

test('more than 500,000 nodes are refused, instances included', async () => {
  const many = withFields(squareGltf(), { nodes: Array(500_001).fill({}) });
  const json = JSON.parse(squareGltf());
  const TRANSLATION = json.accessors.push({ componentType: 5126, type: 'VEC3', count: 500_000 }) - 1;
  json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } };
  for (const file of [many, Buffer.from(JSON.stringify(json))])
    assert.match((await failureOf(decodeGltf(file))).message, '500,000 nodes');
});

test('a texture is as fine as the camera needs', async () => {
  const file = squareGltf({ image: dataUri(await flatImage('red', 1024)) });
  const sideFor = async (settings) =>
    (await showFile(file, settings)).scene.meshes[0].batches[0].material.texture.width;
  assert.is(await sideFor({}), 64);
  assert.is(await sideFor({ eye: [0.5, 0.5, 3], target: [0.5, 0.5, 0], fov: 1 }), 1024);
  assert.is(await sideFor({ closeUp: true }), 1024);
});

test.run();
