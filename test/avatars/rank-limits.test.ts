import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { rankOn, STATISTICS } from '../../src/avatar/rank.ts';

const test = suite('rank limits');
const RANKS = ['Excellent', 'Good', 'Medium', 'Poor', 'Very Poor'];

/** VRChat's two tables, row by row: PC, and then mobile. Texture memory is in MB. */
const PAGE = `
  triangles 32000 70000 70000 70000 7500 10000 15000 20000
  textureMemory 40 75 110 150 10 18 25 40
  skinnedMeshes 1 2 8 16 1 1 2 2
  basicMeshes 4 8 16 24 1 1 2 2
  materialSlots 4 8 16 32 1 1 2 4
  physBones 4 8 16 32 0 4 6 8
  physBoneTransforms 16 64 128 256 0 16 32 64
  physBoneColliders 4 8 16 32 0 4 8 16
  physBoneCollisionChecks 32 128 256 512 0 16 32 64
  contacts 8 16 24 32 2 4 8 16
  constraints 100 250 300 350 30 60 120 150
  constraintDepth 20 50 80 100 5 15 35 50
  animators 1 4 16 32 1 1 1 2
  bones 75 150 256 400 75 90 150 150
  lights 0 0 0 1
  particleSystems 0 4 8 16 0 0 0 2
  particles 0 300 1000 2500 0 0 0 200
  meshParticleTriangles 0 1000 2000 5000 0 0 0 400
  trailRenderers 1 2 4 8 0 0 0 1
  lineRenderers 1 2 4 8 0 0 0 1
  raycasts 1 4 8 15 1 2 4 8
  cloths 0 1 1 1
  clothVertices 0 50 100 200
  physicsColliders 0 1 8 8
  rigidbodies 0 1 8 8
  audioSources 1 4 8 8
  unreadableMeshes 0 0 0 0 0 0 0 0`
  .trim()
  .split(/\n +/)
  .map((row) => row.split(' '));

test('each count has its rank at each limit, and a worse one just past it', () => {
  for (const [name, ...numbers] of PAGE) {
    const unit = name === 'textureMemory' ? 2 ** 20 : 1;
    for (const [index, platform] of ['pc', 'mobile'].entries()) {
      const limits = numbers.slice(index * 4, index * 4 + 4).map((number) => number * unit);
      if (limits.length === 0) assert.is(rankOn(platform, { [name]: 1000 }).rank, 'Excellent', name);
      for (const limit of limits) {
        const ranks = [limit, limit + 1].map((value) => rankOn(platform, { [name]: value }).rank);
        assert.equal(ranks, [RANKS[limits.indexOf(limit)], RANKS[limits.lastIndexOf(limit) + 1]], `${name} ${limit}`);
      }
    }
  }
  const others = ['bounds', 'particleTrails', 'particleCollision'];
  assert.equal([...PAGE.map(([name]) => name), ...others].sort(), Object.keys(STATISTICS).sort());
});

test('so has each side of the bounds, and each switch', () => {
  const boxes = [
    [[2.5, 2.5, 2.5], 'Excellent', 'Good'],
    [[4, 4, 4], 'Good', 'Medium'],
    [[5, 6, 5], 'Medium', 'Very Poor'],
  ];
  for (const platform of ['pc', 'mobile']) {
    for (const [box, within, past] of boxes) {
      assert.is(rankOn(platform, { bounds: box }).rank, within);
      for (const axis of [0, 1, 2])
        assert.is(rankOn(platform, { bounds: box.with(axis, box[axis] + 0.001) }).rank, past);
    }
    for (const name of ['particleTrails', 'particleCollision']) {
      const ranks = [false, true].map((value) => rankOn(platform, { [name]: value }).rank);
      assert.equal(ranks, ['Excellent', platform === 'pc' ? 'Medium' : 'Poor']);
    }
  }
});

test('the worst figures set the rank, and each says what the next rank needs', () => {
  const figures = { triangles: 70_001, textureMemory: 150 * 2 ** 20 + 1, bounds: [1, 6.2, 1], bones: 400 };
  assert.equal(
    rankOn('pc', figures).limits.map(({ text }) => text),
    [
      'Triangles: 70,001 (Poor needs at most 70,000)',
      'Texture memory: 150.1 MB (Poor needs at most 150 MB)',
      'Bounds: 1 x 6.2 x 1 m (Poor needs at most 5 x 6 x 5 m)',
    ],
  );
  assert.equal(
    rankOn('mobile', { particleSystems: 1, particleTrails: true }).limits.map(({ text }) => text),
    ['Particle systems: 1 (Medium needs none)', 'Particle trails: on (Medium needs it off)'],
  );
});

test.run();
