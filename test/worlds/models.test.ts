import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, local, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { builtInMesh } from '../../src/unity/project/built-in-meshes.ts';
import { hashedId } from '../../src/unity/project/imported-model.ts';
import { writeAsset } from '../../src/unity/write/asset.ts';
import { meshAsset } from '../../src/unity/write/mesh.ts';
import { fbx, idOf, importer, loadScene, MODEL_ROOT } from './support.ts';

function placed(model, meta, options = {}) {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  scene.instance(project.add('Model.fbx', model, meta), MODEL_ROOT, options);
  return loadScene(project, scene);
}

test('hashed fileIDs are those that Unity gave public models', () => {
  assert.is(idOf('', 'Transform'), MODEL_ROOT);
  assert.is(idOf(''), '919132149155446097');
  assert.is(idOf('/slice 1'), '-2694244048095446776');
  assert.is(hashedId('Mesh', 'm022_hipoly_81_bones'), '8861513750029432313');
});

test('a model is mirrored in X, and then turned as Unity turns it', async () => {
  const model = fbx([
    { name: 'A', at: [2, 0, 3] },
    { name: 'Empty', size: 0 },
  ]);
  assert.equal((await placed(model, '', { position: [10, 0, 0] })).boxes, [
    [
      [7, 0, 3],
      [8, 1, 3],
    ],
  ]);
  assert.equal((await placed(model, '', { angles: [0, 90, 0] })).boxes, [
    [
      [3, 0, 2],
      [3, 1, 3],
    ],
  ]);
  assert.equal((await placed(model, importer({ bakeAxisConversion: 1 }))).boxes, [
    [
      [2, 0, -3],
      [3, 1, -3],
    ],
  ]);
});

test("the import scale is the file's unit, if that is used, times the scale factor", async () => {
  const model = fbx(
    [
      { name: 'A', size: 100, at: [0, 50, 0] },
      { name: 'Empty', size: 0 },
    ],
    { centimetresPerUnit: 1 },
  );
  const heights = async (meta) => (await placed(model, meta)).boxes[0].map((corner) => corner[1]);
  assert.equal(await heights(''), [0.5, 1.5]);
  assert.equal(await heights(importer({ globalScale: 3 })), [1.5, 4.5]);
  assert.equal(await heights(importer({ useFileScale: 0, globalScale: 0.1 })), [5, 15]);
  assert.equal(await heights('ModelImporter:\n  meshes:\n    globalScale: 0.02\n'), [1, 3]);
});

test('a lone top node becomes the root, unless the hierarchy is preserved', async () => {
  const model = fbx([{ name: 'A', at: [0, 5, 0] }]);
  assert.equal((await placed(model, '')).boxes, [
    [
      [-1, 0, 0],
      [0, 1, 0],
    ],
  ]);
  assert.equal((await placed(model, importer({ preserveHierarchy: 1 }))).boxes, [
    [
      [-1, 5, 0],
      [0, 6, 0],
    ],
  ]);
});

test("a Z-up file's turn is in its top nodes, not in its meshes", async () => {
  const project = new ProjectWriter();
  const guid = project.add('Model.fbx', fbx([{ name: 'A' }, { name: 'Empty', size: 0 }], { upAxis: 2 }));
  const scene = new SceneWriter();
  scene.object('Bare', { mesh: link(guid, hashedId('Mesh', 'A')) });
  scene.instance(guid, MODEL_ROOT);
  assert.equal((await loadScene(project, scene)).boxes, [
    [
      [-1, 0, 0],
      [0, 1, 0],
    ],
    [
      [-1, 0, -1],
      [0, 0, 0],
    ],
  ]);
});

test("a MeshFilter draws only the mesh that its fileID names, without the node's place", async () => {
  const model = fbx([
    { name: 'A', size: 1, at: [9, 9, 9] },
    { name: 'B', size: 2 },
    { name: 'B', size: 3 },
  ]);
  const tables = {
    '': [hashedId('Mesh', 'A'), hashedId('Mesh', 'B'), hashedId('Mesh', 'B', 1)],
    '  fileIDToRecycleName:\n    4300000: B\n    4300002: B\n    4300004: A\n': [4300004, 4300000, 4300002],
    '  internalIDToNameTable:\n  - first:\n      43: 7\n    second: B 1\n': [
      hashedId('Mesh', 'A'),
      hashedId('Mesh', 'B'),
      7,
    ],
  };
  for (const [table, ids] of Object.entries(tables)) {
    const project = new ProjectWriter();
    const guid = project.add('Model.fbx', model, importer({}, table));
    const scene = new SceneWriter();
    for (const id of [...ids, 12345]) scene.object('Thing', { mesh: link(guid, id) });
    const { drawn, stats, warnings } = await loadScene(project, scene);
    assert.equal(
      drawn.map(({ max }) => max[1]),
      [1, 2, 3],
    );
    assert.equal([stats.meshes, stats.triangles, stats.unresolved], [3, 3, 1]);
    assert.match(warnings[0].message, /12345 in .*Model\.fbx \(for "Thing"\)/);
  }
});

test("overrides reach a model's nodes by path or by table, twins included", async () => {
  const model = fbx([
    { name: 'Top', size: 0 },
    { name: 'Top', parent: 0 },
    { name: 'Leaf', parent: 0 },
    { name: 'Leaf', parent: 0 },
  ]);
  const overrides = [
    [idOf('/Top 1'), 'm_IsActive', 0],
    [idOf('/Leaf 1', 'Transform'), 'm_LocalPosition.y', 4],
    [400002, 'm_LocalScale.y', 2],
    [999, 'm_LocalPosition.y', 100],
  ];
  const table = '  fileIDToRecycleName:\n    400000: //RootNode\n    400002: Leaf\n';
  const { drawn } = await placed(model, importer({}, table), { overrides });
  assert.equal(
    drawn.map(({ max }) => max[1]),
    [2, 5],
  );
});

test("a renderer's fileID finds the mesh, not the bone of the same name", async () => {
  const model = fbx([{ name: 'Head', size: 0 }, { name: 'Head' }, { name: 'Body' }]);
  for (const listed of ['Head', 'Head 1']) {
    const meta = importer({}, `  fileIDToRecycleName:\n    400000: //RootNode\n    2300000: ${listed}\n`);
    assert.equal((await placed(model, meta, { overrides: [[2300000, 'm_Enabled', 0]] })).names, ['Body']);
  }
});

test("a Mesh asset, and a mesh kept in the scene, stay on Unity's axes", async () => {
  const bounds = { min: [0, 0, 0], max: [1, 2, 3] };
  const asset = meshAsset({
    name: 'Mesh',
    vertices: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 2, 3),
    normals: false,
    indices: Uint16Array.of(0, 1, 2),
    indexBytes: 2,
    submeshes: [{ topology: 'triangles', indexCount: 3, firstVertex: 0, vertexCount: 3, bounds }],
    bounds,
  });
  let text = '';
  await writeAsset(
    {
      write: async (data) => {
        text += Buffer.from(data).toString();
      },
    },
    asset,
  );
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  scene.object('Asset', { mesh: link(project.add('Mesh.asset', text), 4300000) });
  scene.object('Kept', { mesh: local('4300000') });
  const { boxes } = await loadScene(project, scene + text.slice(text.indexOf('---')));
  assert.equal(boxes, [
    [bounds.min, bounds.max],
    [bounds.min, bounds.max],
  ]);
});

test('only the finest level of detail is drawn', async () => {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  scene.instance(project.add('Tree.fbx', fbx([{ name: 'Tree_LOD0' }, { name: 'Tree_LOD1' }])), MODEL_ROOT);
  const [near, far] = ['Near', 'Far'].map((name) => scene.object(name, { mesh: shape('cube') }));
  const level = ({ renderer }) =>
    `\n  - screenRelativeHeight: 0.5\n    renderers:\n    - renderer: {fileID: ${renderer}}`;
  scene.add(205, 'LODGroup', `  m_LODs:${level(near)}${level(far)}`);
  assert.equal((await loadScene(project, scene)).names, ['Near', 'Tree_LOD0']);
});

test("Unity's six shapes have their sizes, and face the way that their normals do", async () => {
  const halfSizes = {
    cube: [0.5, 0.5, 0.5],
    cylinder: [0.5, 1, 0.5],
    sphere: [0.5, 0.5, 0.5],
    capsule: [0.5, 1, 0.5],
    plane: [5, 0, 5],
    quad: [0.5, 0.5, 0],
  };
  const scene = new SceneWriter();
  for (const name of Object.keys(halfSizes)) scene.object(name, { mesh: shape(name) });
  const { drawn } = await loadScene(new ProjectWriter(), scene);
  assert.equal(Object.fromEntries(drawn.map(({ name, max }) => [name, max])), halfSizes);
  for (const id of ['10202', '10206', '10207', '10208', '10209', '10210']) {
    const { positions, normals, indices } = builtInMesh(id);
    const corner = (array, at) => array.slice(indices[at] * 3, indices[at] * 3 + 3);
    for (let at = 0; at < indices.length; at += 3) {
      const [first, second] = [1, 2].map((step) =>
        vec3.subtract([], corner(positions, at + step), corner(positions, at)),
      );
      assert.ok(vec3.dot(vec3.cross([], first, second), corner(normals, at)) > 0, `${id} at ${at}`);
    }
  }
});

test("Unity's shapes have as many triangles as its own", () => {
  const counts = ['10202', '10206', '10207', '10208', '10209', '10210'].map((id) => builtInMesh(id).indices.length / 3);
  assert.equal(counts, [12, 80, 768, 832, 200, 2]);
});

test('a remap may lead to a material inside another model, which is still drawn', async () => {
  const project = new ProjectWriter();
  const remap = (name, guid, wanted) =>
    importer(
      {},
      `  externalObjects:\n  - first:\n      type: UnityEngine:Material\n      name: ${name}\n    second: ${link(guid, hashedId('Material', wanted))}\n`,
    );
  const [chair, table, loop] = ['Chair', 'Table', 'Loop'].map((name) => project.add(`${name}.fbx`, ''));
  project.add('Chair.fbx', fbx([{ name: 'Chair', material: 'Pine' }]), remap('Pine', table, 'Oak'));
  project.add('Table.fbx', fbx([{ name: 'Table', material: 'Oak' }]), importer({}));
  project.add('Loop.fbx', fbx([{ name: 'Loop', material: 'Own' }]), remap('Own', loop, 'Own'));
  const scene = new SceneWriter();
  for (const guid of [chair, table, loop]) scene.instance(guid, MODEL_ROOT);
  const { drawn, warnings } = await loadScene(project, scene);
  assert.equal([drawn.map(({ materials }) => materials[0].name), warnings], [['Oak', 'Oak', 'Own'], []]);
});

test.run();
