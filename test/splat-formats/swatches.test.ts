import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadSplats } from '../../bench/splats/differences.ts';
import { plyOf } from '../../src/cli/samples/capture-formats/ply.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertNear, assertRefused, axesOf, decoded, dot, randomSplats } from './support.ts';

const splats = randomSplats(1500, 3);
const before = valuesOf(splats).filter(({ opacity }) => opacity >= 0.3);
const box = sandbox({ 'a.ply': await encodeSplats(splats, 'ply') });
let center;

test.before(async () => {
  const { stdout } = await box.vrkiln(
    'convert',
    'a.ply',
    '--to',
    'quads,slapsplat',
    '--set',
    'slapsplat.sh=true',
    '--out',
    '.',
    '--json',
  );
  center = JSON.parse(stdout).assets[0].stats.quadsCenter;
});

/** The two visible sizes, longer first, each with its axis. */
const faceOf = ({ logSizes, rotation }) =>
  axesOf(rotation)
    .map((axis, index) => ({ axis, logSize: logSizes[index] }))
    .sort((first, second) => second.logSize - first.logSize);

/** Gives each splat's original, having checked that it is as large, faces the same way and looks the same. */
function assertSwatches(after, offset, limits) {
  assert.is(after.length, before.length);
  return after.map((splat) => {
    const position = splat.position.map((value, axis) => value + offset[axis]);
    const original = before.find((candidate) =>
      candidate.position.every((value, axis) => Math.abs(value - position[axis]) < limits.position),
    );
    assert.ok(original, `no splat lies at ${position}`);
    const [found, wanted] = [faceOf(splat), faceOf(original)];
    for (const index of [0, 1]) {
      // The shader draws no size below 3% of the whole.
      if (wanted[index].logSize > wanted[0].logSize - 3)
        assertNear(found[index].logSize, wanted[index].logSize, limits.size);
      const isDistinct = wanted.every(
        ({ logSize }, other) => other === index || Math.abs(logSize - wanted[index].logSize) > 0.05,
      );
      if (isDistinct)
        assert.ok(Math.abs(dot(found[index].axis, wanted[index].axis)) > Math.cos((limits.degrees * Math.PI) / 180));
    }
    assertNear([splat.color, splat.opacity], [original.color, original.opacity], limits.color ?? 0.0021);
    return original;
  });
}

const QUAD_LIMITS = { position: 1e-5, size: 0.002, degrees: 0.1 };

test('splats to quads and back keeps position, visible size and orientation', async () => {
  assertSwatches(await loadSplats(box.path('a.ply.quads.ply')), center, QUAD_LIMITS);
});

const withBlender = spawnSync('blender', ['--version']).status === 0 ? test : test.skip;

withBlender('and so does a trip through Blender, triangulated or not', async () => {
  box.write(
    'edit.py',
    `import bpy, os
os.chdir(os.path.dirname(__file__))
modern = bpy.app.version >= (4, 0)
def save(name, text):
    if modern: bpy.ops.wm.ply_export(filepath=name, ascii_format=text)
    else: bpy.ops.export_mesh.ply(filepath=name, use_ascii=text)
bpy.data.objects.remove(bpy.data.objects['Cube'])
(bpy.ops.wm.ply_import if modern else bpy.ops.import_mesh.ply)(filepath='a.ply.quads.ply')
save('quads.ply', False)
bpy.ops.object.mode_set(mode='EDIT')
bpy.ops.mesh.select_all(action='SELECT')
bpy.ops.mesh.quads_convert_to_tris()
bpy.ops.mesh.sort_elements(type='RANDOMIZE', elements={'FACE'})
bpy.ops.object.mode_set(mode='OBJECT')
save('triangles.ply', False)
save('text.ply', True)`,
  );
  execFileSync('blender', [
    '--background',
    '--factory-startup',
    '--python-exit-code',
    '1',
    '--python',
    box.path('edit.py'),
  ]);
  for (const name of ['quads.ply', 'triangles.ply', 'text.ply']) {
    assertSwatches(await loadSplats(box.path(name)), center, { ...QUAD_LIMITS, color: 0.0061 });
  }
});

const COLORED = ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'];

/** Each face gets vertices of its own, as with flat shading. */
function meshOf(faces, properties = COLORED) {
  let next = 0;
  return plyOf([
    {
      name: 'vertex',
      properties,
      records: faces.flat().map((point) => [...point, 255, 0, 0].slice(0, properties.length)),
    },
    {
      name: 'face',
      properties: ['list uchar int vertex_index'],
      records: faces.map((face) => [face.map(() => next++)]),
    },
  ]);
}

const sheared = (z) => [
  [0, 0, z],
  [10, 0, z],
  [19, 5, z],
  [9, 5, z],
];

test('halves are paired by their shared edge, even sheared and apart, and other faces are dropped and counted', async () => {
  const [first, second, third, fourth] = sheared(0);
  const faces = [
    [first, second, fourth],
    sheared(1),
    sheared(2).slice(1),
    [third, fourth, second],
    [...sheared(3), [0, 1, 3]],
  ];
  const found = await decoded(meshOf(faces));
  assertNear(
    found.map(({ position }) => position),
    [9.5, 2.5, 0, 9.5, 2.5, 1],
  );
  for (const { logSizes } of found) assertNear(25 * Math.exp(logSizes[0] + logSizes[1]), 50, 1e-3);
  const { stderr } = await sandbox({ 'a.ply': meshOf(faces) }).vrkiln('inspect', 'a.ply');
  assert.match(stderr, '2 faces are neither');
});

test('an ordinary mesh is refused as one', async () => {
  const cube = [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) =>
      [
        [-1, -side],
        [1, -side],
        [1, side],
        [-1, side],
      ].map(([u, v]) => [side, u, v, side, u].slice(axis, axis + 3)),
    ),
  );
  const halves = cube.flatMap(([first, second, third, fourth]) => [
    [first, second, third],
    [first, third, fourth],
  ]);
  for (const faces of [cube, halves, halves.slice(0, 1)])
    await assertRefused(meshOf(faces), 'ordinary-mesh', /Export a Gaussian splat PLY/);
  await assertRefused(meshOf([sheared(0)], COLORED.slice(0, 3)), 'ordinary-mesh', /vertex colours/);
});

test('slapsplat assets are read back through their sidecar or their image', async () => {
  for (const name of ['a.ply.slapsplat.json', 'a.ply.image.asset']) {
    const after = await loadSplats(box.path(name));
    const originals = assertSwatches(after, [0, 0, 0], { position: 4e-5, size: 0.017, degrees: 1.5 });
    assertNear(
      after.map(({ harmonics }) => harmonics),
      originals.map(({ harmonics }) => harmonics),
      0.015,
    );
    const { format, splats: count, shDegree } = JSON.parse((await box.vrkiln('inspect', name, '--json')).stdout);
    assert.equal([format, count, shDegree], ['slapsplat', before.length, 3]);
  }
  await assertRefused(loadSplats(box.path('a.ply.order.asset')), 'not-slapsplat');
});

test('an image with no sidecar is read in object space, with a warning', async () => {
  rmSync(box.path('a.ply.slapsplat.json'));
  const { stdout, stderr } = await box.vrkiln('inspect', 'a.ply.image.asset', '--json');
  assert.is(JSON.parse(stdout).splats, before.length);
  assert.match(stderr, 'No .slapsplat.json');
});

test.run();
