import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { parts } from '../../src/kinds/models/load.ts';
import { sandbox } from '../support/sandbox.ts';
import { unityPackage } from '../worlds/support.ts';
import { AvatarWriter, statsOf } from './prefabs.ts';
import { open, rounded } from './support.ts';

const test = suite('avatars in one input');
const partsOf = async (path, options = {}) => (await standalone({}, (context) => parts(path, options, context))).value;

/** A PC avatar with a variant, a Quest version, things that are no avatars, and a scene that shows some off. */
function shop() {
  const project = new ProjectWriter();
  function add(path, write) {
    const file = new AvatarWriter();
    const result = write(file);
    return { ...result, guid: project.add(path, String(file)) };
  }
  add('A/Mika_Quest.prefab', (file) => file.avatar('Mika', { mesh: shape('quad') }));
  const pc = add('A/Mika.prefab', (file) => file.avatar('Mika'));
  const recoloured = [[pc.filter, 'm_Mesh', shape('cylinder')]];
  add('A/Winter.prefab', (file) => void file.instance(pc.guid, pc.transform, { overrides: recoloured }));
  add(
    'A/Statue.prefab',
    (file) =>
      void file.instance(pc.guid, pc.transform, { more: `m_RemovedComponents: [${link(pc.guid, pc.descriptor)}]` }),
  );
  add('A/Hat.prefab', (file) => file.object('Hat', { mesh: shape('sphere') }));
  add('prefab-id-v1_avtr_1234.prefab', (file) => file.avatar());
  add('A/Demo.unity', (file) => {
    file.instance(pc.guid, pc.transform, { position: [2, 0, 0], overrides: [[pc.object, 'm_Name', 'On show']] });
    file.instance(pc.guid, pc.transform, { overrides: [[pc.filter, 'm_Mesh', shape('plane')]] });
  });
  return project.files;
}

test('a package or project gives each avatar that has a descriptor, the main one first', async () => {
  const files = shop();
  const box = sandbox({ 'Mika.unitypackage': await unityPackage(files) });
  for (const [name, content] of Object.entries(files)) box.write(`Mika/${name}`, content);
  for (const path of [box.path('Mika.unitypackage'), box.path('Mika')]) {
    const names = await partsOf(path);
    const triangles = await Promise.all(names.map(async (name) => (await statsOf(path, {}, name)).triangles));
    assert.equal(
      [names, triangles],
      [
        ['Mika', 'Mika_Quest', 'Winter', 'Mika (Demo)'],
        [12, 2, 80, 200],
      ],
    );
    assert.equal(await partsOf(path, { prefab: 'winter' }), ['Winter']);
    assert.is((await statsOf(path, { prefab: 'A/Hat.prefab' })).triangles, 768);
  }
  const { stats, warnings } = await open(box.path('Mika.unitypackage'));
  assert.equal([stats.triangles, warnings.map(({ code }) => code)], [12, ['several-prefabs']]);
});

test("a scene's avatars are apart from each other and from its scenery, each at the origin", async () => {
  const scene = new AvatarWriter();
  const { transform: parent } = scene.object('Stage', { mesh: shape('plane'), position: [0, 5, 0] });
  scene.avatar('Mika', { parent, active: false, mesh: shape('quad'), angles: [0, 90, 0] });
  scene.avatar('MIKA', { position: [3, 0, 0] });
  const path = sandbox({ 'Assets/Two.unity': String(scene) }).path('Assets/Two.unity');
  const names = await partsOf(path);
  const stats = await Promise.all(names.map((name) => statsOf(path, {}, name)));
  assert.equal(names, ['MIKA', 'Mika (Two)']);
  assert.equal(
    stats.map(({ triangles, bounds }) => [triangles, rounded(bounds.max)]),
    [
      [12, [0.5, 0.5, 0.5]],
      [2, [0.5, 0.5, 0]],
    ],
  );
});

test('a damaged prefab does not hide the avatars beside it', async () => {
  const files = { ...shop(), 'Assets/A/Winter.prefab': 'not YAML' };
  const box = sandbox({ 'Mika.unitypackage': await unityPackage(files) });
  assert.equal(await partsOf(box.path('Mika.unitypackage')), ['Mika', 'Mika_Quest', 'Mika (Demo)']);
  assert.match((await open(box.path('Mika.unitypackage'))).warnings[0].message, 'Winter.prefab is left out');
});

test('a package of materials is passed over, unless it was an avatar before', async () => {
  const materials = new ProjectWriter();
  materials.material('Red', [1, 0, 0, 1]);
  const box = sandbox({
    'Mika.unitypackage': await unityPackage(shop()),
    'Materials.unitypackage': await unityPackage(materials.files),
    'a.yaml': 'out: out\njobs: { all: { models: "*.unitypackage", outputs: [glb, csv] } }',
  });
  assert.is((await box.vrkiln('run', 'a.yaml')).code, 0);
  const { warnings, outputs } = box.json('out/report.json').assets.find(({ input }) => input.startsWith('Mat'));
  assert.equal([warnings.map(({ code }) => code), outputs], [['passed-over'], []]);
  box.write('Mika.unitypackage', box.read('Materials.unitypackage'));
  assert.is((await box.vrkiln('run', 'a.yaml', '--prune')).code, 1);
  assert.ok(box.read('out/all/Mika.unitypackage.glb').length > 0);
});

test.run();
