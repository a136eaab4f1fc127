import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decodeDmi } from '../../src/formats/dmi/codec.ts';
import { decodeMeshAsset } from '../../src/formats/unity-mesh/asset.ts';
import { decodeUnityMesh, encodeUnityMesh } from '../../src/formats/unity-mesh/unm.ts';
import { decodeUnityModel, encodeUnityModel } from '../../src/formats/unity-mesh/unmo.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertSameMesh, goldenMesh } from './support.ts';

const sample = (name) => readFileSync(shared(`formats/samples/${name}`));
const json = (name) => JSON.parse(sample(`${name}.json`).toString());

for (const name of ['dmi-v3-cube', 'dmi-v3-two-submeshes']) {
  withShared(test)(`${name} decodes to its JSON`, () => {
    const { version, up, mesh } = decodeDmi(sample(`${name}.exr`));
    assert.equal([version, up], [3, 'z']);
    assertSameMesh(mesh, goldenMesh(json(name)));
  });
}

for (const name of ['unm-triangle', 'unm-skinned-quad', 'unm-colors-all-chunks']) {
  withShared(test)(`${name} decodes to its JSON`, () => {
    assertSameMesh(decodeUnityMesh(sample(`${name}.unitymesh`)), goldenMesh(json(name)));
  });
}

withShared(test)('default-layout UnityMesh files encode back to the same bytes', () => {
  for (const name of ['unm-triangle', 'unm-skinned-quad']) {
    assert.ok(sample(`${name}.unitymesh`).equals(encodeUnityMesh(goldenMesh(json(name)))), name);
  }
});

withShared(test)('the UnityModel file decodes to its JSON, and encodes back but for its empty record', () => {
  const bytes = sample('unmo-skinned.unitymodel');
  const root = json('unmo-skinned');
  const [hip] = root.children;
  const model = decodeUnityModel(bytes);
  const nodeOf = ({ name, position, rotation, scale }, at) => ({
    name,
    parent: at - 1,
    translation: position,
    rotation,
    scale,
  });
  assert.equal(model.nodes, [root, hip, hip.children[0]].map(nodeOf));
  const expected = root.components[1];
  const [{ mesh, ...renderer }] = model.renderers;
  assert.equal(renderer, {
    node: 0,
    bones: expected.bones.map((name) => model.nodes.findIndex((node) => node.name === name)),
    materials: expected.materialShaders.map((shader) => ({ shader })),
    quality: expected.quality,
    centre: expected.boundsCenter,
    size: expected.boundsSize,
  });
  assertSameMesh(mesh, goldenMesh(expected.mesh));
  const treeEnd = 17 + bytes.readInt32LE(9);
  assert.ok(Buffer.concat([bytes.subarray(0, treeEnd), bytes.subarray(treeEnd + 16)]).equals(encodeUnityModel(model)));
});

withShared(test)('Mesh assets that Unity wrote load, with blend shapes and without their points', () => {
  const [shaped] = decodeMeshAsset(sample('unity-mesh-v10.asset')).meshes;
  assert.equal([...shaped.positions], [1, -1, 0, -0, 1, 0, -1, -1, 0]);
  assert.equal([...shaped.indices], [2, 1, 0, 0, 1, 2]);
  assert.is(shaped.blendShapes.length, 20);
  assert.equal([...shaped.blendShapes[19].load().vertices], [0, 1, 2]);
  const [plush] = decodeMeshAsset(sample('unity-mesh-v11.asset')).meshes;
  assert.equal(
    plush.submeshes.map(({ count }) => count),
    [3, 0, 3, 0, 3, 0, 3],
  );
});

test.run();
