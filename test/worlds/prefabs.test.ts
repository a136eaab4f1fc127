import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, local, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { detectKind } from '../../src/files/detect.ts';
import { subjectOf } from '../../src/preview/world/subject.ts';
import { nestedId } from '../../src/unity/project/read-hierarchy.ts';
import { sandbox } from '../support/sandbox.ts';
import { loadScene, loadWorld, refusal, unityPackage } from './support.ts';

const cube = shape('cube');
const ABSENT = 'f'.repeat(32);

/** A prefab of a root with two cubes, the second at x = 2. */
function pair(project) {
  const prefab = new SceneWriter();
  const root = prefab.object('Pair');
  const first = prefab.object('First', { parent: root.transform, mesh: cube });
  const second = prefab.object('Second', { parent: root.transform, mesh: cube, position: [2, 0, 0] });
  return { guid: project.add('Pair.prefab', String(prefab)), root: root.transform, first, second };
}

test('nested fileIDs are those of a public prefab', () => {
  assert.is(nestedId('919132149155446097', '8229895554248568347'), '9148816038824006474');
  assert.is(nestedId('-8679921383154817045', '8229895554248568347'), '8483883510366472688');
});

test('overrides stack through a nested prefab and its variant, and touch no other instance', async () => {
  const project = new ProjectWriter();
  const inner = pair(project);
  const outer = new SceneWriter();
  const top = outer.object('Outer').transform;
  const nested = outer.instance(inner.guid, inner.root, {
    parent: top,
    position: [0, 10, 0],
    overrides: [
      [inner.second.transform, 'm_LocalPosition.z', 3],
      [inner.second.transform, 'm_LocalScale.y', 9],
    ],
  });
  const outerGuid = project.add('Outer.prefab', String(outer));
  const inOuter = (id) => nestedId(id, nested);
  const variant = new SceneWriter();
  const base = variant.instance(outerGuid, top, {
    overrides: [
      [inOuter(inner.second.transform), 'm_LocalScale.y', 2],
      [inOuter(inner.first.object), 'm_IsActive', 0],
    ],
  });
  const inVariant = (id) => nestedId(inOuter(id), base);
  const scene = new SceneWriter();
  const red = project.material('Red', [1, 0, 0, 1]);
  scene.instance(project.add('Variant.prefab', String(variant)), nestedId(top, base), {
    position: [100, 0, 0],
    scale: [2, 2, 2],
    overrides: [
      [inVariant(inner.second.transform), 'm_LocalPosition.x', 5],
      [inVariant(inner.second.filter), 'm_Mesh', shape('cylinder')],
      [inVariant(inner.second.renderer), 'm_Materials.Array.data[0]', red],
    ],
  });
  scene.instance(inner.guid, inner.root);
  const { drawn } = await loadScene(project, scene);
  assert.equal(
    drawn.map(({ name, min, max, materials }) => [name, min, max, materials[0].name]),
    [
      ['Second', [109, 16, 5], [111, 24, 7], 'Red'],
      ['First', [-0.5, -0.5, -0.5], [0.5, 0.5, 0.5], 'grey'],
      ['Second', [1.5, -0.5, -0.5], [2.5, 0.5, 0.5], 'grey'],
    ],
  );
});

test('an added child hangs below the stripped transform, in old files too', async () => {
  const project = new ProjectWriter();
  const { guid, root, second } = pair(project);
  const scene = new SceneWriter();
  const instance = scene.instance(guid, root, { position: [0, 0, 7] });
  scene.object('Added', { parent: scene.stripped(instance, guid, second.transform), mesh: cube, position: [0, 1, 0] });
  const old = String(scene)
    .replace('PrefabInstance:\n', 'Prefab:\n')
    .replace('m_SourcePrefab', 'm_IsPrefabParent: 0\n  m_ParentPrefab')
    .replaceAll('m_PrefabInstance', 'm_PrefabInternal')
    .replaceAll('m_CorrespondingSourceObject', 'm_PrefabParentObject');
  for (const text of [scene, old]) {
    const { drawn } = await loadScene(project, text);
    assert.equal([drawn.length, drawn.find(({ name }) => name === 'Added').min], [3, [1.5, 0.5, 6.5]]);
  }
});

test('what is removed, switched off or for the editor only is not drawn', async () => {
  const project = new ProjectWriter();
  const { guid, root, first } = pair(project);
  const changes = [
    { more: `m_RemovedGameObjects:\n    - ${link(guid, first.object)}` },
    { more: `m_RemovedComponents:\n    - ${link(guid, first.renderer)}` },
    { overrides: [[first.renderer, 'm_Enabled', 0]] },
    { overrides: [[first.renderer, 'm_CastShadows', 3]] },
    { overrides: [[first.object, 'm_TagString', 'EditorOnly']] },
  ];
  const scene = new SceneWriter();
  for (const change of changes) scene.instance(guid, root, change);
  for (const state of [{ active: false }, { tag: 'EditorOnly' }]) {
    scene.instance(guid, root, { parent: scene.object('Parent', state).transform });
  }
  assert.equal(
    (await loadScene(project, scene)).names,
    changes.map(() => 'Second'),
  );
});

test('cycles of parents and of prefabs end, and a deep chain needs no stack', async () => {
  const project = new ProjectWriter();
  const prefab = new SceneWriter();
  const { transform } = prefab.object('Loop', { mesh: cube });
  const guid = project.add('Loop.prefab', '');
  prefab.instance(guid, transform, { parent: transform });
  project.add('Loop.prefab', String(prefab));
  const scene = new SceneWriter();
  let parent = scene.object('Own parent', { mesh: cube, parent: '1002' }).transform;
  assert.is(parent, '1002');
  for (let depth = 0; depth < 12_000; depth++) parent = scene.object('Link', { parent, position: [0, 1, 0] }).transform;
  scene.instance(guid, transform, { parent });
  const { drawn, warnings } = await loadScene(project, scene);
  assert.equal(
    drawn.map(({ max }) => max[1]),
    [0.5, 12_000.5],
  );
  assert.equal(
    warnings.map(({ code }) => code),
    ['prefab-cycle'],
  );
});

test('prefabs that multiply each other are refused', async () => {
  const project = new ProjectWriter();
  let { guid, root } = pair(project);
  for (let level = 0; level < 5; level++) {
    const prefab = new SceneWriter();
    const parent = prefab.object('Level').transform;
    for (let copy = 0; copy < 100; copy++) prefab.instance(guid, root, { parent });
    [guid, root] = [project.add(`Level${level}.prefab`, String(prefab)), parent];
  }
  const scene = new SceneWriter();
  scene.instance(guid, root);
  assert.is((await refusal(loadScene(project, scene))).code, 'too-many-objects');
});

test('so are instances of over 30 million triangles', async () => {
  const project = new ProjectWriter();
  const prefab = new SceneWriter();
  const parent = prefab.object('Balls').transform;
  for (let ball = 0; ball < 210; ball++) prefab.object('Ball', { parent, mesh: shape('sphere') });
  const guid = project.add('Balls.prefab', String(prefab));
  const scene = new SceneWriter();
  for (let copy = 0; copy < 210; copy++) scene.instance(guid, parent);
  assert.is((await refusal(loadScene(project, scene))).code, 'too-large');
});

test('the rest is drawn around what is missing or damaged, and each is listed', async () => {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  const gone = scene.instance(ABSENT, '5', { position: [0, 3, 0], overrides: [['6', 'm_Name', 'Mirror']] });
  scene.object('Child', {
    parent: scene.stripped(gone, ABSENT, '5'),
    mesh: cube,
    materials: [link('e'.repeat(32), 2100000)],
  });
  scene.instance(project.add('Big.fbx', 'version https://git-lfs.github.com/spec/v1\n'), '5');
  scene.instance(project.add('Binary.prefab', '\0\0\0\0\x002022.3.22f1\0'), '5');
  scene.instance(project.add('Room.blend', 'BLENDER'), '5');
  const { boxes, stats, warnings } = await loadScene(project, scene);
  assert.equal(boxes, [
    [
      [-0.5, 2.5, -0.5],
      [0.5, 3.5, 0.5],
    ],
  ]);
  assert.is(stats.unresolved, 5);
  assert.equal(
    warnings.map(({ code }) => code),
    ['lfs-pointer', 'binary-serialized', 'unsupported-format', 'missing-prefab', 'missing-material'],
  );
  assert.match(warnings[3].message, `${ABSENT} (for "Mirror")`);
});

test("the spawn is found in a descriptor, and in the SDK's prefab when that is absent", async () => {
  const sdk = ['8894fa7e4588a5c4fab98453e558847d', '1094421957795580606'];
  async function spawnOf(place) {
    const scene = new SceneWriter();
    place(scene, scene.object('Parent', { position: [1, 0, 0], angles: [0, 90, 0] }).transform);
    const { stats, world } = await loadScene(new ProjectWriter(), scene);
    return stats.spawn && [...stats.spawn, -world.spawn.turn].map((value) => Math.round(value) + 0);
  }
  assert.is(await spawnOf(() => {}), null);
  assert.equal(await spawnOf((scene, parent) => scene.spawn({ parent, position: [0, 2, 3] })), [4, 2, 0, 90]);
  assert.equal(
    await spawnOf((scene, parent) => scene.instance(...sdk, { parent, position: [0, 2, 3] })),
    [4, 2, 0, 90],
  );
  const elsewhere = (scene, parent) =>
    scene.instance(...sdk, { overrides: [['77', 'spawns.Array.data[0]', local(parent)]] });
  assert.equal(await spawnOf(elsewhere), [1, 0, 0, 90]);
});

test('a folder or package gives its main scene, or the one that is named', async () => {
  const project = new ProjectWriter();
  const { guid, root } = pair(project);
  for (const [path, count] of [
    ['Scenes/Home.unity', 1],
    ['Pens/Examples/Pens.unity', 2],
  ]) {
    const scene = new SceneWriter();
    scene.spawn({});
    for (let copy = 0; copy < count; copy++) scene.instance(guid, root);
    project.add(path, String(scene));
  }
  const inPackages = Object.entries(project.files).map(([path, content]) => [
    `World/${path.replace('Assets/Pair', 'Packages/pairs/Pair')}`,
    content,
  ]);
  const box = sandbox({ ...Object.fromEntries(inPackages), 'World.unitypackage': await unityPackage(project.files) });
  for (const input of [box.path('World'), box.path('World.unitypackage')]) {
    const { stats, warnings } = await loadWorld(input);
    assert.is(stats.meshes, 2);
    assert.match(warnings[0].message, /Home\.unity was chosen.*Pens\.unity/);
    assert.is((await loadWorld(input, { scene: 'examples/pens' })).stats.meshes, 4);
    assert.match((await refusal(loadWorld(input, { scene: 'Hone' }))).message, 'Did you mean: Home.unity');
  }
});

test("the SDK's untouched scene is passed over, and so is a copy that was never uploaded", async () => {
  const scene = new SceneWriter();
  scene.spawn({});
  const { warnings } = await loadWorld(
    sandbox({
      'Assets/Scenes/VRCDefaultWorldScene.unity': String(scene),
      'Assets/Port/Backup.unity': `${scene}  blueprintId: \n  note: ${'longer '.repeat(9)}\n`,
      'Assets/Port/Harbour.unity': `${scene}  blueprintId: wrld_1\n`,
    }).path('.'),
  );
  assert.match(warnings[0].message, 'Harbour.unity was chosen');
});

test('with no manifest, a prefab that holds the spawn is a world, and any other a model', () => {
  const [world, prop] = [new SceneWriter(), new SceneWriter()];
  world.spawn({});
  prop.object('Prop', {});
  const box = sandbox({ 'World.prefab': String(world), 'Prop.prefab': String(prop) });
  assert.equal([detectKind(box.path('World.prefab')), detectKind(box.path('Prop.prefab'))], ['worlds', 'models']);
});

test('of stages that lie far apart the fullest is framed, but a thin scatter is framed whole', () => {
  const row = (count, x, spacing) =>
    Array.from({ length: count }, (_, at) => ({ min: [x + at * spacing, 0, 0], max: [x + at * spacing + 2, 2, 2] }));
  const [lobby, arena, shop] = [row(3, 0, 3), row(8, 500, 3), row(5, -500, 3)];
  assert.equal(subjectOf([...lobby, ...arena, ...shop], [0, 0, 0]), arena);
  assert.is(subjectOf(row(20, 0, 30), null).length, 20);
});

test('a folder taken out of its project still finds its assets', async () => {
  const project = new ProjectWriter();
  const { guid, root } = pair(project);
  const scene = new SceneWriter();
  scene.instance(guid, root);
  project.add('Scenes/Home.unity', String(scene));
  const moved = Object.entries(project.files).map(([path, content]) => [path.replace('Assets', 'Download'), content]);
  assert.is((await loadWorld(sandbox(Object.fromEntries(moved)).path('Download/Scenes/Home.unity'))).stats.meshes, 2);
});

test.run();
