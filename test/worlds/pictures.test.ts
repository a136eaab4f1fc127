import { vec3 } from 'gl-matrix';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { ProjectWriter, UNLIT_TEXTURE } from '../../src/cli/samples/world/project-writer.ts';
import { paintImage } from '../../src/cli/samples/world/props.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { RecordingContext } from '../../src/engine/task/read-context.ts';
import { load as loadModel } from '../../src/kinds/models/load.ts';
import { load } from '../../src/kinds/worlds/load.ts';
import { buildScene } from '../../src/kinds/worlds/scene.ts';
import { buildScene as buildModelScene } from '../../src/preview/model/scene.ts';
import { sandbox } from '../support/sandbox.ts';
import { fbx, MODEL_ROOT, patchOf } from './support.ts';

const SIZE = { width: 160, height: 120 };
const cube = shape('cube');
const project = new ProjectWriter();
const [red, green, blue, white] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
].map((rgb, index) => [project.material(`Colour${index}`, [...rgb, 1])]);

function addScene(name, fill) {
  const scene = new SceneWriter();
  fill(scene);
  project.add(`${name}.unity`, String(scene));
}

/** Six thick slabs around a floor at y = 0. */
function addRoom(scene, width, depth) {
  const slab = (position, scale) => scene.object('Slab', { mesh: cube, materials: white, position, scale });
  for (const side of [-1, 1]) {
    slab([0, 1.5 + side * 1.6, 0], [width, 0.2, depth]);
    slab([side * (width / 2 + 0.1), 1.5, 0], [0.2, 3, depth]);
    slab([0, 1.5, side * (depth / 2 + 0.1)], [width, 3, 0.2]);
  }
}

const figure = new SceneWriter();
figure.object('Figure', { mesh: shape('capsule'), materials: red, scale: [0.6, 1, 0.6] });
project.add('Figure.prefab', String(figure));
addScene('Room', (scene) => {
  addRoom(scene, 8, 6);
  scene.object('Table', { mesh: cube, materials: green, position: [2, 0.5, 0] });
  // It faces a wall from near by.
  scene.spawn({ position: [0, 0, 2.4] });
});
addScene('Cupboard', (scene) => {
  addRoom(scene, 1.4, 1.4);
  scene.spawn({});
});
addScene('Unmarked', (scene) => {
  addRoom(scene, 8, 6);
  scene.object('Table', { mesh: cube, materials: green, position: [0, 0.5, 0] });
});
addScene('Dome', (scene) => {
  scene.object('Sky', { mesh: shape('sphere'), materials: blue, scale: [2000, 2000, 2000] });
  scene.object('Sea', { mesh: shape('plane'), materials: white, scale: [90, 1, 90] });
  for (const x of [-6, 0, 6])
    scene.object('House', { mesh: cube, materials: green, position: [x, 2, 0], scale: [4, 4, 4] });
  scene.object('Spare', { mesh: cube, position: [0, -500, 0] });
  scene.object('Trigger', {
    mesh: cube,
    materials: [project.material('Clear', [1, 1, 1, 0], { floats: { _Mode: 2, _DstBlend: 10 } })],
    scale: [19, 19, 19],
  });
});
addScene('Wood', (scene) => {
  scene.object('Ground', { mesh: shape('plane'), materials: white, scale: [2.8, 1, 2.8] });
  for (let tree = 0; tree < 49; tree++) {
    const [x, z] = [tree % 7, Math.floor(tree / 7)].map((step) => step * 4 - 12);
    scene.object('Trunk', { mesh: cube, position: [x, 1.5, z], scale: [1.2, 3, 1.2] });
    scene.object('Crown', { mesh: cube, materials: red, position: [x, 4, z], scale: [2.6, 2, 2.6] });
  }
  scene.spawn({ position: [1.1, 0, 1.1] });
});
const image = project.add(
  'Sign.png',
  await paintImage((u, v) => (v > 0.5 ? [0, 0, 255] : u < 0.5 ? [255, 0, 0] : [0, 255, 0])),
);
addScene('Sign', (scene) => {
  scene.object('Sign', {
    mesh: shape('quad'),
    materials: [project.material('Sign', [1, 1, 1, 1], { texture: image, shader: UNLIT_TEXTURE })],
  });
});
addScene('Letter', (scene) => {
  scene.instance(project.add('L.fbx', fbx([{ name: 'L', material: 'Blue' }])), MODEL_ROOT);
});

const JOBS = {
  room: { worlds: 'Room', avatar: 'Assets/Figure.prefab' },
  behindWall: { worlds: 'Room', avatar: 'Assets/Figure.prefab', outputs: { png: { yaw: 90, pitch: 0 } } },
  fromAbove: { worlds: 'Room', avatar: 'Assets/Figure.prefab', outputs: { png: { pitch: 80 } } },
  whole: { worlds: 'Room', avatar: 'Assets/Figure.prefab', frame: 'world', outputs: { png: { yaw: 200 } } },
  turning: { worlds: 'Room', avatar: 'Assets/Figure.prefab', outputs: { turntable: { ...SIZE, frames: 4 } } },
  empty: { worlds: 'Room' },
  cupboard: { worlds: 'Cupboard', avatar: 'Assets/Figure.prefab' },
  unmarked: { worlds: 'Unmarked' },
  dome: { worlds: 'Dome' },
  sign: { worlds: 'Sign' },
  letter: { worlds: 'Letter', outputs: { png: { view: 'front' } } },
};
const jobs = Object.entries(JOBS).map(([name, job]) => [
  name,
  { outputs: ['png'], ...job, worlds: `Assets/${job.worlds}.unity` },
]);
jobs.push(['guest', { models: 'Assets/Figure.prefab', world: 'Assets/Room.unity', outputs: ['png'] }]);
const box = sandbox({
  ...project.files,
  'jobs.yaml': JSON.stringify({ defaults: { png: SIZE }, jobs: Object.fromEntries(jobs) }),
});

let assets;
async function run() {
  const { code, stdout, stderr } = await box.vrkiln('run', 'jobs.yaml', '--json');
  assert.is(code, 0, stderr);
  assets = Object.fromEntries(JSON.parse(stdout).assets.map((asset) => [asset.job, asset]));
}
const pictureOf = (job) => box.read(`out/${assets[job].outputs[0].path}`);
const patch = (job, color) => patchOf(pictureOf(job), color);

test.before(run);

test('no wall or ceiling hides the avatar, however small the room', async () => {
  for (const job of ['room', 'behindWall', 'fromAbove', 'cupboard']) {
    const { part, x, y } = await patch(job, 'red');
    assert.ok(part > 0.015 && Math.abs(x - 0.5) < 0.05 && Math.abs(y - 0.5) < 0.1, `${job}: ${part} at ${x}, ${y}`);
  }
  for (let page = 0; page < 4; page++) {
    const frame = await sharp(pictureOf('turning'), { page }).png().toBuffer();
    assert.ok((await patchOf(frame, 'red')).part > 0.015, `frame ${page}`);
  }
  assert.ok(pictureOf('guest').equals(pictureOf('room')));
});

test('a picture of a whole room shows what is in it', async () => {
  assert.ok((await patch('whole', 'red')).part > 0.002);
  for (const job of ['whole', 'empty', 'unmarked']) assert.ok((await patch(job, 'green')).part > 0.005, job);
});

test('a sky dome, a sea, a stray and an invisible box neither shrink nor hide the world', async () => {
  assert.ok((await patch('dome', 'green')).part > 0.2);
});

test('a sign is seen from its front, and it and a model read the right way', async () => {
  const [left, right, bottom] = await Promise.all(['red', 'green', 'blue'].map((color) => patch('sign', color)));
  assert.ok(left.x < right.x && left.y < bottom.y);
  const letter = await patch('letter', 'blue');
  assert.ok(letter.x < 0.45 && letter.y > 0.55, 'the corner of the triangle is at the bottom left');
});

test('a .unity file is a world, with or without scene settings', async () => {
  const { stdout } = await box.vrkiln('inspect', 'Assets/Room.unity', '--json');
  const { kind, triangles, spawn } = JSON.parse(stdout);
  assert.equal([kind, triangles, spawn], ['world', 84, [0, 0, 2.4]]);
});

test('editing a material rebuilds the pictures that show it, and no others', async () => {
  box.write(
    'Assets/Materials/Colour1.mat',
    box.text('Assets/Materials/Colour1.mat').replace('g: 1, b: 0', 'g: 0, b: 1'),
  );
  await run();
  assert.equal(
    ['empty', 'guest', 'cupboard', 'sign'].map((job) => assets[job].status),
    ['built', 'built', 'cached', 'cached'],
  );
  assert.equal([(await patch('empty', 'green')).part, (await patch('empty', 'blue')).part > 0.005], [0, true]);
});

test("the avatar is 1.6 m tall, on the spawn, and faces the spawn's way", async () => {
  const scene = new SceneWriter();
  scene.spawn({ position: [3, 2, 5], angles: [20, 90, 0] });
  const folder = sandbox({
    'a.unity': String(scene),
    'a.fbx': await sampleAvatarFbx({ triangles: 1500, height: 40, orientation: 'lying', textureSize: 0 }),
  });
  const { value } = await standalone({ base: folder.path() }, async (context) =>
    buildScene(await load(folder.path('a.unity'), {}, context), { ...SIZE, avatar: 'a.fbx' }, context),
  );
  const [{ positions, transform }] = value.meshes;
  const points = Array.from({ length: positions.length / 3 }, (_, at) =>
    vec3.transformMat4([], positions.subarray(at * 3), transform),
  );
  const heights = points.map(([, y]) => y);
  assert.equal(
    [Math.min(...heights), Math.max(...heights)].map((y) => y.toFixed(3)),
    ['2.000', '3.600'],
  );
  assert.ok(points.filter(([, y]) => y < 2.1).every(([x, , z]) => Math.hypot(x + 3, z - 5) < 0.35));
  // Unity's +X is the scene's -X.
  assert.equal(
    vec3.normalize([], transform.slice(8, 11)).map((part) => Math.round(part) + 0),
    [-1, 0, 0],
  );
});

test('each file of a world is read once, for all its instances and all its guests', async () => {
  const folder = sandbox({ ...(await sampleWorldFiles(200)), 'a.fbx': fbx([{ name: 'A' }]) });
  const reads = [];
  const { read } = RecordingContext.prototype;
  RecordingContext.prototype.read = function (path) {
    reads.push(path);
    return read.call(this, path);
  };
  await standalone({ base: folder.path() }, async (context) => {
    const guest = await loadModel(folder.path('a.fbx'), {}, context);
    for (let turn = 0; turn < 3; turn++) await buildModelScene(guest, { ...SIZE, world: '.' }, context);
  }).finally(() => Object.assign(RecordingContext.prototype, { read }));
  assert.ok(reads.some((path) => path.endsWith('Pine.obj')));
  assert.equal(reads, [...new Set(reads)]);
});

test('a wood is not opened like a room, though the spawn is under a tree', async () => {
  const { value: scene } = await standalone({}, async (context) =>
    buildScene(await load(box.path('Assets/Wood.unity'), {}, context), SIZE, context),
  );
  const crowns = scene.meshes[0].batches.filter(({ material }) => material.color.join() === '1,0,0,1');
  assert.is(
    crowns.reduce((sum, { indexCount }) => sum + indexCount, 0),
    49 * 36,
  );
});

test.run();
