import assert from 'node:assert/strict';
import { gunzipSync } from 'node:zlib';
import { validateBytes } from 'gltf-validator';
import { parseDocument, splitDocuments } from '../../src/formats/unity-yaml/documents.ts';
import {
  decodeDmi,
  decodeMeshAsset,
  decodeSplats,
  decodeUnityMesh,
  decodeUnityModel,
} from '../../src/library/codecs.ts';

/** Every number in `value`, however deep, must be finite. */
export function checkFinite(value, path) {
  if (typeof value === 'number') assert.ok(Number.isFinite(value), `${path} is not finite`);
  else if (value instanceof Float32Array) assert.ok(value.every(Number.isFinite), `${path} is not finite`);
  else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
    for (const [key, member] of Object.entries(value))
      checkFinite(member, Array.isArray(value) ? path : `${path}.${key}`);
  }
}

export function checkScene(scene) {
  checkFinite(scene, 'scene');
  for (const { positions, normals, indices, batches } of scene.meshes ?? []) {
    assert.equal(normals.length, positions.length);
    assert.ok(
      indices.every((index) => index * 3 < positions.length),
      'a scene index is out of range',
    );
    assert.ok(batches.every(({ firstIndex, indexCount }) => firstIndex + indexCount <= indices.length));
  }
}

async function checkGlb(bytes) {
  // A JPEG has no checksum, so damage inside one is passed on.
  if (bytes.includes('image/jpeg')) return;
  const { issues } = await validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  assert.ok(errors.length === 0, `${errors[0]?.code}\n${errors[0]?.pointer}: ${errors[0]?.message}`);
}

function checkUnityText(bytes) {
  splitDocuments(bytes).forEach(parseDocument);
  assert.doesNotMatch(bytes.toString(), /\b(NaN|Infinity|undefined)\b/);
}

/** The reader drops a splat that is not sound. */
async function checkSplats(bytes, claimed) {
  const { rows, shDegree } = await decodeSplats(bytes);
  assert.equal(rows.length / (11 + 3 * (shDegree + 1) ** 2), claimed, 'a written splat does not read back');
}

/** A record is a position, three sizes and eight bytes. */
function checkDotSplat(bytes) {
  const words = new Float32Array(new Uint8Array(bytes).buffer);
  checkFinite(
    words.filter((_, at) => at % 8 < 6),
    'splat',
  );
}

/** By the end of an output's name. */
const CHECKS = {
  '.glb': checkGlb,
  '.exr': (bytes) => checkFinite(decodeDmi(bytes), 'dmi'),
  '.unm': (bytes) => checkFinite(decodeUnityMesh(bytes), 'unitymesh'),
  '.unmo': (bytes) => checkFinite(decodeUnityModel(bytes), 'unitymodel'),
  // One far splat can leave the others too little precision to be told apart.
  '.quads.ply': (bytes) => decodeSplats(bytes).catch(({ code }) => assert.equal(code, 'ordinary-mesh')),
  '.ply': (bytes) => checkSplats(bytes, Number(/element vertex (\d+)/.exec(bytes.subarray(0, 100))[1])),
  '.spz': (bytes) => checkSplats(bytes, gunzipSync(bytes).readUInt32LE(8)),
  '.splat': checkDotSplat,
  '.mesh.asset': (bytes) => checkFinite(decodeMeshAsset(bytes).meshes, 'mesh asset'),
  '.asset': checkUnityText,
  '.mat': checkUnityText,
  '.prefab': checkUnityText,
  '.json': (bytes) => assert.doesNotMatch(JSON.stringify(JSON.parse(bytes)), /[[,]null/),
};

/** An output that was reported as built must be sound, so here even an AssetError is a fault. */
export async function checkOutput(suffix, bytes) {
  const ending = Object.keys(CHECKS).find((candidate) => suffix.endsWith(candidate));
  try {
    await CHECKS[ending]?.(bytes);
  } catch (error) {
    assert.fail(`The ${ending} output is invalid: ${error.message ?? error}`);
  }
}
