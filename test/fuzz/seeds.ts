import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { writePsdBuffer } from 'ag-psd';
import { encode as encodeBmp } from 'bmp-ts';
import { sampleAvatarFbx, sampleAvatarObj } from '../../src/cli/samples/avatar.ts';
import { sampleCaptureRows } from '../../src/cli/samples/capture.ts';
import { glbOf } from '../../src/cli/samples/capture-formats/gltf.ts';
import { CAPTURE_FORMATS } from '../../src/cli/samples/capture-formats/index.ts';
import { ksplatOf } from '../../src/cli/samples/capture-formats/ksplat.ts';
import { sogFilesOf } from '../../src/cli/samples/capture-formats/sog.ts';
import { encodeBinaryFbx } from '../../src/cli/samples/fbx-writer.ts';
import { sampleSketch, sampleTilt } from '../../src/cli/samples/sketch.ts';
import { sampleTga } from '../../src/cli/samples/texture.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { SAMPLE_SCENE, sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { isWithin } from '../../src/core/paths.ts';
import { kindOfInput } from '../../src/engine/inspect.ts';
import { decodeQvPenJson } from '../../src/library/codecs.ts';
import { encodeMaterial } from '../../src/unity/write/material.ts';
import { fbxClip, manikin, manikinBones } from '../avatars/manikin.ts';
import { flatImage, squareGltf } from '../avatars/support.ts';
import { zip } from '../files/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { drawingJson, pointsAlong, stroke } from '../trails/support.ts';
import { importer, MODEL_ROOT, unityPackage } from '../worlds/support.ts';
import { build } from './exercise.ts';

const lone = (kind, name, content, more = {}) => ({ name, kind, input: name, files: { [name]: content }, ...more });

/** The files that the product makes of a one-file seed. Their names start with `asset`. */
async function convert({ kind, input, files }, outputs) {
  const box = sandbox(files);
  const { written } = await build({ kind, input: box.path(input), outputs, out: box.path('out') });
  return Object.fromEntries(written.map((path) => [basename(path), readFileSync(path)]));
}

async function splatSeeds() {
  const splats = { rows: sampleCaptureRows(40), shDegree: 3 };
  const seeds = [];
  for (const [name, encode] of Object.entries(CAPTURE_FORMATS)) {
    seeds.push(lone('splats', `capture.${name}`, await encode(splats)));
  }
  const [ply] = seeds;
  const packed = await convert(ply, { slapsplat: { sh: true } });
  const targets = Object.keys(packed).filter((name) => /\.(asset|json)$/.test(name));
  const baked = await convert(ply, { vrchat: { fit: false } });
  const changes = { up: 'z', scale: 2, rotate: [10, 20, 30], maxSplats: 30, crop: { radius: 5 }, shDegree: 2 };
  return [
    ...seeds,
    { ...ply, name: 'changed-capture', options: changes },
    lone('splats', 'scan.zip', zip({ 'scan/a.ply': ply.files[ply.input] })),
    lone('splats', 'plain.spz', gunzipSync(await CAPTURE_FORMATS['spz-3'](splats))),
    lone('splats', 'bytes.ksplat', ksplatOf(splats, 2)),
    { name: 'sog-1', kind: 'splats', input: 'meta.json', files: await sogFilesOf(splats, 1) },
    { name: 'slapsplat', kind: 'splats', input: 'asset.slapsplat.json', files: packed, targets },
    {
      name: 'vrchat',
      kind: 'splats',
      input: 'asset.vrchat.json',
      files: baked,
      targets: Object.keys(baked).flatMap((name) => (/\.asset$/.test(name) ? [name, 'asset.vrchat.json'] : [])),
    },
  ];
}

/** A GLB with the parts of glTF and VRM that the product does not write itself. */
function vrmOf(glb) {
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.subarray(20, jsonEnd));
  const bone = (name) => ({ node: json.nodes.findIndex((node) => node.name === name) });
  const humanBones = { hips: bone('Hips'), head: bone('Head'), leftUpperArm: bone('LeftUpperArm') };
  json.extensions = { VRMC_vrm: { humanoid: { humanBones } } };
  json.meshes[0].weights?.fill(0.5);
  json.materials[0].pbrMetallicRoughness.baseColorTexture.extensions = {
    KHR_texture_transform: { offset: [0.5, 0], scale: [2, 2], rotation: 1 },
  };
  json.materials[1].extensions = { VRMC_materials_mtoon: { renderQueueOffsetNumber: 1 } };
  const { POSITION } = json.meshes[1].primitives[0].attributes;
  json.accessors.push({ ...json.accessors[POSITION], count: 3 });
  const instancing = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: json.accessors.length - 1 } } };
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1];
  json.scenes[0].nodes.push(json.nodes.push({ mesh: 1, matrix, extensions: instancing }) - 1);
  return glbOf(Buffer.from(JSON.stringify(json)), glb.subarray(jsonEnd + 8));
}

async function modelSeeds(avatar) {
  const fbx = lone('models', 'binary.fbx', avatar.binary);
  const made = await convert(fbx, { glb: {}, dmi: {}, unitymesh: {}, unitymodel: {} });
  const obj = {
    'a.obj': `mtllib a.mtl\nusemtl skin\n${sampleAvatarObj(100)}`,
    'a.mtl': 'newmtl skin\nKd 0.5 0.25 1\nd 0.9\nmap_Kd -s 2 2 -o 0.5 0 -clamp on a.png\n',
    'a.png': await flatImage('red'),
  };
  return [
    fbx,
    lone('models', 'ascii.fbx', avatar.ascii),
    lone('models', 'avatar.vrm', vrmOf(made['asset.glb'])),
    lone('models', 'square.gltf', squareGltf()),
    ...['glb', 'unm', 'unmo'].map((format) => lone('models', `avatar.${format}`, made[`asset.${format}`])),
    {
      name: 'dmi',
      kind: 'models',
      input: 'asset.exr',
      files: made,
      targets: ['asset.exr', 'asset.exr', 'asset.dmi.json'],
    },
    { name: 'obj', kind: 'models', input: 'a.obj', files: obj, targets: ['a.obj', 'a.obj', 'a.mtl'] },
  ];
}

async function imageSeeds() {
  const picture = { width: 4, height: 4, data: Buffer.alloc(64, 200) };
  const images = {
    'plain.tga': sampleTga(16, 'plain'),
    'runs.tga': sampleTga(16, 'run-length'),
    'image.bmp': encodeBmp({ ...picture, bitPP: 24 }).data,
    'image.psd': writePsdBuffer({ width: 4, height: 4, imageData: picture }),
  };
  for (const format of ['png', 'jpeg', 'webp', 'gif', 'tiff'])
    images[`image.${format}`] = await flatImage('red', 8, format);
  return Object.entries(images).map(([name, bytes]) => ({
    name,
    kind: 'models',
    input: 'a.gltf',
    files: { 'a.gltf': squareGltf({ image: name }), [name]: bytes },
    targets: [name],
  }));
}

function clipSeeds() {
  const clips = {
    'clip.gltf': manikin(undefined, { turns: { LeftForeArm: [0, 0, 80], Hips: [0, 20, 0] } }),
    'clip.fbx': encodeBinaryFbx(fbxClip(manikinBones(), 'LeftForeArm', 80)),
  };
  return Object.entries(clips).map(([name, bytes]) => ({
    name,
    kind: 'models',
    input: 'a.gltf',
    files: { 'a.gltf': manikin(), [name]: bytes },
    targets: [name],
    options: { pose: name, poseTime: 0.5 },
  }));
}

async function trailSeeds() {
  const line = pointsAlong(8, (at) => [at / 10, Math.sin(at), 0.5]);
  const strokes = [stroke(line, ['FF0000', '00FF00']), stroke(line.slice(3)), stroke([[1, 2, 3]])];
  const json = lone('trails', 'drawing.json', drawingJson(...strokes));
  const logged = strokes.map((each) => `[START]${Buffer.from(JSON.stringify(each)).toString('base64')}[END]`);
  const log = ['[START_EXPORT]', ...logged, '[END_EXPORT]'].map(
    (text) => `2025.01.06 21:05:53 Log - [QVPEN_EXPORTER] ${text}\n`,
  );
  const pose = [[1, 2, 3], [0, 0, 0, 1], 2];
  const metadata = { Layers: [{ Visible: true, Transform: pose }], ThumbnailCameraTransformInRoomSpace: pose };
  const sketch = sampleSketch(decodeQvPenJson(Buffer.from(drawingJson(...strokes))).strokes);
  return [
    json,
    lone('trails', 'vrchat.log', log.join(''), { options: { smooth: true, simplify: true, minDistance: true } }),
    lone('trails', 'sketch.tilt', sampleTilt(sketch, metadata)),
    lone('models', 'mesh.asset', (await convert(json, { trail: {} }))['asset.mesh.asset']),
  ];
}

/** A variant of a prefab that holds a skinned model and a hat. */
function avatarProject(fbx) {
  const project = new ProjectWriter();
  const model = project.add('Avatar.fbx', fbx, importer({ globalScale: 1.5 }));
  const [prefab, variant] = [new SceneWriter(), new SceneWriter()];
  const { transform } = prefab.object('Root');
  prefab.instance(model, MODEL_ROOT, { parent: transform, scale: [1, 2, 1] });
  const materials = [project.material('Felt', [1, 0, 0, 1])];
  const hat = prefab.object('Hat', { parent: transform, mesh: shape('cube'), materials });
  const overrides = [
    [hat.renderer, 'm_Materials.Array.size', 2],
    [hat.renderer, 'm_Materials.Array.data[1]', materials[0]],
  ];
  variant.instance(project.add('Base.prefab', String(prefab)), transform, { overrides });
  project.add('Variant.prefab', String(variant));
  return project.files;
}

async function unitySeeds(avatar) {
  const world = await sampleWorldFiles(2);
  const project = avatarProject(avatar.binary);
  const scene = { kind: 'worlds', input: SAMPLE_SCENE, files: world };
  const part = (pattern) =>
    unityPackage(Object.fromEntries(Object.entries(project).filter(([name]) => pattern.test(name))));
  const named = (pattern) => Object.keys(world).filter((name) => pattern.test(name));
  return [
    { ...scene, name: 'scene', targets: [SAMPLE_SCENE] },
    { ...scene, name: 'scene-prefabs', targets: named(/\.prefab$/) },
    { ...scene, name: 'scene-assets', targets: named(/\.(mat|meta|obj)$/) },
    { name: 'prefab', kind: 'models', input: 'Assets/Variant.prefab', files: project },
    {
      name: 'staged',
      kind: 'models',
      input: 'Assets/Avatar.fbx',
      files: { ...world, ...project },
      targets: ['Assets/Avatar.fbx', 'Assets/Avatar.fbx.meta', 'Assets/Base.prefab', SAMPLE_SCENE],
      options: { pose: 'Variant.prefab', stretch: 'Hips:1.2', world: `../${SAMPLE_SCENE}` },
    },
    lone('models', 'avatar.unitypackage', await unityPackage(project), { options: { prefab: 'Variant' } }),
    lone(
      'models',
      'shop.zip',
      zip({ 'アバター/a.unitypackage': await part(/prefab|fbx/), 'b.unitypackage': await part(/mat/) }),
    ),
    lone('models', 'project.zip', zip({ 'inner.zip': zip(project) }, 0)),
  ];
}

export function materialSeed() {
  const material = (number, more) => ({
    name: 'Ink',
    shader: { fileID: number, guid: String(number).repeat(32), type: 3 },
    keywords: [`_KEY${number}`],
    renderQueue: number,
    textures: { _MainTex: { fileID: number, guid: 'a'.repeat(32), type: 2 } },
    floats: { _Scale: number, [more]: 1 },
    colors: { _Color: [number, 0, 0, 1] },
  });
  const options = { base: material(1, '_Old'), next: material(2, '_New') };
  return lone('material', 'ink.mat', encodeMaterial(options.base), { options });
}

const MANIFEST = `out: built
x-small: &small { width: 64, height: 48, background: "#202020" }
defaults:
  png: { <<: *small }
jobs:
  library:
    splats: ["captures/**/*.{ply,spz}", "!captures/old*"]
    crop: { min: [0, 0, 0], max: [1, 1, 1] }
    outputs: [slapsplat, { png: *small }]
    overrides:
      "captures/a.ply": { scale: 2, outputs: { png: false } }
  pens:
    trails: a.json
    gradient: ["#ff0000", "#00ff00"]
    outputs: trail
`;

/** A small, sound input for every reader. */
export async function sampleSeeds() {
  const avatarAs = (encoding) => sampleAvatarFbx({ triangles: 100, blendShapes: 2, textureSize: 8, encoding });
  const avatar = { binary: await avatarAs('binary'), ascii: await avatarAs('ascii') };
  const files = { 'vrkiln.yaml': MANIFEST, 'captures/a.ply': '', 'a.json': '' };
  return [
    ...(await splatSeeds()),
    ...(await modelSeeds(avatar)),
    ...(await imageSeeds()),
    ...clipSeeds(),
    ...(await trailSeeds()),
    ...(await unitySeeds(avatar)),
    materialSeed(),
    { name: 'manifest', kind: 'manifest', input: 'vrkiln.yaml', files, targets: ['vrkiln.yaml'] },
  ];
}

/** A seed of a real input and all that is read with it. */
export async function seedOfFile(path, fuzzer) {
  const input = resolve(path);
  const kind = kindOfInput(input);
  const { read, refusal, fault } = await fuzzer.run({ kind, input }, { seconds: 60, megabytes: 4000 });
  if (!read) throw new Error(`${path} cannot be a seed: ${refusal ?? fault}`);
  const paths = [...read, ...read.map((file) => `${file}.meta`).filter(existsSync)];
  let root = dirname(input);
  while (!paths.every((file) => isWithin(root, file)) || basename(root) === 'Assets') root = dirname(root);
  const files = Object.fromEntries(paths.map((file) => [relative(root, file), readFileSync(file)]));
  // The input gets half of the changes.
  const others = read.map((file) => relative(root, file));
  const targets = others.flatMap((other) => (read.includes(input) ? [other, relative(root, input)] : other));
  return { name: basename(input), kind, input: relative(root, input), files, targets };
}
