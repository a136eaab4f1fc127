import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decodeMeshAsset } from '../../src/formats/unity-mesh/asset.ts';
import { refuses } from './support.ts';

const hex = (...arrays) => arrays.map((array) => Buffer.from(array.buffer).toString('hex')).join('');
const CORNERS = [
  [1, 0, 0],
  [0, 2, 0],
  [0, 0, 3],
  [4, 4, 4],
];
const POSITIONS = hex(Float32Array.from(CORNERS.flat()));

/** `channels` gives [stream, offset, format, dimension] by place in the list. */
function asset({
  version = 11,
  places = 14,
  channels = { 0: [0, 0, 0, 3] },
  data = POSITIONS,
  count = 4,
  ...rest
} = {}) {
  const { submeshes = [[0, 3, 0, 0]], indices = hex(Uint16Array.of(0, 1, 2)), extra = '' } = rest;
  const channelText = Array.from({ length: places }, (_, place) => {
    const [stream, offset, format, dimension] = channels[place] ?? [0, 0, 0, 0];
    return `    - stream: ${stream}\n      offset: ${offset}\n      format: ${format}\n      dimension: ${dimension}\n`;
  });
  const submeshText = submeshes.map(
    ([firstByte, indexCount, topology, base]) =>
      `  - firstByte: ${firstByte}\n    indexCount: ${indexCount}\n    topology: ${topology}\n    baseVertex: ${base}\n`,
  );
  return Buffer.from(`%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!43 &4300000
Mesh:
  m_Name: Sample
  serializedVersion: ${version}
  m_SubMeshes:
${submeshText.join('')}${extra}
  m_IndexBuffer: ${indices}
  m_VertexData:
    m_VertexCount: ${count}
    m_Channels:
${channelText.join('')}    _typelessdata: ${data}
`);
}

const meshOf = (fields) => decodeMeshAsset(asset(fields)).meshes[0];
const bindPose = (x) => `  - {e00: 1, e11: 1, e22: 1, e33: 1, e03: ${x}}\n`;

test('a mesh is mirrored in X, and its triangles turned to match', () => {
  const { name, positions, indices } = meshOf({ data: POSITIONS.toUpperCase() });
  assert.is(name, 'Sample');
  assert.equal(
    [...positions],
    CORNERS.flatMap(([x, y, z]) => [-x, y, z]),
  );
  assert.equal([...indices], [2, 1, 0]);
});

test('quads, strips, base vertices and 32-bit indices become triangles, and lines an empty slot', () => {
  const { indices, submeshes } = meshOf({
    extra: '  m_IndexFormat: 1',
    indices: hex(Uint32Array.of(0, 1, 2, 3)),
    submeshes: [
      [0, 4, 2, 0],
      [0, 4, 3, 0],
      [0, 3, 0, 1],
      [0, 4, 1, 0],
    ],
  });
  assert.equal(
    submeshes.map(({ count }) => count),
    [6, 0, 3, 6],
  );
  assert.equal([...indices], [2, 1, 0, 3, 2, 0, 3, 2, 1, 2, 1, 0, 3, 1, 2]);
});

test('packed channels are read from streams that start on 16-byte boundaries', () => {
  const packed = hex(Int8Array.of(127, 0, -127, 0), Uint8Array.of(255, 0, 51, 255), Uint16Array.of(0x3800, 0xc000));
  const skin = hex(Uint16Array.of(65535, 0), Uint16Array.of(1, 0));
  const model = decodeMeshAsset(
    asset({
      count: 3,
      channels: {
        0: [0, 0, 0, 3],
        1: [1, 0, 3, 0x34],
        3: [1, 4, 2, 4],
        4: [1, 8, 1, 2],
        12: [2, 0, 4, 2],
        13: [2, 4, 8, 2],
      },
      data: POSITIONS + packed.repeat(3) + '00'.repeat(12) + skin.repeat(3),
      extra: `  m_BindPose:\n${bindPose(0)}${bindPose(5)}`,
    }),
  );
  const [{ normals, colors, uv0, influences }] = model.meshes;
  assert.equal([...normals.subarray(6)], [-1, 0, -1]);
  assert.equal([...colors.subarray(8)], [1, 0, Math.fround(0.2), 1]);
  assert.equal([...uv0.subarray(4)], [0.5, -2]);
  assert.equal([...influences.joints.subarray(8), ...influences.weights.subarray(8)], [1, 0, 0, 0, 1, 0, 0, 0]);
  assert.is(model.nodes[model.nodes[0].skin.joints[1]].world[12], 5);
});

test('Unity 5 has its own order of channels, and lists its weights', () => {
  const vertex = (position) =>
    hex(Float32Array.from(position), Uint8Array.of(0, 255, 0, 255), Float32Array.of(0.25, 1, 1, 0, 0, -1));
  const { colors, uv0, tangents, influences } = meshOf({
    version: 8,
    places: 8,
    channels: { 0: [0, 0, 0, 3], 2: [0, 12, 2, 4], 3: [0, 16, 0, 2], 7: [0, 24, 0, 4] },
    data: CORNERS.map(vertex).join(''),
    extra: `  m_BindPose:\n${bindPose(0)}${bindPose(1)}  m_Skin:\n${'  - weight[0]: 1\n    boneIndex[0]: 1\n'.repeat(4)}`,
  });
  assert.equal(
    [...colors.subarray(12), ...uv0.subarray(6), ...tangents.subarray(12)],
    [0, 1, 0, 1, 0.25, 1, -1, 0, 0, 1],
  );
  assert.equal([influences.joints[12], influences.weights[12]], [1, 1]);
});

test('compressed, streamed and damaged meshes are refused by name', () => {
  refuses(() => meshOf({ extra: '  m_MeshCompression: 2' }), 'compressed-mesh');
  refuses(() => meshOf({ extra: '  m_StreamData:\n    path: archive:/mesh.resS' }), 'streamed-mesh');
  for (const fields of [
    { count: 2e9 },
    { data: POSITIONS.replace('8', 'g') },
    { channels: { 0: [0, 0, 12, 3] } },
    { submeshes: [[2, 3, 0, 0]] },
    { submeshes: [[0, 3, 0, 2]] },
    { submeshes: Array(65).fill([0, 3, 0, 0]) },
  ]) {
    refuses(() => meshOf(fields), 'bad-mesh');
  }
});

test('a file cut anywhere in the mesh is an error', () => {
  const file = asset();
  for (let length = 0; length < file.length - 1; length++) {
    assert.throws(
      () => decodeMeshAsset(file.subarray(0, length)),
      (error) => error.name === 'AssetError',
      `cut to ${length}`,
    );
  }
});

test.run();
