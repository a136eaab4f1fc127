import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { readImage } from '../../src/files/images.ts';
import { describe, load } from '../../src/kinds/models/load.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { idOf, importer, loadWorld, MODEL_ROOT, refusal, unityPackage } from './support.ts';

async function loadAvatar(path, options = {}) {
  const { value } = await standalone({}, async (context) => {
    const source = await load(path, options, context);
    const drawn = bakeModel(source.model);
    const images = drawn.flatMap(({ node }) =>
      node.materials.map((index) => source.model.materials[index]?.texture?.image),
    );
    const found = images.map((image) => image && readImage(image, context)).filter(Boolean);
    return {
      stats: await describe(source, context),
      positions: drawn.map(({ mesh }) => mesh.positions),
      images: [...new Set(found.map(({ name }) => basename(name)))],
    };
  });
  return value;
}

const avatar = await sampleAvatarFbx({ triangles: 1500, blendShapes: 2, textureSize: 0, centimetresPerUnit: 1 });

function variant(overrides, meta = '', add = (_prefab, _root) => {}) {
  const project = new ProjectWriter();
  const guid = project.add('Avatar.fbx', avatar, meta);
  const prefab = new SceneWriter();
  add(prefab, prefab.stripped(prefab.instance(guid, MODEL_ROOT, { overrides }), guid, MODEL_ROOT));
  project.add('Avatar.prefab', String(prefab));
  return loadAvatar(sandbox(project.files).path('Assets/Avatar.prefab'));
}

const furthestMove = (first, second, scale = 1) =>
  Math.max(
    ...first.positions.flatMap((list, mesh) =>
      [...list].map((value, at) => Math.abs(value * scale - second.positions[mesh][at])),
    ),
  );

test('an untouched prefab is its model, at the import scale, even if it was saved switched off', async () => {
  const model = await loadAvatar(sandbox({ 'a.fbx': avatar }).path('a.fbx'));
  assert.ok(furthestMove(model, await variant([[idOf(''), 'm_IsActive', 0]])) < 1e-5);
  assert.ok(furthestMove(model, await variant([], importer({ globalScale: 2 })), 2) < 1e-5);
});

test('a prefab has its own pose and blend-shape weights', async () => {
  const rest = await variant([]);
  const moved = await variant([[idOf('/Armature/Hips', 'Transform'), 'm_LocalPosition.x', 0.25]]);
  assert.is((boundsOf(moved.positions).min[0] - boundsOf(rest.positions).min[0]).toFixed(4), '-0.2500');
  const shaped = (weight) =>
    variant([[idOf('/Face', 'SkinnedMeshRenderer'), 'm_BlendShapeWeights.Array.data[1]', weight]]);
  const [half, full] = [furthestMove(rest, await shaped(50)), furthestMove(rest, await shaped(100))];
  assert.ok(full > 1e-4 && Math.abs(half / full - 0.5) < 0.01, `${half} of ${full}`);
});

test('an inactive outfit counts for the rank but is not drawn, and an editor-only one does neither', async () => {
  const plain = await variant([]);
  const dressed = await variant([], '', (prefab, parent) => {
    prefab.object('Hat', { parent, mesh: shape('cube'), active: false });
    prefab.object('Guide', { parent, mesh: shape('sphere'), tag: 'EditorOnly' });
  });
  assert.is(dressed.positions.length, plain.positions.length);
  assert.equal([dressed.stats.triangles - plain.stats.triangles, dressed.stats.meshes - plain.stats.meshes], [12, 1]);
});

test('a prefab whose model is missing says so', async () => {
  const prefab = new SceneWriter();
  prefab.object('Body', { mesh: link('e'.repeat(32), 4300000) });
  const { code, message } = await refusal(loadAvatar(sandbox({ 'a.prefab': String(prefab) }).path('a.prefab')));
  assert.equal([code, message.includes(`${'e'.repeat(32)} (for "Body")`)], ['nothing-drawn', true]);
});

withShared(test)('each oO prefab has its own material, from the folder and from a package', async () => {
  const root = shared('corpus/avatars/fbx-oo-nyan');
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]));
  const bytes = await unityPackage(files);
  const box = sandbox({ 'oO-nyan.unitypackage': bytes, 'oO-kagemaru.unitypackage': bytes, 'both.unitypackage': bytes });
  for (const name of ['oO-nyan', 'oO-kagemaru']) {
    const loaded = [
      await loadAvatar(join(root, `Assets/oO-nyan/${name}.prefab`)),
      await loadAvatar(box.path(`${name}.unitypackage`)),
      await loadAvatar(box.path('both.unitypackage'), { prefab: name }),
    ];
    for (const { images, stats } of loaded) assert.equal([images[0], stats.triangles], [`${name}-tex.png`, 2234]);
  }
});

withShared(test)('an unpacked prefab stands as its model does', async () => {
  const root = shared('corpus/avatars/fbx-rocketbox-male17/Assets/Rocketbox');
  const prefab = await loadAvatar(join(root, 'Ubiq Rocketbox Avatar.prefab'));
  const model = await loadAvatar(join(root, 'Adults/Male_Adult_17/Export/Male_Adult_17.fbx'));
  assert.ok(furthestMove(prefab, model) < 1e-3, String(furthestMove(prefab, model)));
});

withShared(test)('the corpus worlds are whole and at true scale', async () => {
  const [billiards, mapMaker, ubiq] = await Promise.all(
    ['billiards', 'map-maker', 'ubiq-demo'].map((name) => loadWorld(shared(`corpus/worlds/${name}`))),
  );
  assert.equal(
    billiards.stats.spawn.map((value) => value.toFixed(3)),
    ['2.839', '0.000', '0.000'],
  );
  const heightOf = (wanted) =>
    billiards.drawn.filter(({ name }) => name === wanted).map(({ min, max }) => (max[1] - min[1]).toFixed(2));
  assert.equal([heightOf('ball00'), heightOf('table')], [['0.06'], ['0.88']]);
  assert.equal([mapMaker.stats.spawn, ubiq.stats.spawn], [[0, 0, 0], null]);
  assert.equal(
    [billiards, mapMaker, ubiq].map(({ stats }) => stats.meshes),
    [39, 13, 26],
  );
  assert.not.ok([billiards, ubiq].some(({ warnings }) => warnings.some(({ code }) => /mesh|material/.test(code))));
});

test.run();
