import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { pack } from './pack.ts';
import { assertFaithful, decodePart, makeSplats, plyOf, shapeOf } from './support.ts';

const arrangements = {
  plain: () => (names) => names,
  alphabetical: () => (names) => names.toSorted(),
  // The extra property is NaN in every row.
  shuffled: (random) => (names) =>
    [...names, 'nx']
      .map((name) => [random(), name])
      .sort(([first], [second]) => first - second)
      .map(([, name]) => name),
};

test('any capture, with its properties in any order, decodes to its source', () =>
  fc.assert(
    fc.asyncProperty(
      fc.record({
        seed: fc.nat(),
        count: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1000, max: 1100 })),
        degree: fc.integer({ min: 0, max: 3 }),
        arrangement: fc.constantFrom(...Object.keys(arrangements)),
        compact: fc.boolean(),
      }),
      async ({ seed, count, degree, arrangement, compact }) => {
        const splats = makeSplats(count, { seed, degree });
        const { sidecar } = await pack(plyOf(splats, arrangements[arrangement](seededRandom(seed))), {
          sh: true,
          compact,
        });
        const parts = assertFaithful(splats, sidecar, { slabs: compact ? 64 : 65536 });
        assert.is(parts.length, 1);
        assert.is(parts[0].sh, degree > 0 ? 'a.sh.asset' : null);
      },
    ),
    { seed: 2, numRuns: 50 },
  ));

test('a capture of several chunks keeps only what is opaque enough', async () => {
  const change = (splat, index) => Object.assign(splat, index % 3 === 0 && { opacity: -0.85 });
  const splats = makeSplats(20_000, { degree: 3, change });
  const { sidecar, stats, value } = await pack(plyOf(splats), { sh: true });
  assertFaithful(splats, sidecar, { missing: [...splats.keys()].filter((index) => index % 3 === 0) });
  assert.equal([value.splats, value.shDegree, stats.kept], [20_000, 3, 13_333]);
  assert.is((await pack(plyOf(splats), {}, { minOpacity: 0.29 })).stats.kept, 20_000);
});

test('axis-aligned splats, whose rounding errors all point one way, stay within a degree', async () => {
  const orders = ['012', '021', '102', '120', '201', '210'];
  const change = (splat, index) =>
    Object.assign(splat, { rotation: [1, 0, 0, 0], scale: [...orders[index]].map((rank) => -4 - rank) });
  const splats = makeSplats(orders.length, { change });
  assertFaithful(splats, (await pack(plyOf(splats))).sidecar);
});

test('infinite opacity, zero size and a zero quaternion are valid; other odd values are dropped and counted', async () => {
  const splats = makeSplats(400, { degree: 1 });
  splats[0].opacity = Infinity;
  splats[1].scale[2] = -Infinity;
  splats[2].opacity = -Infinity;
  splats[3].position[1] = Number.NaN;
  splats[4].scale[0] = Infinity;
  splats[5].rotation[3] = -Infinity;
  splats[6].harmonics[8] = Number.NaN;
  splats[7].opacity = Number.NaN;
  splats[8].position[0] = 3e38;
  const ply = plyOf(splats.with(9, { ...splats[9], rotation: [0, 0, 0, 0] }));
  splats[9].rotation = [1, 0, 0, 0];
  for (const sh of [true, false]) {
    const { sidecar, warnings, value } = await pack(ply, { sh });
    assertFaithful(splats, sidecar, { missing: [2, 3, 4, 5, 6, 7, 8] });
    assert.match(warnings.find(({ code }) => code === 'non-finite-splats').message, /^6 of 400/);
    assert.ok(value.bounds.max[0] <= 1);
  }
});

test('one wild coefficient gets a part of its own, and does not coarsen the rest', async () => {
  for (const wild of [400, 1e9]) {
    const splats = makeSplats(3000, { degree: 3 });
    splats[5].harmonics[0] = wild;
    const { sidecar } = await pack(plyOf(splats), { sh: true });
    const [usual, apart] = assertFaithful(splats, sidecar);
    assert.equal([usual.count, apart.count], [2999, 1]);
    assert.ok(usual.shImpact < 2);
    assert.is((await pack(plyOf(splats))).stats.parts, 1);
  }
});

test('compact storage follows the Morton curve', async () => {
  const { box } = await pack(plyOf(makeSplats(3000)), { compact: true });
  const codeOf = ({ cell }) => {
    let code = 0;
    for (let bit = 15; bit >= 6; bit--)
      for (const axis of [2, 1, 0]) code = 2 * code + (((cell[axis] + 32768) >> bit) & 1);
    return code;
  };
  const codes = decodePart(box.json('a.slapsplat.json').parts[0], box.path()).map(codeOf);
  assert.equal(
    codes,
    codes.toSorted((first, second) => first - second),
  );
});

test('each quad has the place, size, axes and colour of its splat', async () => {
  const splats = makeSplats(9001);
  const { box, stats } = await pack(plyOf(splats));
  const file = box.read('a.quads.ply');
  const vertices = file.subarray(file.indexOf('end_header\n') + 11);
  const faces = vertices.subarray(96 * splats.length);
  assert.is(faces.length, 17 * splats.length);
  for (const [index, splat] of splats.entries()) {
    const vertex = (corner) => [0, 4, 8, 12, 16].map((at) => vertices.readFloatLE(96 * index + 24 * corner + at));
    const corners = [0, 1, 2, 3].map(vertex);
    assert.is(corners.map((corner) => corner.slice(3).join('')).join(), '11,01,10,00');
    const { sizes, axes } = shapeOf(splat);
    for (const side of [0, 1]) {
      const edge = [0, 1, 2].map((axis) => (corners[0][axis] - corners[side + 1][axis]) / 2);
      const alongAxis = edge.reduce((sum, value, axis) => sum + value * axes[side][axis], 0);
      assert.ok(Math.abs(Math.hypot(...edge) - sizes[side]) + Math.abs(Math.abs(alongAxis) - sizes[side]) < 1e-6);
    }
    for (const axis of [0, 1, 2]) {
      const middle = (corners[0][axis] + corners[3][axis]) / 2 + stats.quadsCenter[axis];
      assert.ok(Math.abs(middle - splat.position[axis]) < 1e-6);
    }
    assert.is(vertices.readUIntLE(96 * index + 92, 3), index);
    const face = [1, 5, 9, 13].map((at) => faces.readUInt32LE(17 * index + at) - 4 * index);
    assert.is([faces[17 * index], ...face].join(), '4,0,2,3,1');
  }
});

test.run();
