import fc from 'fast-check';
import { mat3, quat, vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { chooseAxes } from '../../src/capture/vrchat/axes.ts';
import { cutIntoCells } from '../../src/capture/vrchat/cells.ts';
import { bakeOrder } from '../../src/capture/vrchat/orders.ts';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { bakedOrderFor, CHOICE_SIDE, squareDirection } from '../../src/data/splat/baked-order.ts';
import { plainLayout, SH_C0 } from '../../src/data/splat/source.ts';
import { spatialOrder } from '../../src/data/splat/spatial-index.ts';
import { pickRows, tableOf } from '../../src/data/splat/table.ts';
import { decodeOrder, decodeSplats } from '../../src/formats/vrchat/decode.ts';
import { encodeLevel } from '../../src/formats/vrchat/encode.ts';

const CUBE = { min: [-1, -1, -1], max: [1, 1, 1] };
const SIZE = 0.02;

/** Splats in the cube, all times `scale`, and one floater far away. */
function cloud(count, shDegree, seed, scale = 1) {
  const random = seededRandom(seed);
  const { stride } = plainLayout(shDegree);
  const rows = Float32Array.from({ length: count * stride }, (_, at) => {
    const [value, column] = [2 * random() - 1, at % stride];
    return column < 3 ? scale * value : column < 6 ? Math.log(scale * SIZE) + value : value;
  });
  rows[0] = 2000 * scale;
  return tableOf(rows, shDegree);
}

function stored(table, plan, ground) {
  const numbers = spatialOrder(table);
  const root = cutIntoCells(table, numbers, ground);
  const sorted = pickRows(table, numbers);
  return {
    table: sorted,
    level: encodeLevel(sorted, plan && bakeOrder(sorted, root, plan.groupSize, chooseAxes(sorted, plan.axisCount))),
  };
}

const axesOf = ([w, x, y, z]) => mat3.fromQuat([], quat.normalize([], [x, y, z, w]));
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
const plans = fc.record({ groupSize: fc.constantFrom(1, 8), axisCount: fc.integer({ min: 1, max: 9 }) });

test('a level gives its splats back, at any scale and beside a far floater', () => {
  const cases = [
    fc.integer({ min: 1, max: 600 }),
    fc.nat(3),
    fc.nat(999),
    fc.constantFrom(1e-3, 1, 1e4),
    fc.option(plans),
  ];
  const property = fc.property(...cases, (count, shDegree, seed, scale, plan) => {
    const { table, level } = stored(cloud(count, shDegree, seed, scale), plan ?? undefined, null);
    const back = decodeSplats(level);
    assert.equal([back.count, back.shDegree], [count, shDegree]);
    for (let row = 0; row < table.rows.length; row += table.stride) {
      const [given, got] = [table, back].map(({ rows, stride }) => rows.subarray(row, row + stride));
      const within = (first, end, limit) =>
        given.slice(first, end).every((value, at) => Math.abs(value - got[first + at]) <= limit);
      assert.ok(
        within(0, 3, (scale * SIZE) / 4) &&
          within(3, 6, 0.05) &&
          within(10, 13, 0.0051 / SH_C0) &&
          within(14, 59, 0.032),
      );
      assert.ok(Math.abs(sigmoid(given[13]) - sigmoid(got[13])) < 0.016);
      const [one, other] = [given, got].map((values) => axesOf(values.subarray(6, 10)));
      for (const at of [0, 3, 6]) assert.ok(Math.abs(vec3.dot(one.slice(at), other.slice(at))) > 0.9995);
    }
  });
  fc.assert(property, { seed: 17, numRuns: 20 });
});

test('from anywhere, an order lists each splat once', () => {
  const eyes = fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 3, maxLength: 3 });
  const property = fc.property(
    fc.integer({ min: 1, max: 4000 }),
    plans,
    fc.boolean(),
    eyes,
    (count, plan, isCut, eye) => {
      const { level } = stored(cloud(count, 0, count), plan, isCut ? CUBE : null);
      const order = bakedOrderFor(decodeOrder(level), vec3.scale([], eye, 0.1));
      assert.ok(order.sort().every((splat, at) => splat === at));
    },
  );
  fc.assert(property, { seed: 17, numRuns: 20 });
});

/** Of pairs that lie on nearly one ray, the share whose nearer splat is drawn later. */
function rightShare({ rows, stride }, order, eye) {
  const rays = Array.from(order, (splat) => vec3.subtract([], rows.subarray(splat * stride), eye));
  const units = rays.map((ray) => vec3.normalize([], ray));
  let [right, all] = [0, 0];
  for (let first = 0; first < rays.length; first += 40) {
    for (let second = first + 1; second < rays.length; second++) {
      if (vec3.dot(units[first], units[second]) < 0.9998) continue;
      right += vec3.length(rays[second]) < vec3.length(rays[first]);
      all++;
    }
  }
  return right / all;
}

test('splats are drawn from back to front, from outside one cell and from within many', () => {
  const cases = [
    [
      null,
      [
        [4, -1, 0],
        [-2, -3, -3],
        [0, 5, 1],
      ],
    ],
    [
      CUBE,
      [
        [0, 0, 0],
        [0.6, -0.3, -0.5],
        [3, 0, 1],
      ],
    ],
  ];
  for (const plan of [
    { groupSize: 1, axisCount: 8 },
    { groupSize: 8, axisCount: 50 },
  ]) {
    for (const [ground, eyes] of cases) {
      const { table, level } = stored(cloud(20_000, 0, 1), plan, ground);
      for (const eye of eyes) {
        const share = rightShare(table, bakedOrderFor(decodeOrder(level), eye), eye);
        assert.ok(share > 0.9, `${share} from ${eye} in groups of ${plan.groupSize}`);
      }
    }
  }
});

test('the squares of the table of choices cover every side', () => {
  const directions = Array.from({ length: CHOICE_SIDE ** 2 }, (_, square) =>
    vec3.normalize([], squareDirection(square)),
  );
  for (const wanted of [
    [0, 1, 0],
    [0, -1, 0],
    [1, 0, 0],
    [0.6, 0.48, -0.64],
  ]) {
    assert.ok(directions.some((direction) => vec3.dot(direction, wanted) > 0.999));
  }
});

test('a tree that does not hold the splats is refused', () => {
  const { level } = stored(cloud(3000, 0, 1), { groupSize: 1, axisCount: 2 }, CUBE);
  const floats = new Float32Array(level.tables.buffer);
  floats[4 * Math.ceil(3000 / 256) + 3] = 1;
  assert.throws(() => decodeOrder(level), /tables texture does not fit/);
  assert.throws(() => decodeSplats({ ...level, count: 9000 }), /splats texture does not fit/);
});

test.run();
