// The refusals in docs/limits.md that no test of a single format covers.

import { truncateSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCaptureRows } from '../../src/cli/samples/capture.ts';
import { CAPTURE_FORMATS } from '../../src/cli/samples/capture-formats/index.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { memorySource } from '../../src/data/splat/source.ts';
import { diagnose } from '../../src/engine/task/diagnose.ts';
import { GlbBuilder } from '../../src/formats/glb/builder.ts';
import { encodeSpz } from '../../src/formats/spz/encode.ts';
import { parseUnityYaml } from '../../src/formats/unity-yaml/documents.ts';
import { openMeshKernels } from '../../src/kernels/mesh.ts';
import { decodeFbx, decodeQvPenJson, decodeTilt, decodeUnityModel } from '../../src/library/codecs.ts';
import { build as buildTurntable } from '../../src/outputs/turntable/build.ts';
import { gltf, SQUARE } from '../avatars/support.ts';
import { rawZip } from '../files/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { drawingJson, stroke } from '../trails/support.ts';
import { loadScene, MODEL_ROOT, refusal } from '../worlds/support.ts';
import { build } from './exercise.ts';

async function assertRefused(work, code, words) {
  const error = await refusal((async () => work())());
  assert.is(error.code, code, error.message);
  assert.match(error.message, words);
}

/** Loads and describes a file. `size` lengthens it with a hole, which takes no room on most disks. */
function inspect(kind, content, size?) {
  const input = sandbox({ input: content }).path('input');
  if (size) truncateSync(input, size);
  return build({ kind, input, outputs: {} });
}

test('files too long to hold', async () => {
  await assertRefused(() => inspect('models', 'glTF', 2 ** 31), 'too-large', /2 GB/);
  await assertRefused(() => inspect('trails', '[', 1e9 + 1), 'too-large', /1 GB/);
  await assertRefused(() => openMeshKernels(2 ** 32), 'too-large', /4 GB/);
});

test('texts too long to hold', async () => {
  await assertRefused(() => parseUnityYaml(Buffer.alloc(500 * 2 ** 20 + 1)), 'too-large', /500 MiB/);
  await assertRefused(() => decodeQvPenJson(Buffer.alloc(2 ** 28 + 1)), 'too-large', /256 MB/);
});

test('any other text that is longer than a string can be', async () => {
  const box = sandbox({ 'a.obj': 'mtllib a.mtl\nv 0 0 0\nf 1 1 1\n', 'a.mtl': '' });
  truncateSync(box.path('a.mtl'), 2 ** 29);
  const error = await build({ kind: 'models', input: box.path('a.obj'), outputs: {} }).catch(diagnose);
  assert.match(error.message, /512 MB/);
});

test('a PLY record that is too long', async () => {
  const ply = String(await CAPTURE_FORMATS['ply-ascii']({ rows: sampleCaptureRows(20), shDegree: 3 }));
  const padded = ply.replace(/end_header\n\S+/, `$&${' '.repeat(2 ** 20)}`);
  await assertRefused(() => inspect('splats', padded), 'bad-ply', /record at byte/);
});

test('outputs too large to hold', async () => {
  const glb = new GlbBuilder();
  const untouched = new Uint8Array(2 ** 26);
  const fill = () => Array.from({ length: 33 }, () => glb.addView(untouched));
  await assertRefused(fill, 'too-large', /2 GiB/);
  await assertRefused(
    () => buildTurntable(null, { width: 4096, height: 4096, frames: 17 }),
    'too-large',
    /268 million/,
  );
});

test('a sketch that unpacks to too much', async () => {
  await assertRefused(() => decodeTilt(rawZip([{ name: 'data.sketch', bytes: 4e8 + 1 }])), 'too-large', /400 MB/);
});

test('an FBX of too many nodes', async () => {
  const nodes = Array.from({ length: 500_001 }, (_, id) => `Model: ${id + 1}, "", "" {\n}\n`).join('');
  const fbx = Buffer.from(`; FBX 7.4.0\nObjects: {\n${nodes}}\nConnections: {\n}\n`);
  await assertRefused(() => decodeFbx(fbx), 'too-large', /500,000/);
});

test('a binary FBX of too many objects', async () => {
  const [header, records, recordBytes] = [27, 5_000_001, 13];
  const fbx = Buffer.alloc(header + records * recordBytes);
  fbx.writeUInt32LE(7400, fbx.write('Kaydara FBX Binary  \0\x1a\0'));
  for (let at = header; at < fbx.length; at += recordBytes) fbx.writeUInt32LE(at + recordBytes, at);
  await assertRefused(() => decodeFbx(fbx), 'too-large', /5 million/);
});

test('a zip of too many assets', async () => {
  const files = Array.from({ length: 1001 }, (_, name) => ({ name: `${name}.ply`, method: 0 }));
  await assertRefused(() => inspect('splats', rawZip(files)), 'too-large', /1001 assets/);
});

test('an SPZ too large to hold', async () => {
  const source = { ...memorySource(new Float32Array(), 3), count: 64e6 };
  await assertRefused(() => encodeSpz(source, 0, {}), 'too-large', /4 GB/);
});

test('an override that asks for a list of billions is cut short', async () => {
  const [project, prefab, scene] = [new ProjectWriter(), new SceneWriter(), new SceneWriter()];
  const { transform, renderer } = prefab.object('Cube', { mesh: shape('cube') });
  const overrides = [[renderer, 'm_Materials.Array.size', 2e9]];
  scene.instance(project.add('Cube.prefab', String(prefab)), transform, { overrides });
  assert.equal((await loadScene(project, scene)).names, ['Cube']);
});

test('a material variant inherits from 32 parents, and no further', async () => {
  const isRedThrough = async (parents) => {
    const [project, scene] = [new ProjectWriter(), new SceneWriter()];
    let material = project.material('Red', [1, 0, 0, 1]);
    for (let level = 0; level < parents; level++) {
      const variant = new SceneWriter();
      variant.add(21, 'Material', `  m_Name: Variant\n  m_Parent: ${material}`, '2100000');
      material = link(project.add(`${level}.mat`, String(variant)), 2100000);
    }
    scene.object('Cube', { mesh: shape('cube'), materials: [material] });
    return (await loadScene(project, scene)).drawn[0].materials[0].color[1] === 0;
  };
  assert.equal([await isRedThrough(32), await isRedThrough(33)], [true, false]);
});

test('the parts of a mesh', async () => {
  const many = (part) => Array(65_536).fill(part);
  const cases = {
    submeshes: (primitive) => ({ meshes: [{ primitives: many(primitive) }] }),
    'blend shapes': (primitive) => ({ meshes: [{ primitives: [{ ...primitive, targets: many({}) }] }] }),
    bones: (primitive) => ({
      meshes: [{ primitives: [primitive] }],
      nodes: [{ mesh: 0, skin: 0 }],
      skins: [{ joints: many(0) }],
    }),
  };
  for (const [parts, fields] of Object.entries(cases)) {
    const file = gltf((add) => ({ nodes: [{ mesh: 0 }], ...fields({ attributes: { POSITION: add(SQUARE, 3) } }) }));
    await assertRefused(() => inspect('models', file), 'too-large', `65536 ${parts}`);
  }
});

test('many blend shapes on many vertices', async () => {
  const file = gltf((add) => {
    const attributes = { POSITION: add(new Float32Array(3e5), 3) };
    return { nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes, targets: Array(20_001).fill({}) }] }] };
  });
  await assertRefused(() => inspect('models', file), 'too-large', /2 billion/);
});

test('instances that multiply vertices or submeshes', async () => {
  const instanced = (count, primitivesOf) =>
    gltf((add) => ({ nodes: Array(count).fill({ mesh: 0 }), meshes: [{ primitives: primitivesOf(add) }] }));
  const vertices = instanced(301, (add) => [
    { attributes: { POSITION: add(new Float32Array(3e5), 3) }, indices: add(Uint8Array.of(0, 1, 2), 1) },
  ]);
  await assertRefused(() => inspect('models', vertices), 'too-large', /30 million/);

  const project = new ProjectWriter();
  const scene = new SceneWriter();
  scene.instance(project.add('Many.gltf', vertices), MODEL_ROOT);
  await assertRefused(() => loadScene(project, scene), 'too-large', /30 million/);

  const submeshes = instanced(1000, (add) => Array(30_000).fill({ attributes: { POSITION: add(SQUARE, 3) } }));
  await assertRefused(() => inspect('models', submeshes), 'too-large', /more geometry/);
});

test('overrides that make long lists count as objects', async () => {
  const [project, prefab, scene] = [new ProjectWriter(), new SceneWriter(), new SceneWriter()];
  const { transform, renderer } = prefab.object('Cube', { mesh: shape('cube') });
  const guid = project.add('Cube.prefab', String(prefab));
  const overrides = [8192, 0].map((size) => [renderer, 'm_Materials.Array.size', size]);
  scene.instance(guid, transform, { overrides: Array(8000).fill(overrides).flat() });
  await assertRefused(() => loadScene(project, scene), 'too-many-objects', /2,000,000/);
});

test('prefabs nested too deep are left out, with a warning', async () => {
  const project = new ProjectWriter();
  let scene = new SceneWriter();
  for (let depth = 0; depth <= 200; depth++) {
    const inner = project.add(`${depth}.prefab`, String(scene));
    scene = new SceneWriter();
    scene.instance(inner, '1');
  }
  scene.object('Cube', { mesh: shape('cube') });
  const { names, warnings } = await loadScene(project, scene);
  assert.equal([names, warnings.map(({ code }) => code)], [['Cube'], ['too-deep']]);
});

test('a gradient of too many colours, and a name that is too long', async () => {
  const drawing = Buffer.from(drawingJson(stroke([[1, 2, 3]], Array(257).fill('FF0000'))));
  await assertRefused(() => decodeQvPenJson(drawing), 'bad-stroke', /256 colours/);
  const model = Buffer.from(`${Buffer.from('UNMO').toString('hex')}01feffffff08${'00'.repeat(11)}ffffffff`, 'hex');
  await assertRefused(() => decodeUnityModel(model), 'bad-unitymodel', /2 MB/);
});

test.run();
