import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { bakeMesh } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { createNode, identityMatrix, modelOfMesh, updateWorldMatrices } from '../../src/data/model/nodes.ts';
import { joinPieces } from '../../src/export/merge/join.ts';
import { piecesOf } from '../../src/export/merge/pieces.ts';
import { triangleCountOf } from '../../src/export/settled-materials.ts';
import { simplifyModel } from '../../src/export/simplify.ts';
import { decodeDmi } from '../../src/formats/dmi/codec.ts';
import { decodeUnityMesh } from '../../src/formats/unity-mesh/unm.ts';
import { decodeUnityModel } from '../../src/formats/unity-mesh/unmo.ts';
import { assertValidGlb } from '../codecs/compare.ts';
import { convert, openGlb, painted, squaresObj } from './support.ts';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
];
const quarters = (x, y) => [RED, GREEN, BLUE, WHITE][(x >= 32) + 2 * (y >= 32)];

/** What a GLB shows at a point of the square that starts at this x, by its own UVs and image. */
async function colorAt({ json, view, values, primitives }, left, [across, up]) {
  for (const { attributes, indices, material } of primitives) {
    const [positions, uvs] = [values(attributes.POSITION), values(attributes.TEXCOORD_0)];
    const corner = (x, y) =>
      values(indices).find((vertex) => positions[vertex * 3] === x && positions[vertex * 3 + 1] === y);
    const [low, high] = [corner(left, 0), corner(left + 1, 1)];
    if (low === undefined) continue;
    const { source } = json.textures[json.materials[material].pbrMetallicRoughness.baseColorTexture.index];
    const { data, info } = await sharp(view(json.images[source].bufferView))
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const [u, v] = [across, up].map((share, axis) => uvs[low * 2 + axis] * (1 - share) + uvs[high * 2 + axis] * share);
    const at = (Math.floor(v * info.height) * info.width + Math.floor(u * info.width)) * 4;
    return [...data.subarray(at, at + 4)];
  }
}

test('merging gives one sheet for each alpha mode, shows the same colours, and leaves alone what tiles', async () => {
  const squares = [
    ['plain'],
    ['plain', [3, -2, 4, -1]],
    ['flat'],
    ['holed'],
    ['tiled', [0, 0, 4, 4]],
    ['lost'],
    ['plain', [0.75, 0, 1.25, 1]],
  ];
  const files = {
    'a.obj': squaresObj(squares),
    'a.mtl':
      'newmtl plain\nmap_Kd q.png\nnewmtl flat\nKd 1 0 1\nnewmtl holed\nmap_Kd h.png\nnewmtl tiled\nmap_Kd q.png\nnewmtl lost\nKd 0 1 1\nmap_Kd no.png\n',
    'q.png': await painted(64, quarters),
    'h.png': await painted(64, (x) => [0, 0, 255, x < 32 ? 255 : 0]),
  };
  const box = await convert(files, 'glb,dmi,unitymesh', 'mergeMaterials=true');
  await assertValidGlb(box.read('out/a.obj.glb'), 'merged');
  const glb = openGlb(box.read('out/a.obj.glb'));
  assert.equal(
    glb.json.materials.map(({ name, alphaMode }) => `${name} ${alphaMode}`),
    ['tiled OPAQUE', 'Opaque OPAQUE', 'Cutout MASK'],
  );
  assert.equal([glb.json.meshes.length, box.stats.dmi.meshes, box.stats.dmi.textures], [1, 3, 3]);
  assert.ok(box.read('out/a.obj.glb').includes(files['q.png']));
  for (const left of [0, 2]) {
    // The very corners, where a neighbour would bleed in.
    assert.equal(await colorAt(glb, left, [-0.04, 0.9]), GREEN);
    assert.equal(await colorAt(glb, left, [0.01, 0.99]), RED);
    assert.equal(await colorAt(glb, left, [0.99, 0.01]), WHITE);
  }
  assert.equal(await colorAt(glb, 4, [0.5, 0.5]), [255, 0, 255, 255]);
  assert.equal([(await colorAt(glb, 6, [0.2, 0.5]))[3], (await colorAt(glb, 6, [0.8, 0.5]))[3]], [255, 0]);
  assert.equal(await colorAt(glb, 10, [0.5, 0.5]), [0, 255, 255, 255]);
  assert.equal([await colorAt(glb, 12, [0.2, 0.9]), await colorAt(glb, 12, [0.8, 0.9])], [GREEN, RED]);
  assert.ok(box.read(`out/${box.stats.unitymesh.textures[0]}`).length > 0);
});

test('every mesh output keeps within maxTriangles and maxTexture, with skin and shapes, and a budget counts them', async () => {
  const files = { 'a.fbx': await sampleAvatarFbx({ triangles: 4000, textureSize: 256 }) };
  const whole = openGlb((await convert(files, 'glb')).read('out/a.fbx.glb'));
  for (const merged of [false, true]) {
    const box = await convert(
      files,
      'glb,dmi,unitymesh,unitymodel',
      'maxTriangles=1500',
      'maxTexture=64',
      `mergeMaterials=${merged}`,
    );
    await assertValidGlb(box.read('out/a.fbx.glb'), 'reduced');
    const glb = openGlb(box.read('out/a.fbx.glb'));
    assert.ok(glb.triangles <= 1500 && glb.triangles > 1400, `${glb.triangles} triangles`);
    const parts = box.json('out/a.fbx.dmi.json').parts;
    const counts = [
      parts.reduce((sum, { image }) => sum + decodeDmi(box.read(`out/${image}`)).mesh.indices.length, 0),
      decodeUnityMesh(box.read('out/a.fbx.unm')).indices.length,
      decodeUnityModel(box.read('out/a.fbx.unmo')).renderers.reduce((sum, { mesh }) => sum + mesh.indices.length, 0),
    ];
    assert.equal(counts, Array(3).fill(glb.triangles * 3));
    for (const image of [
      ...glb.json.images.map(({ bufferView }) => glb.view(bufferView)),
      box.read(`out/${parts[0].submeshes[0].texture}`),
    ]) {
      const { width, height } = await sharp(image).metadata();
      assert.ok(Math.max(width, height) <= 64);
    }
    assert.is(box.stats.downloadBytes, box.json('out/report.json').jobs[0].totals.pc.downloadBytes);
    const shapesOf = ({ json }) => new Set(json.meshes.flatMap(({ extras }) => extras?.targetNames ?? []));
    assert.equal(shapesOf(glb), shapesOf(whole));
    assert.ok(glb.primitives.every(({ attributes }) => 'WEIGHTS_0' in attributes));
    assert.ok(
      box.json('out/report.json').jobs[0].totals.pc.downloadBytes >
        box.stats.glb.downloadBytes + box.stats.dmi.downloadBytes,
    );
  }
});

test('instances count toward the triangles, and the model keeps its size', async () => {
  const model = modelOfMesh('sample', sampleShell(30, 20));
  model.nodes.push(
    ...[1, 2, 3].map((x) => createNode({ name: 'copy', mesh: 0, materials: [-1], translation: [x, 0, 0] })),
  );
  updateWorldMatrices(model);
  const simplified = await simplifyModel(model, 1000);
  assert.ok(triangleCountOf(simplified) <= 1000 && triangleCountOf(simplified) > 900);
  assert.equal(boundsOf([simplified.meshes[0].positions]), boundsOf([model.meshes[0].positions]));
  assert.is((await simplifyModel(model, 3).catch((error) => error)).code, 'too-few-triangles');
});

test('a small separate part outlasts the smooth body around it', async () => {
  const model = modelOfMesh('sample', sampleShell(30, 20));
  const positions = Float32Array.of(0, 0, 0, 0.001, 0, 0, 0.001, 0.001, 0, 0, 0.001, 0);
  const [indices, submeshes] = [Uint32Array.of(0, 1, 2, 0, 2, 3), [{ start: 0, count: 6 }]];
  model.meshes.push({ name: 'button', positions, indices, submeshes, blendShapes: [] });
  model.nodes.push(createNode({ name: 'button', mesh: 1, materials: [-1] }));
  updateWorldMatrices(model);
  assert.is((await simplifyModel(model, 200)).meshes[1].indices.length, 6);
});

test('a joined mesh has its shapes where its parts had them, turned and scaled', () => {
  const shape = {
    name: 'up',
    weight: 0,
    load: () => ({ vertices: Uint32Array.of(1), offsets: Float32Array.of(0, 1, 0) }),
  };
  const mesh = { ...sampleShell(3, 3), blendShapes: [shape] };
  const turned = { translation: [5, 0, 0], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], scale: [2, 2, 2] };
  const nodes = [{}, turned].map((place) => createNode({ name: 'part', mesh: 0, materials: [-1], ...place }));
  const model = { format: 'sample', nodes, meshes: [mesh], materials: [], root: identityMatrix(), metresPerUnit: 1 };
  updateWorldMatrices(model);
  const joined = joinPieces(model, piecesOf(model), []);
  const [only, ...others] = joined.meshes[0].blendShapes;
  assert.equal([others, [...only.load().offsets].map((value) => Math.round(value) + 0)], [[], [0, 1, 0, -2, 0, 0]]);
  const shaped = (from, node) => bakeMesh(from, { ...node, shapeWeights: [1] }, from.meshes[0]).positions;
  const [before, after] = [
    boundsOf(nodes.map((node) => shaped(model, node))),
    boundsOf([shaped(joined, joined.nodes[0])]),
  ];
  assert.ok(before.min.every((least, axis) => Math.abs(least - after.min[axis]) < 1e-5));
});

test.run();
