import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withBonesInFlesh } from '../../src/avatar/bind-pose.ts';
import { applyPose } from '../../src/avatar/pose.ts';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { asMToon } from '../../src/data/model/as-mtoon.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { mtoonShading } from '../../src/data/model/mtoon.ts';
import { createNode, modelOfMesh, updateWorldMatrices } from '../../src/data/model/nodes.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { mergeModel } from '../../src/export/merge/merge.ts';
import { withPlainBlend } from '../../src/export/plain-blend.ts';
import { withShownTriangles } from '../../src/export/shown-triangles.ts';
import { encodeGlb } from '../../src/formats/glb/encode.ts';
import { decodeGltf } from '../../src/formats/gltf/index.ts';
import { rounded } from '../avatars/support.ts';
import { assertValidGlb } from '../codecs/compare.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertLoaderReads } from './loader-check.ts';
import { convert, openGlb, painted } from './support.ts';

const LILTOON_CUTOUT = link('85d6126cae43b6847aff4b13f4adb8ec', 4800000);
const use = (bytes) => ({ image: { names: ['map.png'], bytes }, uvSet: 0, wrap: ['repeat', 'repeat'] });
const alone = async (work) => (await standalone({}, work)).value;

/** A triangle for each material, the first at x = 0 and u = 0, and each next one a unit further in both. */
function triangles(...materials) {
  const corners = (width) =>
    materials.flatMap((_, at) =>
      [
        [at, 0, 0],
        [at + 0.9, 0, 0],
        [at, 0.9, 0],
      ].flatMap((corner) => corner.slice(0, width)),
    );
  const model = modelOfMesh('sample', {
    name: 'triangles',
    positions: Float32Array.from(corners(3)),
    uv0: Float32Array.from(corners(2)),
    indices: Uint32Array.from({ length: materials.length * 3 }, (_, at) => at),
    submeshes: materials.map((_, at) => ({ start: at * 3, count: 3 })),
    blendShapes: [],
  });
  model.materials = materials.map((fields) => ({
    name: 'M',
    color: [1, 1, 1, 1],
    alphaMode: 'opaque',
    cullsBack: true,
    ...fields,
  }));
  model.nodes[0].materials = [...materials.keys()];
  return model;
}

test("a lilToon variant's hue and alpha mask are drawn into its texture, texel for texel, or warned of with no GPU", async () => {
  const [project, material, prefab] = [new ProjectWriter(), new SceneWriter(), new SceneWriter()];
  const slot = async (name, colorAt) =>
    `    - ${name}:\n        m_Texture: ${link(project.add(`${name}.png`, await painted(16, colorAt)), 2800000)}`;
  const body = `  m_Name: Variant
  m_Shader: ${LILTOON_CUTOUT}
  m_SavedProperties:
    m_TexEnvs:
${await slot('_MainTex', (x, y) => (x < 4 && y < 8 ? [0, 0, 255, 255] : [255, 0, 0, 255]))}
${await slot('_AlphaMask', (x) => (x < 12 ? [255, 255, 255, 255] : [0, 0, 0, 255]))}
    m_Floats:
    - _AlphaMaskMode: 2
    m_Colors:
    - _MainTexHSVG: {r: 0.33333, g: 1, b: 1, a: 1}`;
  material.add(21, 'Material', body, '2100000');
  prefab.object('Cube', { mesh: shape('cube'), materials: [link(project.add('V.mat', String(material)), 2100000)] });
  project.add('A.prefab', String(prefab));
  const box = sandbox(project.files);
  const args = ['convert', 'Assets/A.prefab', '--to', 'glb', '--force'];
  assert.is((await box.vrkiln(...args)).code, 0);
  const { json, view } = openGlb(box.read('out/A.prefab.glb'));
  const pixels = await sharp(view(json.images[0].bufferView)).raw().toBuffer();
  const texel = (x, y) =>
    [...pixels.subarray((y * 16 + x) * 4).subarray(0, 4)].map((byte) => Math.round(byte / 51) * 51);
  assert.equal(
    [texel(3, 7), texel(4, 7), texel(3, 8), texel(11, 0), texel(12, 0)],
    [
      [255, 0, 0, 255],
      [0, 255, 0, 255],
      [0, 255, 0, 255],
      [0, 255, 0, 255],
      [0, 255, 0, 0],
    ],
  );
  assert.is((await box.start(args, { env: { VRKILN_ADAPTER: 'none' } }).done).code, 0);
  assert.is(box.json('out/report.json').assets[0].warnings[0].code, 'unbaked-layer');
});

test('MToon survives a GLB, merged or not, and reaches the loader', async () => {
  const texture = use(await painted(8, (x) => [x * 30, 0, 0, 255]));
  const toon = {
    ...{ shadeColor: [0.5, 0.25, 1, 1], shadeTexture: texture, shift: -0.25, toony: 0.5, matcapColor: [0, 0, 0, 1] },
    ...{ rimColor: [0, 1, 0, 1], rimPower: 3, rimLift: 0.1 },
    ...{ outlineMode: 1, outlineWidth: 0.002, outlineColor: [1, 0, 0, 1], outlineLightingMix: 0.5 },
  };
  const terms = (given) =>
    rounded(Object.keys(toon).flatMap((key) => (key === 'shadeTexture' ? Number(Boolean(given[key])) : given[key])));
  const files = { 'a.glb': encodeGlb(triangles({ texture, shading: mtoonShading(toon) })) };
  for (const merged of [false, true]) {
    const bytes = (await convert(files, 'glb', `mergeMaterials=${merged}`)).read('out/a.glb.glb');
    await assertValidGlb(bytes, 'toon');
    assert.equal(terms(asMToon((await decodeGltf(bytes)).materials[0])), terms(toon));
  }
  const { json } = assertLoaderReads((await convert(files, 'glb', 'glb.for=vrchat')).read('out/a.glb.glb'));
  const { shadeColorFactor, shadeMultiplyTexture } = json.materials[0].extensions.VRMC_materials_mtoon;
  assert.equal([rounded(shadeColorFactor), shadeMultiplyTexture.index, json.images.length], [[0.735, 0.537, 1], 0, 1]);
});

test('discarded UV tiles are left out, and a material that hides its front faces is turned over', () => {
  const hiddenTiles = { uvSet: 0, tiles: 0b10 };
  const shown = withShownTriangles(triangles({ hiddenTiles }, { hiddenTiles }, { cullsBack: false, cullsFront: true }));
  const [{ mesh }] = bakeModel(shown);
  assert.equal(rounded(Array.from(mesh.indices, (vertex) => mesh.positions[vertex * 3 + 1])), [0, 0, 0.9, 0.9, 0, 0]);
  assert.equal([mesh.submeshes.map(({ count }) => count), shown.materials[2].cullsBack], [[3, 0, 3], true]);
});

test('merging draws blended surfaces in their order, leaves out the unseen, and makes the solid opaque', async () => {
  const veil = (alpha, renderOrder) => ({ alphaMode: 'blend', color: [1, 1, 1, alpha], renderOrder });
  const model = triangles(veil(0.5, 2), veil(0.25, 1), veil(0, 0), veil(1, 0));
  const {
    meshes: [mesh],
    nodes: [node],
    materials,
  } = await alone((context) => mergeModel(model, 64, context));
  assert.equal(
    [0, 3, 6, 9].map((at) => mesh.positions[mesh.indices[at] * 3]),
    [3, 1, 0, undefined],
  );
  assert.equal(
    node.materials.map((index) => materials[index].alphaMode),
    ['opaque', 'blend'],
  );
});

test('materials that share a place on the sheet each have their say in its sides', async () => {
  const { materials } = await alone((context) => mergeModel(triangles({}, { cullsBack: false }), 64, context));
  assert.is(materials[0].cullsBack, false);
});

test('added light and shadows become veils that vanish where they changed nothing', async () => {
  const veil = async (blend, color) =>
    rounded((await alone((context) => withPlainBlend({ name: 'M', blend, color }, context))).color);
  assert.equal(
    [await veil('add', [0.5, 0.25, 0, 1]), await veil('add', [0, 0, 0, 1])],
    [
      [1, 0.5, 0, 0.5],
      [0, 0, 0, 0],
    ],
  );
  assert.equal(
    [await veil('multiply', [0.5, 0.5, 0.5, 1]), await veil('multiply', [1, 1, 1, 1])],
    [
      [0, 0, 0, 0.5],
      [0, 0, 0, 0],
    ],
  );
});

test("the loader and DMI get vertex colours as a texture, within maxTexture, and a palette's texels stay exact", async () => {
  const model = triangles(
    { vertexColors: 'linear' },
    {
      texture: use(
        await sharp(Buffer.from([9, 200, 30, 250, 1, 99, 0, 0, 255]), { raw: { width: 3, height: 1, channels: 3 } })
          .png()
          .toBuffer(),
      ),
    },
  );
  model.meshes[0].colors = Float32Array.from([1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, ...Array(12).fill(1)]);
  const box = await convert({ 'a.glb': encodeGlb(model) }, 'glb', 'glb.for=vrchat');
  const { json, view, values, primitives } = assertLoaderReads(box.read('out/a.glb.glb'));
  const [cells, palette] = json.images.map(({ bufferView }) => view(bufferView));
  const uvs = values(primitives[0].attributes.TEXCOORD_0);
  const shown = [0, 2, 4].flatMap((at) => [
    ...cells.subarray((Math.floor(uvs[at + 1] * 4) * 4 + Math.floor(uvs[at] * 4)) * 4).subarray(0, 3),
  ]);
  assert.equal(shown, [255, 0, 0, 0, 255, 0, 0, 0, 255]);
  assert.equal([...palette.subarray(12)], [9, 200, 30, 255, 250, 1, 99, 255, 0, 0, 255, 255]);

  const scan = modelOfMesh('sample', sampleShell(20, 20));
  scan.meshes[0].colors = new Float32Array((scan.meshes[0].positions.length / 3) * 4).map((_, at) =>
    at % 4 === 3 ? 1 : (at % 97) / 97,
  );
  const small = await convert({ 'a.glb': encodeGlb(scan) }, 'dmi', 'mergeMaterials=true', 'maxTexture=32');
  const { width, channels } = await sharp(small.read('out/a.glb.texture1.png')).metadata();
  const { entropy } = await sharp(small.read('out/a.glb.texture1.png')).stats();
  assert.ok(width <= 32 && channels === 3 && entropy > 2 && small.stats.dmi.textures === 1);
});

test('bones that were saved in a frame of an animation go back into the mesh, which does not move', () => {
  const model = triangles({});
  model.meshes[0].influences = {
    offsets: Uint32Array.of(0, 1, 2, 3),
    joints: new Uint32Array(3),
    weights: Float32Array.of(1, 1, 1),
  };
  const inverseBinds = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.25, 0, 0, 1);
  model.nodes[0].skin = { joints: [1], inverseBinds, trusted: false };
  model.nodes.push(
    createNode({ name: 'bone', translation: [5, 5, 0] }),
    createNode({ name: 'tip', parent: 1, translation: [0, 1, 0] }),
  );
  updateWorldMatrices(model);
  const lifted = applyPose(model, new Map([[1, { ...model.nodes[1], translation: [5, 5, 2] }]]));
  for (const [posed, z] of [
    [model, 0],
    [lifted, 2],
  ]) {
    const mended = withBonesInFlesh(posed, model);
    assert.equal(rounded([...mended.nodes[1].translation, ...mended.nodes[2].world.subarray(12, 15)]), [
      0.25,
      0,
      z,
      0.25,
      1,
      z,
    ]);
    assert.equal(rounded(bakeModel(mended)[0].mesh.positions), rounded(bakeModel(posed)[0].mesh.positions));
  }
});

test.run();
