import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { ball, DOORWAY, disc, plyOf, room, STEP, UNSEEN } from './captures.ts';
import { readPrefab } from './prefab.ts';
import { built, convert } from './support.ts';

/** How far a ray goes, given in upright axes, before it meets the front of a triangle, as Unity's physics has it. */
function cast({ positions, indices }, [x, y, z], [u, v, w]) {
  const [from, along] = [
    [x, y, -z],
    [u, v, -w],
  ];
  let nearest = Infinity;
  for (let at = 0; at < indices.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => positions.subarray(3 * indices[at + corner]));
    const edges = corners.map((corner, index) => vec3.subtract([], corners[(index + 1) % 3], corner));
    const normal = vec3.cross([], edges[0], edges[1]);
    const distance = vec3.dot(normal, vec3.subtract([], corners[0], from)) / vec3.dot(normal, along);
    if (!(vec3.dot(normal, along) < 0 && distance > 0 && distance < nearest)) continue;
    const hit = vec3.scaleAndAdd([], from, along, distance);
    const isInside = (edge, index) =>
      vec3.dot(vec3.cross([], edge, vec3.subtract([], hit, corners[index])), normal) >= -1e-12;
    if (edges.every(isInside)) nearest = distance;
  }
  return nearest;
}

const colliderOf = async (rows) => {
  const { out, stats } = await built({ 'a.ply': plyOf(rows) }, { collider: true });
  const [pc, quest] = ['pc', 'quest'].map((platform) => readPrefab(out, `a.ply.${platform}.prefab`).collider);
  assert.equal(pc, quest);
  assert.is(stats.colliderTriangles, pc.indices.length / 3);
  return pc;
};

for (const spacing of [0.035, 0.1]) {
  test(`a room of splats ${spacing} m apart has a true floor and step, walls, and an open doorway`, async () => {
    const floaters = [0, 1, 2].map((index) => disc([-1 + 0.4 * index, 1, -1], [0, 1, 0], 0.02, [1, 1, 1]));
    const collider = await colliderOf([...room(spacing), ...floaters]);
    assert.ok(collider.indices.length / 3 < 20_000, `${collider.indices.length / 3} triangles`);

    const spots = Array.from({ length: 150 }, (_, index) => [
      -2.3 + 4.6 * ((index * 0.618) % 1),
      -1.8 + (3.6 * index) / 150,
    ]);
    for (const [x, z] of [[UNSEEN.x, UNSEEN.z], [-1, -1], ...spots.filter(([x]) => Math.abs(x - STEP.x) > 0.15)]) {
      const height = 1.5 - cast(collider, [x, 1.5, z], [0, -1, 0]);
      assert.ok(Math.abs(height - (x > STEP.x ? STEP.height : 0)) < 0.03, `the floor at ${x}, ${z} is at ${height}`);
    }
    for (const y of [0.3, 1, 1.75]) {
      for (const x of [DOORWAY.left + 0.15, -1, DOORWAY.right - 0.15])
        assert.is(cast(collider, [x, y, -1.5], [0, 0, -1]), Infinity);
      assert.ok(Math.abs(cast(collider, [0, y, 0], [0, 0, -1]) - 2) < 0.04);
      assert.ok(Math.abs(cast(collider, [0, y, 0], [-1, 0, 0]) - 2.5) < 0.04);
    }
  });
}

test('an object is solid from every side', async () => {
  const collider = await colliderOf(ball(3000, 0.5, () => [1, 1, 1], [1, 2, 3]));
  for (const along of [
    [1, 0, 0],
    [0, -1, 0],
    [0, 0.6, 0.8],
  ]) {
    assert.ok(Math.abs(cast(collider, vec3.scaleAndAdd([], [1, 2, 3], along, -2), along) - 1.5) < 0.02);
  }
});

test('haze gets a warning, and no collider', async () => {
  const haze = Array.from({ length: 50 }, (_, index) =>
    disc([index % 7, index % 5, index % 3], [0, 1, 0], 0.3, [1, 1, 1], 0.05),
  );
  const box = sandbox({ 'a.ply': plyOf(haze) });
  const { warnings } = await convert(box, 'a.ply', { collider: true, platforms: 'pc' });
  assert.equal(
    warnings.map(({ code }) => code),
    ['no-collider'],
  );
  assert.is(readPrefab(box.path('out'), 'a.ply.pc.prefab').collider, undefined);
});

test.run();
